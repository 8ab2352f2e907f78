import type { Diagnostic as Finding, SourceFile, Span } from "@shio/parser";
import {
  type CompletionItem,
  type CompletionItemKind,
  type Diagnostic,
  DiagnosticSeverity,
  type DocumentSymbol,
  type Hover,
  type Position,
  type Range,
} from "vscode-languageserver/node";

/** One `.shio` or `.policy` file as it stands now. Offsets count in `file.text`. */
export interface Document {
  readonly path: string;
  readonly file: SourceFile;
  diagnostics(): Promise<Diagnostic[]>;
  /** Every place in this file that names something. */
  mentions(): readonly Mention[];
  /** The files in which what it names may be declared, itself included. */
  reach(): readonly Document[];
  /** Why a rename could miss a use in this file, or must not change it. */
  renameRefusal(target: Mention): string | undefined;
  errorCount(): number;
  hover(offset: number): Hover | null;
  complete(offset: number): CompletionItem[];
  outline(): DocumentSymbol[];
}

export interface Mention {
  /** Equal for all mentions of one thing, in whichever file. */
  key: string;
  /** The last three are shared between programs and policies. */
  kind: "variable" | "field" | "code" | "class" | "table" | "value";
  name: string;
  range: Range;
  declares: boolean;
}

/** A class is the same in any letter case. */
export const classKey = (name: string): string => `class ${name.toLowerCase()}`;
export const tableKey = (name: string): string => `table ${name}`;
export const valueKey = (table: string, name: string): string => `value ${JSON.stringify([table, name])}`;

export function mentionAt<Found extends Mention>(mentions: readonly Found[], at: Position): Found | undefined {
  return mentions.find(
    ({ range: { start, end } }) =>
      start.line === at.line && start.character <= at.character && at.character <= end.character,
  );
}

export function toPosition(file: SourceFile, offset: number): Position {
  const { line, column } = file.locate(offset);
  return { line: line - 1, character: column - 1 };
}

export function toRange(file: SourceFile, { start, end }: Span): Range {
  return { start: toPosition(file, start), end: toPosition(file, end) };
}

export function toOffset(file: SourceFile, { line, character }: Position): number {
  if (line > toPosition(file, file.text.length).line) return file.text.length;
  const { end } = file.spanOfLine(line + 1);
  return Math.min(end - file.line(line + 1).length + character, end);
}

/** The text of a line, up to an offset in it. */
export function textBefore(file: SourceFile, offset: number): string {
  return file.text.slice(offset - toPosition(file, offset).character, offset);
}

export function toDiagnostic({ file, span, severity, code, message, hint }: Finding): Diagnostic {
  return {
    range: toRange(file, span),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: "shio",
    code,
    message: hint ? `${message}\n${hint}` : message,
  };
}

export function toItems(labels: Iterable<string>, kind: CompletionItemKind): CompletionItem[] {
  return Array.from(new Set(labels), (label) => ({ label, kind }));
}

export function toHover(range: Range, paragraphs: readonly (string | null | undefined)[]): Hover {
  return { range, contents: { kind: "markdown", value: paragraphs.filter(Boolean).join("\n\n") } };
}

/** A file's text stays text in a hover. */
export function plain(text: string): string {
  return text.replace(/[\\`*_[\]<>|!#&]/g, "\\$&").replace(/\s+/g, " ");
}

export function fenced(code: string, language = "shio"): string {
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
