import type { Span } from "../diagnostics/source.ts";
import type { Expression, Name } from "../syntax/expressions.ts";
import type { Agent, Codes, Field, Main, Rule, Settle, TypeDeclaration } from "../syntax/forms.ts";
import type { Def, For, If, Statement, Try, While } from "../syntax/statements.ts";

/** Measured twice, as Python does: lines whose order depends on the size of a tab are refused. */
export interface Indent {
  /** With a tab stop every eight columns. */
  width: number;
  /** With a tab as one column. */
  length: number;
}

export type Header = If | While | For | Try | Def | Agent | Rule | Settle | Main;

export type ClauseHeader =
  | { word: "elif"; test: Expression }
  | { word: "except"; type: Expression | null; name: Name | null }
  | { word: "else" | "finally" };

/** `inline` is a body written on the header's own line. */
export type Content = Span &
  (
    | { kind: "statements"; statements: Statement[] }
    | { kind: "compound"; header: Header; inline: Statement[] | null }
    | { kind: "clause"; clause: ClauseHeader; inline: Statement[] | null }
    | { kind: "type"; header: TypeDeclaration }
    | { kind: "codes"; header: Codes }
    | { kind: "description"; text: string }
    | { kind: "field"; field: Field }
    | { kind: "code"; entry: Codes["entries"][number] }
    | { kind: "broken"; word: string; binds: Name[] }
  );

/** A logical line: it may run over several lines of text, and a read's takes in its prompt. */
export interface Line {
  indent: Indent;
  content: Content;
}

export function measureIndent(space: string): Indent {
  let width = 0;
  let length = 0;
  for (let i = 0; i < space.length; i++) {
    const character = space[i];
    width = character === "\f" ? 0 : character === "\t" ? width + 8 - (width % 8) : width + 1;
    length = character === "\f" ? 0 : length + 1;
  }
  return { width, length };
}

export function lineEnd(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}

/** The lines from `offset` on that are blank or indented past `width`: where their text ends, and their margin. */
export function indentedRegion(text: string, offset: number, width: number): { end: number; margin: number } {
  const region = { end: offset, margin: Infinity };
  for (let start = offset; start < text.length; start = lineEnd(text, start) + 1) {
    const line = text.slice(start, lineEnd(text, start));
    if (line.trim() === "") continue;
    const indent = measureIndent(leadingSpace(line)).width;
    if (indent <= width) break;
    region.end = start + line.length;
    region.margin = Math.min(region.margin, indent);
  }
  return region;
}

export function leadingSpace(line: string): string {
  return /^[ \t\f]*/.exec(line)?.[0] ?? "";
}
