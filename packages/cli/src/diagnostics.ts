import { dirname, join } from "node:path";
import { CompileError, ShioError, sourcesAt } from "@shio/loader/node";
import { type Diagnostic, renderDiagnostic, SourceFile } from "@shio/parser";
import type { ExitCode } from "./command.ts";
import { warn } from "./terminal.ts";

const HINTS = new Map([
  [
    "Undecided",
    "Nothing more was done. Have the rule look at checks.failures(), or test 'is None', before it uses a reading or a 'when'.",
  ],
]);

/** Paths in a program are taken from its folder. On the terminal they are taken from where the user is. */
export function showDiagnostics(diagnostics: readonly Diagnostic[], entry: string): void {
  const files = new Map<SourceFile, SourceFile>();
  for (const diagnostic of diagnostics) {
    const file = files.get(diagnostic.file) ?? new SourceFile(pathOf(diagnostic, entry), diagnostic.file.text);
    files.set(diagnostic.file, file);
    warn(renderDiagnostic({ ...diagnostic, file }));
  }
}

export function pathOf({ file }: Diagnostic, entry: string): string {
  return join(dirname(entry), file.path);
}

/** Does a job on a program. A fault of the program is shown at its line, and exits with 1. */
export async function showingFaults(entry: string, job: () => Promise<ExitCode>): Promise<ExitCode> {
  try {
    return await job();
  } catch (error) {
    if (error instanceof CompileError) showDiagnostics(error.diagnostics, entry);
    else if (error instanceof ShioError) showFailure(error, entry);
    else throw error;
    return error instanceof ShioError && error.type === "RegulatedError" ? 2 : 1;
  }
}

function showFailure({ type, detail, place, file: record }: ShioError, entry: string): void {
  const path = place?.file ?? sourcesAt(entry).entry;
  const file = new SourceFile(path, sourcesAt(entry).read(path) ?? "");
  const hint = [HINTS.get(type), record && `The run is recorded in ${record}.`].filter(Boolean).join(" ");
  const message = detail ? `${type}: ${detail}` : type;
  showDiagnostics(
    [{ severity: "error", code: type, file, span: file.spanOfLine(place?.line ?? 1), message, hint }],
    entry,
  );
}
