import { expireLedger } from "@shio/policy";
import { defineCommand } from "../../command.ts";
import { AS_OPTION, text, toStaff } from "../records/ledger.ts";
import { FOLDER, POLICY_OPTIONS } from "./options.ts";
import { AT_OPTION, runSweep } from "./sweep.ts";

const RETENTION = {
  run: expireLedger,
  words: { done: "erased from", due: "would erase from", skipped: "NOT ERASED" },
  next: "Add --apply to do so.",
};

export const command = defineCommand({
  usage: "retention [folder]",
  summary: "List the data that is past its retention period, or erase it",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      ...POLICY_OPTIONS,
      apply: { type: "boolean", describe: "Erase it, and enter that in the ledger" },
      reason: { ...text("Why. It stays in the ledger for ever"), default: "retention period ended" },
      at: { ...AT_OPTION, alias: "today" },
      as: AS_OPTION,
    }),
  run: (args) => runSweep(RETENTION, args, args.apply ? toStaff(args) : undefined),
});
