import type { Reader } from "@shio/ledger";
import { ledgerOf } from "./address.ts";
import { Database, type Query } from "./database.ts";
import { gathering } from "./gathering.ts";
import { selectEntries, selectFiles, TABLES, type Table, tableOf } from "./rows.ts";

const ENTRIES_AT_ONCE = 256;
const NAMES_AT_ONCE = 4096;
/** Entries that are asked for by their place come in runs, so some neighbours are fetched with each. */
const [PAGE_ENTRIES, MOST_PAGES] = [64, 64];

/**
 * Reads one ledger. What its queries see is up to the subclass.
 *
 * A page's LIMIT is a subquery, which the planner cannot see into. If it could, and took the ledger for smaller than a
 * page, it might sort all the remaining rows for each one.
 */
export abstract class PostgresReader implements Reader {
  /** A transaction is whole or absent. */
  readonly interrupted = false;
  protected readonly database: Database;
  protected readonly ledger: string;
  /** Where a row was deleted, the stream's places fall behind the positions. Each step is noted once, in order. */
  private readonly gaps: { index: number; position: number }[] = [];
  private readonly pages = new Map<number, string[]>();
  private readonly entriesOfAll = gathering((ids) => selectEntries(this.asQuery, this.ledger, ids));
  private readonly filesIn = {
    "shio.files": gathering((names) => selectFiles(this.asQuery, this.ledger, "shio.files", names)),
    "shio.vaults": gathering((names) => this.selectVaults(names)),
  };
  private readonly asQuery: Query = (text, values) => this.query(text, values);

  /** Touches nothing until it is used. */
  constructor(url: string) {
    this.database = new Database(url);
    this.ledger = ledgerOf(url);
  }

  protected abstract query<Row>(text: string, values?: unknown[]): Promise<Row[]>;

  abstract close(): Promise<void>;

  async *entries(from = 0): AsyncIterable<string[]> {
    const [last] = await this.query<{ position: string | null }>(
      "SELECT max(position) AS position FROM shio.entries WHERE ledger = $1",
      [this.ledger],
    );
    const end = Number(last?.position ?? -1) + 1;
    for (let at = this.positionOf(from), count = from; at < end; ) {
      const rows = await this.entriesFrom(at, ENTRIES_AT_ONCE);
      const within = rows.filter(({ position }) => Number(position) < end);
      for (const { position } of within) this.notePlace(count++, Number(position));
      if (within.length > 0) yield within.map(({ line }) => line);
      at = Number(rows.at(-1)?.position ?? end) + 1;
    }
  }

  async entryAt(index: number): Promise<string> {
    const start = index - (index % PAGE_ENTRIES);
    const known = this.pages.get(start)?.[index - start];
    if (known !== undefined) return known;
    const page = (await this.entriesFrom(this.positionOf(start), PAGE_ENTRIES)).map(({ line }) => line);
    if (this.pages.size >= MOST_PAGES) this.pages.clear();
    this.pages.set(start, page);
    return page[index - start] ?? "";
  }

  async read(names: string[]): Promise<(Uint8Array | null)[]> {
    const from = (table: Table) => this.filesIn[table](names.filter((name) => tableOf(name) === table));
    const [files, vaults] = await Promise.all([from("shio.files"), from("shio.vaults")]);
    return names.map((name) => files.get(name) ?? vaults.get(name) ?? null);
  }

  async *names(): AsyncIterable<string[]> {
    for (const table of TABLES) {
      for (let after: string | undefined = ""; after !== undefined; ) {
        const rows: { name: string }[] = await this.query(
          `SELECT name FROM ${table} WHERE ledger = $1 AND name > $2 ORDER BY name LIMIT (SELECT ${NAMES_AT_ONCE})`,
          [this.ledger, after],
        );
        yield [...new Set(rows.map(({ name }) => name))];
        after = rows[NAMES_AT_ONCE - 1]?.name;
      }
    }
  }

  async find(prefix: string, limit: number): Promise<string[]> {
    const rows = await this.query<{ decision: string }>(
      `SELECT DISTINCT decision FROM (
        SELECT ledger, decision FROM shio.entries WHERE decision >= $2 AND decision < $2 || 'g' ORDER BY decision OFFSET 0
      ) AS found WHERE ledger = $1 ORDER BY decision LIMIT $3`,
      [this.ledger, prefix, limit],
    );
    return rows.map(({ decision }) => decision);
  }

  async entriesOf(decision: string): Promise<string[]> {
    return (await this.entriesOfAll([decision])).get(decision) ?? [];
  }

  private notePlace(index: number, position: number): void {
    if (position !== this.positionOf(index)) this.gaps.push({ index, position });
  }

  private positionOf(index: number): number {
    const gap = this.gaps.findLast((noted) => noted.index <= index);
    return gap ? gap.position + index - gap.index : index;
  }

  private entriesFrom(position: number, count: number): Promise<{ position: string; line: string }[]> {
    return this.query(
      "SELECT position, line FROM shio.entries WHERE ledger = $1 AND position >= $2 ORDER BY position LIMIT (SELECT $3::int)",
      [this.ledger, position, count],
    );
  }

  protected selectVaults(names: string[]): Promise<Map<string, Uint8Array>> {
    return selectFiles(this.asQuery, this.ledger, "shio.vaults", names);
  }
}
