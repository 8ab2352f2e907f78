import type { Span } from "../diagnostics/source.ts";
import { LIMITS } from "../limits.ts";
import type { Expression, Interpolation, Template } from "../syntax/expressions.ts";
import type { Progress, Quoting } from "./progress.ts";

/** The pair is `{x=}`: its text, then its value. */
export type Part = string | Interpolation | [string, Interpolation];

const ESCAPES = new Map(
  Object.entries({
    a: "\x07",
    b: "\b",
    f: "\f",
    n: "\n",
    r: "\r",
    t: "\t",
    v: "\v",
    "\n": "",
    "\\": "\\",
    "'": "'",
    '"': '"',
  }),
);
const HEX_DIGITS = new Map(Object.entries({ x: 2, u: 4, U: 8 }));

/** `suffix` is whatever letters and digits touch the number. */
export function toNumber(p: Progress, written: string, suffix: string, span: Span): Expression {
  const { start, end } = span;
  if (suffix !== "") p.fail("bad-number", span, written + suffix, adviceOnSuffix(written, suffix));
  const digits = written.replaceAll("_", "");
  if (/^\d*[.eE]/.test(digits)) return { kind: "Float", value: Number(digits), start, end };
  if (/^0+[1-9]/.test(digits)) p.fail("bad-number", span, written, "drop the leading zeros, or write 0o for octal");
  if (digits.length > LIMITS.integerDigits && !digits.startsWith("0")) {
    p.fail("bad-number", span, "this", `a decimal integer has at most ${LIMITS.integerDigits} digits`);
  }
  const value = Number(digits);
  return { kind: "Constant", value: Number.isSafeInteger(value) ? value : BigInt(digits), start, end };
}

function adviceOnSuffix(written: string, suffix: string): string {
  if (/^[lLn]$/.test(suffix)) return `write ${written}: integers have no size limit`;
  return "write numbers as 1_000, 1.5, 1e3 or 0xff; a name cannot start with a digit";
}

export function toQuoting(p: Progress, prefix: string, quote: string, span: Span): Quoting {
  const letters = prefix.toLowerCase();
  if (!/^(?:[rbfu]?|r[bf]|[bf]r)$/.test(letters)) p.fail("bad-prefix", span, prefix);
  const [raw, formats, bytes] = [letters.includes("r"), letters.includes("f"), letters.includes("b")];
  return { quote, raw: raw || bytes, formats, bytes, start: span.start, end: span.end };
}

/** Whether the quote or line end at `offset` stops the string. */
export function endsString(text: string, offset: number, { quote }: Quoting): boolean {
  return text[offset] === "\n" ? quote.length < 3 : quote !== "" && text.startsWith(quote, offset);
}

/** As in Python, an unknown escape keeps its backslash. */
export function toEscaped(p: Progress, written: string, span: Span): string {
  const letter = written.charAt(1);
  if (/[0-7]/.test(letter)) return String.fromCharCode(Number.parseInt(written.slice(1), 8));
  const length = HEX_DIGITS.get(letter);
  if (length === undefined)
    return letter === "N" ? p.fail("bad-escape", span, written) : (ESCAPES.get(letter) ?? written);
  const code = Number.parseInt(written.slice(2), 16);
  if (written.length < length + 2 || code > 0x10ffff) p.fail("bad-escape", span, written);
  return String.fromCodePoint(code);
}

/** Joins literals that stand side by side. One f-string among them makes the whole a template. */
export function toText(p: Progress, pieces: { quoting: Quoting; parts: Part[] }[], span: Span): Expression {
  const { start, end } = span;
  if (pieces.some(({ quoting }) => quoting.bytes)) {
    p.refuse("bytes", span);
    return { kind: "InvalidExpression", start, end };
  }
  if (pieces.some(({ quoting }) => quoting.formats)) {
    return toTemplate(
      pieces.flatMap(({ parts }) => parts),
      span,
    );
  }
  return { kind: "Constant", value: pieces.map(({ parts }) => parts.join("")).join(""), start, end };
}

export function toTemplate(written: Part[], { start, end }: Span): Template {
  const parts: Template["parts"] = [];
  for (const part of written.flat()) {
    const last = parts.at(-1);
    if (typeof part === "string" && typeof last === "string") parts[parts.length - 1] = last + part;
    else if (part !== "") parts.push(part);
  }
  return { kind: "Template", parts, start, end };
}

/** A description over several lines loses the indentation that it has from the file. */
export function toDescription(text: string): string {
  return text
    .split("\n")
    .map((line) => line.trim())
    .join("\n")
    .trim();
}
