import { hash } from "node:crypto";
import { closeSync, constants, fstatSync, fsyncSync, openSync, renameSync } from "node:fs";
import { decisionOf } from "../../store/lines.ts";
import { CAUTIOUS, readFile, readRange, WORK, withFile, writeRange } from "./files.ts";
import { lineAt, lineBefore, streamLines } from "./lines.ts";

/*
 * A cache from decision ids to offsets in ledger.jsonl: a hash table on the first four digits of the id.
 * `index-rows` only grows. Each row has the id's next eight digits, the entry's offset, and the number of the previous
 * row in its bucket. `index` is replaced whole. It has the last row of each bucket, how much of the ledger is covered,
 * and a checksum that ties it to the last line covered. What is not covered is scanned.
 */
const BUCKETS = 1 << 16;
const ROW_BYTES = 14;
const HEAD_BYTES = 4 * BUCKETS;
const [ROWS_AT, COVERED_AT, CHECKSUM_AT] = [HEAD_BYTES, HEAD_BYTES + 4, HEAD_BYTES + 10];
const TABLE_BYTES = CHECKSUM_AT + 32;

/** How far the index may fall behind the ledger. */
export const UNINDEXED_BYTES = 1 << 20;

export class IdIndex {
  private readonly tablePath: string;
  private readonly rowsPath: string;
  private table: Buffer = Buffer.alloc(TABLE_BYTES);
  /** The entries after the covered part that were scanned so far, by decision. */
  private recent = new Map<string, number[]>();
  private scanned = 0;

  constructor(folder: string, ledger: number) {
    this.tablePath = `${folder}/${WORK}/index`;
    this.rowsPath = `${folder}/${WORK}/index-rows`;
    const table = readFile(this.tablePath);
    if (table?.length === TABLE_BYTES && this.fits(table, ledger)) this.table = table;
    this.scanned = this.covered;
  }

  get covered(): number {
    return this.table.readUIntBE(COVERED_AT, 6);
  }

  /** The entries before `end` of the first `limit` decisions whose id starts with `prefix`. */
  search(ledger: number, end: number, prefix: string, limit: number): Map<string, string[]> {
    const found = new Map<string, string[]>();
    const take = (offset: number): void => {
      const line = offset < end ? lineAt(ledger, offset) : "";
      const id = decisionOf(line);
      if (!id?.startsWith(prefix) || (found.size === limit && !found.has(id))) return;
      found.set(id, [...(found.get(id) ?? []), line]);
    };
    const first = Number.parseInt(prefix.padEnd(4, "0").slice(0, 4), 16);
    const last = Number.parseInt(prefix.padEnd(4, "f").slice(0, 4), 16);
    withFile(this.rowsPath, (rows) => {
      for (let bucket = first; bucket <= last && found.size < limit; bucket++) {
        this.offsetsIn(rows, bucket, prefix.slice(4, 12)).forEach(take);
      }
    });
    this.uncovered(ledger, end, prefix).forEach(take);
    return found;
  }

  /** Covers the ledger up to `end`, which must be durable. Only the holder of the lock calls this. */
  extend(ledger: number, end: number): void {
    const table = Buffer.from(this.table);
    withOutput(this.rowsPath, (rows) => {
      for (const { texts, starts } of streamLines(ledger, this.covered, end)) {
        const at = table.readUInt32BE(ROWS_AT) * ROW_BYTES;
        writeRange(rows, at, addRows(table, texts, starts));
      }
    });
    table.writeUIntBE(end, COVERED_AT, 6);
    table.write(checksum(table, ledger), CHECKSUM_AT, "hex");
    withOutput(`${this.tablePath}.new`, (fd) => writeRange(fd, 0, table));
    renameSync(`${this.tablePath}.new`, this.tablePath);
    this.table = table;
    this.recent = new Map();
    this.scanned = end;
  }

  private fits(table: Buffer, ledger: number): boolean {
    const rowBytes = withFile(this.rowsPath, (fd) => fstatSync(fd).size) ?? 0;
    return (
      table.readUInt32BE(ROWS_AT) * ROW_BYTES <= rowBytes &&
      table.readUIntBE(COVERED_AT, 6) <= fstatSync(ledger).size &&
      table.toString("hex", CHECKSUM_AT) === checksum(table, ledger)
    );
  }

  private offsetsIn(rows: number, bucket: number, digits: string): number[] {
    const offsets: number[] = [];
    for (let number = this.table.readUInt32BE(4 * bucket); number > 0; ) {
      const row = readRange(rows, (number - 1) * ROW_BYTES, number * ROW_BYTES);
      if (row.toString("hex", 0, 4).startsWith(digits)) offsets.push(row.readUIntBE(4, 6));
      number = Math.min(row.readUInt32BE(10), number - 1);
    }
    return offsets.reverse();
  }

  private uncovered(ledger: number, end: number, prefix: string): number[] {
    for (const { texts, starts, end: reached } of streamLines(ledger, this.scanned, end)) {
      texts.forEach((text, index) => {
        const id = decisionOf(text);
        if (id) this.recent.set(id, [...(this.recent.get(id) ?? []), starts[index] ?? 0]);
      });
      this.scanned = reached;
    }
    if (prefix.length === 32) return this.recent.get(prefix) ?? [];
    return [...this.recent].flatMap(([id, offsets]) => (id.startsWith(prefix) ? offsets : []));
  }
}

function addRows(table: Buffer, texts: string[], starts: number[]): Buffer {
  const rows = Buffer.allocUnsafe(texts.length * ROW_BYTES);
  let count = table.readUInt32BE(ROWS_AT);
  let at = 0;
  texts.forEach((text, index) => {
    const id = decisionOf(text);
    if (!id) return;
    const head = 4 * Number.parseInt(id.slice(0, 4), 16);
    at = rows.writeUInt32BE(Number.parseInt(id.slice(4, 12), 16), at);
    at = rows.writeUIntBE(starts[index] ?? 0, at, 6);
    at = rows.writeUInt32BE(table.readUInt32BE(head), at);
    table.writeUInt32BE(++count, head);
  });
  table.writeUInt32BE(count, ROWS_AT);
  return rows.subarray(0, at);
}

function checksum(table: Buffer, ledger: number): string {
  const { raw } = lineBefore(ledger, table.readUIntBE(COVERED_AT, 6));
  return hash("sha256", hash("sha256", table.subarray(0, CHECKSUM_AT), "hex") + raw, "hex");
}

function withOutput(path: string, write: (fd: number) => void): void {
  const fd = openSync(path, constants.O_WRONLY | constants.O_CREAT | CAUTIOUS);
  try {
    write(fd);
    fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}
