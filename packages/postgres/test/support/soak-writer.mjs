// Decides the requests that it reads from standard input, several at a time, and prints what came of each.

import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { load } from "../../../../dist/index.js";

const [program, store] = process.argv.slice(2);
const { assess } = await load(program, { store });
writeSync(1, "ready\n");

for await (const line of createInterface({ input: process.stdin })) {
  const { number, key } = JSON.parse(line);
  assess.decide({ number, name: `Customer ${number}` }, { idempotencyKey: key }).then(
    ({ record, outcome }) => writeSync(1, `${JSON.stringify({ number, id: record.id, outcome })}\n`),
    (error) => writeSync(1, `${JSON.stringify({ number, error: error.code ?? error.message })}\n`),
  );
}
