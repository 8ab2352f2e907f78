import { run } from "@shio/loader/node";
import { defineCommand, type ExitCode } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { paint, printable, printableLines, say, warn } from "../../terminal.ts";
import { text } from "../records/ledger.ts";

export const command = defineCommand({
  usage: "run <file> [args..]",
  summary: "Run a program's main, with a record for each decision",
  options: (parser) =>
    parser
      .positional("file", { type: "string", demandOption: true, describe: "The .shio program" })
      .positional("args", { type: "string", array: true, describe: "Its argv; put -- before any that start with -" })
      .options({
        traces: text("The records folder or postgres:// URL (default ./shio-traces)"),
        as: text("Who is asking (default SHIO_ACTOR, or the login)"),
        policies: text("The policy folder (default SHIO_POLICIES)"),
        jurisdiction: text("Whose rules govern (default SHIO_JURISDICTION)"),
      }),
  run: (args) =>
    showingFaults(args.file, async () => {
      const ending = await run(args.file, {
        argv: [args.args ?? [], args["--"] ?? []].flat().map(String),
        store: args.traces,
        actor: args.as,
        policies: args.policies,
        jurisdiction: args.jurisdiction,
        print: (printed) => process.stdout.write(process.stdout.isTTY ? printableLines(printed) : printed),
        warn: (message) => warn(`${paint("yellow", "no answer", process.stderr)}: ${printable(message)}`),
      });
      if (ending.kind === "returned" && ending.json !== null) say(printableLines(ending.json));
      if (ending.kind === "exited" && ending.message !== null) warn(printableLines(ending.message));
      // A program may exit with a status of its own.
      return ending.kind === "exited" ? (ending.status as ExitCode) : 0;
    }),
});
