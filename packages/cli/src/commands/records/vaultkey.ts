import { writeVaultKey } from "@shio/ledger/node";
import { defineCommand } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { JSON_OPTION } from "./ledger.ts";

export const command = defineCommand({
  usage: "vaultkey [folder]",
  summary: "Make a key that encrypts vaults",
  options: (parser) =>
    parser
      .positional("folder", { type: "string", default: "keys", describe: "Where to write it" })
      .option("json", JSON_OPTION),
  async run({ folder, json }) {
    const path = writeVaultKey(folder);
    if (json) {
      sayJson({ vault: path });
      return 0;
    }
    say(`made ${printable(path)}: keep it secret, and keep a copy, since no vault opens without it`);
    say(`To encrypt new vaults, set SHIO_VAULT_KEY=${printable(path)}`);
    return 0;
  },
});
