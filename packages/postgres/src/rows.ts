// The statements that read and write one ledger's rows.

import { type Batch, decisionOf, isVaultName } from "@shio/ledger";
import type { Query } from "./database.ts";
import type { Packer } from "./packer.ts";

export type Table = "shio.files" | "shio.vaults";

export const TABLES: Table[] = ["shio.files", "shio.vaults"];

export function tableOf(name: string): Table {
  return isVaultName(name) ? "shio.vaults" : "shio.files";
}

/*
 * Each look-up is a lateral join with its own OFFSET or LIMIT. That makes it one probe of an index for each key,
 * whatever the planner believes of a table that has grown since it was last analysed.
 */

export async function selectEntries(query: Query, ledger: string, ids: string[]): Promise<Map<string, string[]>> {
  const found = new Map(ids.map((id): [string, string[]] => [id, []]));
  if (ids.length === 0) return found;
  const rows = await query<{ id: string; line: string }>(
    `SELECT id, line FROM unnest($2::text[]) AS id, LATERAL (
      SELECT ledger, position, line FROM shio.entries WHERE decision = id OFFSET 0
    ) AS found WHERE ledger = $1 ORDER BY position`,
    [ledger, [...found.keys()]],
  );
  for (const { id, line } of rows) found.get(id)?.push(line);
  return found;
}

/** Leaves out the names that the table lacks. */
export async function selectFiles(
  query: Query,
  ledger: string,
  table: Table,
  names: string[],
): Promise<Map<string, Uint8Array>> {
  const rows = await query<{ wanted: string; content: Buffer }>(
    `SELECT wanted, content FROM unnest($2::text[]) AS wanted, LATERAL (
      SELECT content FROM ${table} WHERE ledger = $1 AND name = wanted ORDER BY position DESC LIMIT 1
    ) AS found`,
    [ledger, names],
  );
  return new Map(rows.map(({ wanted, content }) => [wanted, content]));
}

export async function selectPresent(query: Query, ledger: string, names: string[]): Promise<Map<string, boolean>> {
  const present = new Map(names.map((name) => [name, false]));
  for (const table of TABLES) {
    const own = names.filter((name) => tableOf(name) === table);
    if (own.length === 0) continue;
    const rows = await query<{ wanted: string }>(
      `SELECT wanted FROM unnest($2::text[]) AS wanted, LATERAL (
        SELECT FROM ${table} WHERE ledger = $1 AND name = wanted LIMIT 1
      ) AS found`,
      [ledger, own],
    );
    for (const { wanted } of rows) present.set(wanted, true);
  }
  return present;
}

/** Deletes every copy of the files that a batch replaces. Only the role that erases may. */
export async function deleteReplaced(query: Query, ledger: string, { files, rewrites }: Batch): Promise<void> {
  const names = rewrites ? files.flatMap(({ name, grows }) => (grows ? [] : name)) : [];
  if (names.length === 0) return;
  for (const table of TABLES) await query(`DELETE FROM ${table} WHERE ledger = $1 AND name = ANY($2)`, [ledger, names]);
}

/** The files travel as one run of bytes, which is cut up on arrival: an array of them would have to be sent in hex. */
const INSERT = `WITH given AS (
  SELECT * FROM unnest($6::text[], $7::boolean[], $8::int[], $9::int[]) AS given (name, is_vault, start, length)
), files AS (
  INSERT INTO shio.files (ledger, name, position, content)
  SELECT $1, name, $2, substr($10::bytea, start + 1, length) FROM given WHERE NOT is_vault
), vaults AS (
  INSERT INTO shio.vaults (ledger, name, position, content)
  SELECT $1, name, $2, substr($10::bytea, start + 1, length) FROM given WHERE is_vault
)
INSERT INTO shio.entries (ledger, position, batch, decision, line)
SELECT $1, $2::bigint + place - 1, $3, decision, line
FROM unnest($4::text[], string_to_array($5, chr(10))) WITH ORDINALITY AS entry (decision, line, place)`;

/** Where a batch starts in the chain, and the id that marks its entries. */
export type Placing = { position: number; id: string };

export async function insertBatch(
  query: Query,
  ledger: string,
  batch: Batch,
  at: Placing,
  packer: Packer,
): Promise<void> {
  // Entries of one batch may bring the same source.
  const latest = new Map(batch.files.map(({ name, content }) => [name, content]));
  const files = [...latest].flatMap(([name, content]) => (content === null ? [] : { name, content }));
  const { bytes, starts, lengths } = packer.pack(files.map(({ content }) => content));
  await query(INSERT, [
    ledger,
    at.position,
    at.id,
    batch.lines.map((line) => decisionOf(line) ?? null),
    batch.lines.join("\n"),
    files.map(({ name }) => name),
    files.map(({ name }) => isVaultName(name)),
    starts,
    lengths,
    bytes,
  ]);
}
