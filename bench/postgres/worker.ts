// One measurement in a process of its own. It prints microseconds for each decision.

import { randomUUID } from "node:crypto";
import type { Recorder, SealedRecord } from "@shio/ledger";
import { openRecorder } from "@shio/ledger/node";
import pg from "pg";
import type * as Shio from "../../src/index.ts";

export type Job =
  | { name: "decide"; program: string; store: string; warmUpStore: string; keyed: boolean; load: Load }
  | { name: "append"; program: string; store: string; warmUpStore: string; load: Load }
  | { name: "insert"; database: string; from: string; to: string; load: Load };

export type Load = { count: number; concurrency: number; warmUp: number };

type Stored = { line: string; decision: string; name: string; record: Buffer; vault: Buffer };

/** Long enough to give a vault of about 4 KB. */
const STATEMENT = `Account holder: Meera Rao\nsalary credit 5200.00\n${"card payment, grocery, 41.20\n".repeat(32)}`;

const job: Job = JSON.parse(process.argv[2] ?? "");
console.log(await (job.name === "decide" ? decide(job) : job.name === "append" ? append(job) : insert(job)));

/** Through the built `shio` package, as a host program would. */
async function decide({ program, store, warmUpStore, keyed, load }: Job & { name: "decide" }): Promise<number> {
  const assess = await loadAssess(program);
  const run = (count: number, store: string): Promise<unknown> =>
    inLanes(count, load.concurrency, (left) =>
      assess({ statement: STATEMENT, asked: 9000 + left }, { store, idempotencyKey: keyed ? randomUUID() : undefined }),
    );
  await run(load.warmUp, warmUpStore);
  await run(1, store);
  return timeEach(load.count, () => run(load.count, store));
}

/** The ledger's share of that: it lays out, hashes, chains, signs and commits records that were decided beforehand. */
async function append({ program, store, warmUpStore, load }: Job & { name: "append" }): Promise<number> {
  const records: SealedRecord[] = [];
  const nothing = async (): Promise<void> => undefined;
  const record: Recorder["record"] = async (sealed) => ({ file: "", position: records.push(sealed) });
  const assess = await loadAssess(program);
  const keeper = { signed: true, ready: nothing, keepSource: nothing, intend: nothing, record };
  await inLanes(load.count, 1, (left) => assess({ statement: STATEMENT, asked: 9000 + left }, { store: keeper }));
  const run = (url: string): Promise<unknown> => {
    const ledger = openRecorder(url, { signingKey: process.env.SHIO_SIGNING_KEY });
    return inLanes(load.count, load.concurrency, (left) => ledger.record(records[left] as SealedRecord)); // There are `count`.
  };
  await run(warmUpStore);
  return timeEach(load.count, () => run(store));
}

/** Puts the rows of another ledger into the same tables, as many decisions to a transaction as there are callers. */
async function insert({ database, from, to, load }: Job & { name: "insert" }): Promise<number> {
  const client = new pg.Client(database);
  await client.connect();
  const { rows } = await client.query<Stored>(
    `SELECT line, decision, name, files.content AS record,
      (SELECT content FROM shio.vaults WHERE ledger = $1 AND name = 'vault/' || files.name) AS vault
    FROM shio.entries, LATERAL (
      SELECT name, content FROM shio.files WHERE ledger = $1 AND name = substring(line FROM '"file":"([^"]+)"') COLLATE "C" LIMIT 1
    ) AS files WHERE ledger = $1 ORDER BY position LIMIT $2`,
    [from, load.count],
  );
  const insertRows = async (table: string, values: unknown[][]): Promise<void> => {
    let parameter = 0;
    const places = values.map((row) => `(${row.map(() => `$${++parameter}`)})`);
    await client.query(`INSERT INTO shio.${table} VALUES ${places}`, values.flat());
  };
  const insertAll = async (ledger: string, count: number): Promise<void> => {
    for (let at = 0; at < count; at += load.concurrency) {
      const [some, batch] = [rows.slice(at, at + load.concurrency), randomUUID()];
      await client.query("BEGIN");
      await insertRows(
        "files",
        some.map(({ name, record }) => [at, ledger, name, record]),
      );
      await insertRows(
        "vaults",
        some.map(({ name, vault }) => [at, ledger, `vault/${name}`, vault]),
      );
      await insertRows(
        "entries",
        some.map(({ decision, line }, place) => [at + place, batch, ledger, decision, line]),
      );
      await client.query("COMMIT");
    }
  };
  await insertAll(`${to}-warm-up`, Math.min(load.warmUp, rows.length));
  const each = await timeEach(rows.length, () => insertAll(to, rows.length));
  await client.end();
  return each;
}

async function loadAssess(program: string): Promise<Shio.AgentFunction> {
  const shio: typeof Shio = await import(new URL("../../dist/index.js", import.meta.url).href);
  return (await shio.load<"assess">(program)).assess;
}

function inLanes(count: number, lanes: number, work: (left: number) => Promise<unknown>): Promise<unknown> {
  let left = count;
  const lane = async (): Promise<void> => {
    while (left-- > 0) await work(left);
  };
  return Promise.all(Array.from({ length: lanes }, lane));
}

async function timeEach(count: number, work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return ((performance.now() - start) * 1000) / count;
}
