import { writeSigningKeys } from "@shio/ledger/node";
import { defineCommand } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { JSON_OPTION } from "./ledger.ts";

export const command = defineCommand({
  usage: "keygen [folder]",
  summary: "Make a key pair that signs records",
  options: (parser) =>
    parser
      .positional("folder", { type: "string", default: "keys", describe: "Where to write it" })
      .option("json", JSON_OPTION),
  async run({ folder, json }) {
    const keys = writeSigningKeys(folder);
    if (json) {
      sayJson(keys);
      return 0;
    }
    say(`made key ${keys.id}`);
    say(`  ${printable(keys.signing)}  signs records: keep it secret`);
    say(`  ${printable(keys.public)}  verifies them: give it to auditors`);
    say(`  ${printable(keys.hash)}     keys the values that a policy marks hashed: keep it secret`);
    say(`To sign every run, set SHIO_SIGNING_KEY=${printable(keys.signing)}`);
    return 0;
  },
});
