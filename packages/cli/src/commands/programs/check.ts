import { checkSources } from "@shio/loader";
import { sourcesAt } from "@shio/loader/node";
import type { Diagnostic } from "@shio/parser";
import { defineCommand } from "../../command.ts";
import { pathOf, showDiagnostics } from "../../diagnostics.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";

export const command = defineCommand({
  usage: "check <files..>",
  summary: "Compile programs and check the boundary, without running anything",
  options: (parser) =>
    parser
      .positional("files", { type: "string", array: true, demandOption: true, describe: "The .shio programs" })
      .option("json", { type: "boolean", describe: "Print the findings as JSON" }),
  async run({ files, json }) {
    const results = files.map((entry) => ({ entry, diagnostics: checkSources(sourcesAt(entry)).diagnostics }));
    const ok = results.every(({ diagnostics }) => diagnostics.length === 0);
    if (json)
      sayJson({
        ok,
        diagnostics: results.flatMap(({ entry, diagnostics }) => diagnostics.map((found) => toJson(found, entry))),
      });
    for (const { entry, diagnostics } of json ? [] : results) {
      showDiagnostics(diagnostics, entry);
      if (diagnostics.length === 0) say(`${printable(entry)}: ${paint("green", "ok")}`);
    }
    return ok ? 0 : 1;
  },
});

function toJson(diagnostic: Diagnostic, entry: string): object {
  const { severity, code, file, span, message, hint } = diagnostic;
  return { file: pathOf(diagnostic, entry), ...file.locate(span.start), severity, code, message, hint };
}
