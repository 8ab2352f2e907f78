// Rewrites the vectors after the story has gained entries at its end:
//
//   npx tsx --conditions=shio-source packages/ledger/test/support/refresh-vectors.ts

import { readFileSync, writeFileSync } from "node:fs";
import { anchorLedger, proveDecision } from "@shio/ledger";
import { textsOf, verifyStore, wholeStory } from "./ledgers.ts";

const path = new URL("../../vectors/format-1.json", import.meta.url);
const vectors = JSON.parse(readFileSync(path, "utf8"));
const { ledger, records } = await wholeStory();
const files = Object.fromEntries(textsOf(ledger.store));
const [before, after] = [vectors.files, files].map((texts) => texts["ledger.jsonl"].trim().split("\n").at(-1));
const signatureOf = (line) => JSON.parse(line).signature;

for (const edit of vectors.cases.flatMap(({ edits }) => edits)) {
  for (const part of ["find", "replace"]) {
    if (edit[part])
      edit[part] = edit[part].replace(before, () => after).replace(signatureOf(before), signatureOf(after));
  }
}
Object.assign(vectors, {
  files,
  head: (await verifyStore(ledger.store)).head,
  checkpoint: (await anchorLedger(ledger)).checkpoint,
  proof: await proveDecision(ledger, await ledger.decision(records[1].body.id)),
});
writeFileSync(path, `${JSON.stringify(vectors, null, 2)}\n`);
