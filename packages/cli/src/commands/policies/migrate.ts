import type { Ledger } from "@shio/ledger";
import { findHashKey } from "@shio/ledger/node";
import { migrateLedger } from "@shio/policy";
import { defineCommand } from "../../command.ts";
import { AS_OPTION, keySettings, text, toStaff } from "../records/ledger.ts";
import { FOLDER, POLICY_OPTIONS } from "./options.ts";
import { AT_OPTION, runSweep } from "./sweep.ts";

const MIGRATION = {
  run: migrateLedger,
  prepare: offerHashKey,
  words: { done: "migrated", due: "would migrate", skipped: "NOT MIGRATED" },
  next: "Run it with --reason and without --dry-run to do so.",
};

export const command = defineCommand({
  usage: "migrate [folder]",
  summary: "Re-seal older records under today's stricter rules",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      ...POLICY_OPTIONS,
      reason: text("Why, such as the circular. It stays in the ledger for ever"),
      "dry-run": { type: "boolean", describe: "Only list what would change" },
      at: AT_OPTION,
      as: AS_OPTION,
    }),
  run: (args) => runSweep(MIGRATION, args, args.dryRun ? undefined : toStaff(args)),
});

async function offerHashKey(ledger: Ledger): Promise<void> {
  const key = findHashKey(keySettings());
  if (key) await ledger.useHashKey(key);
}
