import { isKeyword } from "../build/words.ts";
import type { Span } from "../diagnostics/source.ts";

/** The grammar has no tokens. These rough ones serve only to explain a line that it gave up on, and to find its end. */
export interface Token extends Span {
  text: string;
  /** Brackets open around it. */
  depth: number;
}

const WORD = /^[\p{XID_Start}_]/u;
const SPACE = /[ \t\f]+|\\\n|#[^\n]*/y;
const TOKEN = /\p{XID_Continue}+|[=!]==|[-+*/%&|^=!<>:]=|&&|\|\||\+\+|--|\/[/*]|=>|<>|\?[?.]|[\s\S]/uy;

/** The first token at or after `offset`. A line end is one; at the end of the file its text is empty. */
export function tokenAt(text: string, offset: number, depth = 0): Token {
  let start = offset;
  for (SPACE.lastIndex = start; SPACE.test(text); ) start = SPACE.lastIndex;
  TOKEN.lastIndex = start;
  const isString = text[start] === '"' || text[start] === "'";
  const end = isString ? stringEnd(text, start) : TOKEN.test(text) ? TOKEN.lastIndex : start;
  return { text: text.slice(start, end), start, end, depth };
}

function stringEnd(text: string, start: number): number {
  const mark = text.charAt(start);
  const quote = text.startsWith(mark.repeat(3), start) ? mark.repeat(3) : mark;
  for (let i = start + quote.length; i < text.length; i += text[i] === "\\" ? 2 : 1) {
    if (text.startsWith(quote, i)) return i + quote.length;
    if (text[i] === "\n" && quote === mark) return i;
  }
  return text.length;
}

export function isWord(text: string | undefined): boolean {
  return WORD.test(text ?? "");
}

export function isName(text: string | undefined): boolean {
  return isWord(text) && !isKeyword(text ?? "");
}
