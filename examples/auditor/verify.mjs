// Verifies a folder of records on Node, Deno or Bun: verify.mjs FOLDER PUBLIC_KEY
import process from "node:process";
import { verifyLedger } from "@shio/ledger";
import { FolderReader, loadKey, nodeCryptography } from "@shio/ledger/node";

const [folder, publicKey] = process.argv.slice(2);
const store = new FolderReader(folder);
const { verdict, problems } = await verifyLedger({ store, crypto: nodeCryptography, keys: [loadKey(publicKey)] });

for (const problem of problems) console.log(JSON.stringify(problem));
console.log(verdict);
process.exitCode = verdict === "VERIFIED" ? 0 : 1;
