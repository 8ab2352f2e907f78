import { writeSync } from "node:fs";
import { openRecorder } from "@shio/ledger/node";
import { SOURCE, SOURCE_HASH, sampleRecord } from "./records.ts";

/* A process that records decisions, prints the file of each that returned, and exits without closing. */
const [folder = "", count, lanes] = process.argv.slice(2);
const recorder = openRecorder(folder, { signingKey: process.env.SHIO_SIGNING_KEY });
let left = Number(count);

async function decide(): Promise<void> {
  while (left-- > 0) {
    const record = sampleRecord();
    await recorder.ready();
    await recorder.keepSource(SOURCE_HASH, SOURCE);
    if (left % 5 === 0) await recorder.intend(record.body, "bank.transfer");
    writeSync(1, `${(await recorder.record(record)).file}\n`);
  }
}

await Promise.all(Array.from({ length: Number(lanes) }, decide));
