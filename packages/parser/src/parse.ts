import { nestLines } from "./build/blocks.ts";
import { Progress, Stop } from "./build/progress.ts";
import type { SyntaxCode } from "./diagnostics/catalogue.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import type { SourceFile } from "./diagnostics/source.ts";
import { parse } from "./generated/shio.js";
import { LIMITS } from "./limits.ts";
import { recover } from "./recovery/recover.ts";
import type { Module } from "./syntax/statements.ts";

/** Parses a `.shio` file. It never throws: each syntax error is a diagnostic, with an invalid node in its place. */
export function parseModule(file: SourceFile): { module: Module; diagnostics: Diagnostic<SyntaxCode>[] } {
  const progress = new Progress(file);
  if (file.text.length > LIMITS.fileLength) progress.report("too-large", { start: 0, end: 0 });
  else readLines(progress);
  const module: Module = { kind: "Module", body: nestLines(progress), start: 0, end: file.text.length };
  return { module, diagnostics: progress.diagnostics.sort((a, b) => a.span.start - b.span.start) };
}

/** Runs the grammar once, and again after each line that it gives up on. */
function readLines(progress: Progress): void {
  const { text } = progress.file;
  for (let offset = 0; offset < text.length; ) {
    try {
      parse(text, { progress, peg$currPos: offset });
      return;
    } catch (stop) {
      if (!(stop instanceof Stop)) throw stop;
      offset = recover(progress, stop);
    }
  }
}
