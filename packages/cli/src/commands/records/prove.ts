import { existsSync, writeFileSync } from "node:fs";
import { isProof, proveDecision } from "@shio/ledger";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { JSON_OPTION, readNamedFile, TRACES_OPTION, text, withDecisions } from "./ledger.ts";

export const command = defineCommand({
  usage: "prove <record>",
  summary: "Write one small file that proves one decision and shows no other",
  options: (parser) =>
    parser
      .positional("record", { type: "string", demandOption: true, describe: "Its file, or the start of its id" })
      .options({
        output: { ...text("The file to write (default: <record>.tlog-proof, here)"), alias: ["o", "out"] },
        traces: TRACES_OPTION,
        json: JSON_OPTION,
      }),
  run: ({ record, output, traces, json }) =>
    withDecisions([record], traces, async (ledger, decisions) => {
      for (const decision of decisions) {
        const path = output ?? decision.stored.file.replace(/json$/, "tlog-proof");
        if (existsSync(path) && !isProof(readNamedFile(path))) {
          throw new UsageError(`${path} exists and is not a proof`, "Name another file with -o.");
        }
        writeFileSync(path, await proveDecision(ledger, decision));
        if (json) sayJson({ decision: decision.id, proof: path });
        else say(printable(`wrote ${path}; check it with shio verify ${path} --pubkey KEY`));
      }
      return 0 as const;
    }),
});
