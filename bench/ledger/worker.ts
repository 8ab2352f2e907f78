// One measurement in a process of its own. It prints microseconds for each decision.

import { generateKeyPairSync, hash, randomUUID, sign } from "node:crypto";
import { fdatasyncSync, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { canonicalJson, type Json } from "@shio/ledger";
import { loadKey } from "@shio/ledger/node";
import { signedMessage } from "../../packages/ledger/src/chain/entry.ts";
import { nodeCryptography } from "../../packages/ledger/src/node/cryptography.ts";
import type * as Shio from "../../src/index.ts";

type Load = { folder: string; count: number; concurrency: number };

export type Job =
  | ({ name: "decide"; library: string; program: string; statement: string; warmUp: number } & Load)
  | ({ name: "decide floor"; record: string; vault: string } & Load)
  | { name: "verify floor"; folder: string; publicKey: string };

const job: Job = JSON.parse(process.argv[2] ?? "");
if (job.name === "decide") console.log(await decide(job));
else console.log(job.name === "decide floor" ? decideFloor(job) : verifyFloor(job));

/** Through the built `shio` package, as a host program would. */
async function decide(job: Job & { name: "decide" }): Promise<number> {
  const { load }: typeof Shio = await import(job.library);
  const { assess } = await load<"assess">(job.program);
  const run = (count: number, store: string): Promise<unknown> => {
    let left = count;
    const lane = async (): Promise<void> => {
      while (left-- > 0) await assess({ statement: job.statement, asked: 9000 + left }, { store });
    };
    return Promise.all(Array.from({ length: job.concurrency }, lane));
  };
  await run(job.warmUp, `${job.folder}-warm-up`);
  const start = performance.now();
  await run(job.count, job.folder);
  return ((performance.now() - start) * 1000) / job.count;
}

/** Canonicalises and hashes a finished record and vault; signs and flushes each batch once; then writes its files. */
function decideFloor({ folder, count, concurrency, ...paths }: Job & { name: "decide floor" }): number {
  const values: Json[] = [paths.record, paths.vault].map((path) => JSON.parse(readFileSync(path, "utf8")));
  const { privateKey } = generateKeyPairSync("ed25519");
  mkdirSync(`${folder}/vault`, { recursive: true });
  const [writeAhead, ledger] = [openSync(`${folder}/write-ahead`, "a"), openSync(`${folder}/ledger.jsonl`, "a")];
  const batches = Math.ceil(count / concurrency);
  const start = performance.now();
  let previous = "";
  for (let batch = 0; batch < batches; batch++) {
    const files: [path: string, text: string][] = [];
    let lines = "";
    for (let lane = 0; lane < concurrency; lane++) {
      const [record = "", vault = ""] = values.map(canonicalJson);
      const file = `assess-20270101-000000-${randomUUID()}.json`;
      const line = JSON.stringify({ file, previous, record: hash("sha256", record), vault: hash("sha256", vault) });
      previous = hash("sha256", line);
      lines += `${line}\n`;
      files.push([`${folder}/${file}`, record], [`${folder}/vault/${file}`, vault]);
    }
    lines += sign(null, Buffer.from(previous), privateKey).toString("hex");
    writeSync(writeAhead, lines + files.map(([, text]) => text).join(""));
    fdatasyncSync(writeAhead);
    for (const [path, text] of files) writeFileSync(path, text);
    writeSync(ledger, lines);
  }
  return ((performance.now() - start) * 1000) / (batches * concurrency);
}

/** Hashes the bytes of every entry, record and vault, and checks the head's signature, on one thread. */
function verifyFloor({ folder, publicKey }: Job & { name: "verify floor" }): number {
  const start = performance.now();
  const lines = readFileSync(`${folder}/ledger.jsonl`, "latin1").trimEnd().split("\n");
  for (const line of lines) {
    hash("sha256", line);
    const file = /"file":"([^"]+)"/.exec(line)?.[1];
    if (!file) continue;
    hash("sha256", readFileSync(`${folder}/${file}`));
    hash("sha256", readFileSync(`${folder}/vault/${file}`));
  }
  const head = JSON.parse(lines.at(-1) ?? "");
  if (!loadKey(publicKey).verify(signedMessage(nodeCryptography, head), head.signature)) throw new Error("bad head");
  return ((performance.now() - start) * 1000) / (lines.length - 1);
}
