import type { SourceFile, Span } from "./source.ts";

/** Something wrong in a file. Each pass has its own closed union of codes. */
export interface Diagnostic<Code extends string = string> {
  severity: "error" | "warning";
  code: Code;
  file: SourceFile;
  span: Span;
  /** One line, with no internal names. */
  message: string;
  /** What to write instead. */
  hint: string;
}
