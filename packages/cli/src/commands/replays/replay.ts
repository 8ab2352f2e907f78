import { LedgerError, showPlace } from "@shio/ledger";
import { CompileError } from "@shio/loader";
import { loadPolicies } from "@shio/policy/node";
import { Impact } from "@shio/replay";
import { replayRecords } from "@shio/replay/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { paint, printable, printableLines, warn } from "../../terminal.ts";
import { toDate } from "../policies/options.ts";
import { JSON_OPTION, RECORDS, TRACES_OPTION, text } from "../records/ledger.ts";
import { progress } from "../records/report.ts";
import { csvPrinter, jsonPrinter, textPrinter } from "./report.ts";

export const command = defineCommand({
  usage: "replay <records..>",
  summary: "Run decisions again from their records, or see what a change would do to them",
  options: (parser) =>
    parser.positional("records", RECORDS).options({
      program: text("The program, if it is not where the record says"),
      recorded: {
        type: "boolean",
        conflicts: ["program", "allow-changed"],
        describe: "Use the source that the ledger kept",
      },
      "allow-changed": { type: "boolean", describe: "Replay a program that has changed since" },
      policies: text("Take tables from these policies, and not from the record"),
      at: text("The date whose tables apply, as YYYY-MM-DD"),
      jurisdiction: text("The jurisdiction whose tables apply"),
      traces: TRACES_OPTION,
      json: JSON_OPTION,
      csv: { type: "boolean", conflicts: "json", describe: "Print one row for each record" },
    }),
  async run(args) {
    const { records, program, recorded, allowChanged, jurisdiction, json, csv } = args;
    const at = args.at === undefined ? undefined : toDate(args.at);
    const options = {
      program,
      recorded,
      allowChanged,
      at,
      jurisdiction,
      policies: policiesFor(args),
      folder: args.traces,
    };
    const impact = new Impact();
    const printer = json ? jsonPrinter() : csv ? csvPrinter() : textPrinter();
    const { show, clear } = progress();
    try {
      for await (const replayed of replayRecords(records, { ...options, vaultKey: process.env.SHIO_VAULT_KEY })) {
        impact.add(replayed);
        if (replayed.verdict !== "REPRODUCED") clear();
        printer.add(replayed);
        if (impact.records % 1000 === 0) show(impact.records);
      }
    } catch (error) {
      return refuse(error);
    } finally {
      clear();
    }
    if (impact.records === 0) throw new UsageError(`there are no records in ${records.map(showPlace).join(", ")}`);
    printer.end(impact);
    return exitCodeOf(impact);
  },
});

/** By default a replay takes its tables from the record, whatever SHIO_POLICIES says. */
function policiesFor({ policies, at, jurisdiction }: { policies?: string; at?: string; jurisdiction?: string }) {
  if (policies === undefined && at === undefined && jurisdiction === undefined) return undefined;
  const folder = policies ?? process.env.SHIO_POLICIES;
  if (!folder)
    throw new UsageError("--at and --jurisdiction choose among policies", "Name their folder with --policies.");
  const set = loadPolicies(folder);
  if (jurisdiction !== undefined) set.checkJurisdiction(jurisdiction);
  return set;
}

function exitCodeOf({ verdicts }: Impact): ExitCode {
  const wrong = ["DIFFERS", "NO ANSWER", "PROMPT CHANGED", "PROGRAM CHANGED", "NOT IN THE LEDGER"];
  if (wrong.some((verdict) => verdicts.of(verdict) > 0)) return 1;
  return verdicts.of("REPRODUCED") > 0 ? 0 : 2;
}

function refuse(error: unknown): ExitCode {
  if (error instanceof CompileError) warn(printableLines(error.message));
  else if (error instanceof LedgerError && error.code === "tampered")
    warn(`${paint("red", "REFUSED", process.stderr)}: ${printable(error.message)}`);
  else throw error;
  return 1;
}
