import { statSync } from "node:fs";
import { analyseFlow, flowWarnings } from "@shio/boundary";
import { allErrors, checkSources } from "@shio/loader";
import { findPrograms, sourcesAt } from "@shio/loader/node";
import type { Diagnostic } from "@shio/parser";
import { defineCommand, UsageError } from "../../command.ts";
import { pathOf, showDiagnostics } from "../../diagnostics.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";

interface Result {
  entry: string;
  diagnostics: readonly Diagnostic[];
  ok: boolean;
}

export const command = defineCommand({
  usage: "check <files..>",
  summary: "Compile programs and check the boundary, without running anything",
  options: (parser) =>
    parser
      .positional("files", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Programs, or folders of them",
      })
      .option("strict", { type: "boolean", default: false, describe: "Fail on warnings too" })
      .option("json", { type: "boolean", describe: "Print the findings as JSON" }),
  async run({ files, strict, json }) {
    const policy = files.find((file) => /\.policy$/i.test(file));
    if (policy) throw new UsageError(`${policy} is not a program`, `Run shio policy check --policies ${policy}`);
    const checked = await Promise.all(files.flatMap(programsAt).map((entry) => check(entry, strict)));
    const results = withoutRepeats(checked);
    const ok = results.every((result) => result.ok);
    if (json) sayJson({ ok, diagnostics: results.flatMap(toJson) });
    else results.forEach(show);
    return ok ? 0 : 1;
  },
});

function programsAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const programs = findPrograms(path);
  if (programs.length === 0) throw new UsageError(`there are no .shio files in ${path}`);
  return programs;
}

/** A file that several programs import is checked with each of them, and its findings are told once. */
function withoutRepeats(results: readonly Result[]): Result[] {
  const told = new Set<string>();
  return results.map(({ entry, diagnostics, ok }) => {
    const fresh = new Map(
      diagnostics.map((each) => [`${pathOf(each, entry)} ${each.span.start} ${each.message}`, each]),
    );
    for (const telling of fresh.keys()) {
      if (told.has(telling)) fresh.delete(telling);
      else told.add(telling);
    }
    return { entry, diagnostics: [...fresh.values()], ok };
  });
}

/** Flow can be followed only in a program with no errors. */
async function check(entry: string, strict: boolean): Promise<Result> {
  const program = checkSources(sourcesAt(entry));
  const errors = await allErrors(program);
  if (errors.length > 0) return { entry, diagnostics: errors, ok: false };
  const warnings = flowWarnings(analyseFlow(program));
  return { entry, diagnostics: warnings, ok: !strict || warnings.length === 0 };
}

function show({ entry, diagnostics, ok }: Result): void {
  showDiagnostics(diagnostics, entry);
  const warnings =
    diagnostics.length === 0 ? "" : `, with ${diagnostics.length} warning${diagnostics.length > 1 ? "s" : ""}`;
  if (ok) say(`${printable(entry)}: ${paint("green", "ok")}${warnings}`);
}

function toJson({ entry, diagnostics }: Result): object[] {
  return diagnostics.map((diagnostic) => {
    const { severity, code, file, span, message, hint } = diagnostic;
    return { file: pathOf(diagnostic, entry), ...file.locate(span.start), severity, code, message, hint };
  });
}
