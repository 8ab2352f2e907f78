import type { Diagnostic } from "./diagnostic.ts";

const EXCERPT_WIDTH = 120;
const MESSAGE_WIDTH = 600;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
const WIDE = /[\p{Script=Han}\p{Script=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** Plain text that is safe to print: the place and message, the source line with carets under it, and the hint. */
export function renderDiagnostic({ file, span, severity, message, hint }: Diagnostic): string {
  const { line, column } = file.locate(span.start);
  const [before, marked, after] = excerpt(file.line(line), column - 1, span.end - span.start);
  const number = String(line).padStart(6);
  const gutter = " ".repeat(number.length);
  return [
    `${visible(file.path)}:${line}: ${severity}: ${visible(clip(message))}`,
    `${number} | ${before}${marked}${after}`.trimEnd(),
    `${gutter} | ${" ".repeat(width(before))}${"^".repeat(Math.max(1, width(marked)))}`,
    ...(hint === "" ? [] : hint.split("\n")).map((text, i) => `${i ? "       " : "  hint:"} ${visible(clip(text))}`),
  ].join("\n");
}

/** The parts of a line before, in and after the span; of a long line, only what is near the span's start. */
function excerpt(line: string, start: number, length: number): [string, string, string] {
  const from = line.length > EXCERPT_WIDTH ? Math.max(0, start - EXCERPT_WIDTH / 2) : 0;
  const to = from + EXCERPT_WIDTH;
  const end = Math.min(start + length, to);
  return [
    (from > 0 ? "..." : "") + visible(line.slice(from, start)),
    visible(line.slice(start, end)),
    visible(line.slice(end, to)) + (to < line.length ? "..." : ""),
  ];
}

function clip(text: string): string {
  return text.length > MESSAGE_WIDTH ? `${text.slice(0, MESSAGE_WIDTH)}...` : text;
}

function visible(text: string): string {
  return text.replaceAll("\t", "    ").replace(INVISIBLE, (character) => {
    return `\\u{${character.codePointAt(0)?.toString(16)}}`;
  });
}

/** Terminal columns. */
function width(text: string): number {
  return [...text.replace(/\p{Mn}/gu, "").replace(WIDE, "  ")].length;
}
