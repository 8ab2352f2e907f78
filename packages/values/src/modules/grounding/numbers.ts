import { Decimal } from "../../decimal/decimal.ts";
import { decimalDigitValue } from "../../text/characters.ts";
import { codeAround } from "./codes.ts";
import { isInWordedDate } from "./dates.ts";
import type { Finder, Item } from "./labels.ts";
import type { Passage } from "./passage.ts";

export type DecimalMark = "." | ",";

const GROUP_SPACES = "'’\u00a0\u2009\u202f";
const CURRENCY = "(?:\\p{Sc}|[A-Z]{3}|Rs\\.?)";

/** Digits with all that may join them, so that no number is ever found inside a longer one, a date or a time. */
const FIGURE = new RegExp(
  `(?:\\d|\\.(?<![\\p{L}\\d.]\\.)\\d)\\d*(?:(?:[.,:/${GROUP_SPACES}]|(?!(?<!\\b0)x\\d)[a-z]+| (?=\\d{3}(?!\\d)))\\d+|(?:-\\d+){2,})*`,
  "giu",
);
const MINUS_BEFORE = new RegExp(
  `(?:(?<![\\p{L}\\d)%-])[-−–]${CURRENCY}?|(?<![\\p{L}\\d)%-])[-−]${CURRENCY} |\\p{Sc}[-−])$`,
  "u",
);
const BRACKET_BEFORE = new RegExp(`\\( ?(?:${CURRENCY} ?)?$`, "u");
const BRACKET_AFTER = new RegExp(`^ ?(?:${CURRENCY} ?)?\\)`, "u");
const SCALE_AFTER = /^(?:(?:k|mn?|bn?)|\s?(?:thousand|million|billion|trillion|lakh|crore)s?)(?!\p{L})/iu;
/** A contract writes `thirty (30) days`, where the brackets only repeat the word. */
const SPELLED_BEFORE =
  /\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million)(?: (?:dollars|euros|pounds|rupees|per ?cent))? ?\([^(]*$/i;

/** Digits as they are written, with the number that they are, unless they are a time, part of a date, a code or `100k`. */
export interface Figure {
  readonly text: string;
  readonly start: number;
  readonly number?: Decimal;
  /** It is an amount such as `100k`, though it has no `number`. */
  readonly isScaled?: true;
}

/** Every number written in a passage. */
export function findNumbers(source: Passage, mark: DecimalMark | undefined): Decimal[] {
  return findFigures(source, mark).flatMap(({ number }) => number ?? []);
}

export function findFigures(source: Passage, mark: DecimalMark | undefined): Figure[] {
  return source.view(digitsOf).map((digits) => toFigure(digits, source, mark));
}

/** Finds what a label could belong to. In `2 million for 3 items`, that is not only the 3. */
export function amountFinder(mark: DecimalMark | undefined): Finder<Item> {
  const find = (passage: Passage): Item[] =>
    findFigures(passage, mark)
      .filter(({ number, isScaled }) => number || isScaled)
      .map(({ text, start, number }) => ({ text, start, key: number?.hashKey() ?? text }));
  return { name: `amounts ${mark}`, find };
}

/** Reads only the figures that have the number's significant digits, and each of them once for a mark. */
export function hasNumber(number: Decimal, source: Passage, mark: DecimalMark | undefined): boolean {
  const alike = source.view(bySignificantDigits).get(significant(String(number.coefficient)));
  if (alike === undefined) return false;
  const keyOf = (digits: Digits): unknown => toFigure(digits, source, mark).number?.hashKey();
  alike[mark ?? "either"] ??= new Set(alike.written.map(keyOf));
  return alike[mark ?? "either"]?.has(number.hashKey()) === true;
}

interface Digits {
  readonly digits: string;
  readonly start: number;
}

type Alike = { written: Digits[] } & { [Mark in DecimalMark | "either"]?: Set<unknown> };

function bySignificantDigits(source: Passage): Map<number, Alike> {
  const groups = new Map<number, Alike>();
  for (const written of source.view(digitsOf)) {
    const key = significant(written.digits);
    const group = groups.get(key);
    if (group) group.written.push(written);
    else groups.set(key, { written: [written] });
  }
  return groups;
}

/** A hash of the digits from the first to the last that is not zero, which no grouping or decimal mark changes. */
function significant(digits: string): number {
  let [running, hash] = [0, 0];
  for (let at = 0; at < digits.length; at++) {
    const digit = digits.charCodeAt(at) - 48;
    if (digit >= 0 && digit <= 9) running = (running * 10 + digit) % 1_000_000_007;
    if (digit > 0 && digit <= 9) hash = running;
  }
  return hash;
}

function toFigure({ digits, start }: Digits, source: Passage, mark: DecimalMark | undefined): Figure {
  const text = source.view(withAsciiDigits);
  const before = text.slice(Math.max(0, start - 28), start);
  const after = text.slice(start + digits.length, start + digits.length + 12);
  const scale = SCALE_AFTER.exec(after)?.[0];
  if (scale && !codeAround(text, start, start + digits.length)) return { text: digits + scale, start, isScaled: true };
  if (digits.length <= 4 && isInWordedDate(text, start)) return { text: digits, start };
  const number = mark ? readFigure(digits, mark) : readByLikelyMark(digits, source.whole ?? source);
  if (number === undefined) return { text: digits, start };
  const code = codeAround(text, start, start + digits.length);
  if (code) return { text: code, start };
  return { text: digits, start, number: number.withSign(isNegative(before, digits, after)) };
}

/** In `1,234` and `1.234`, a point is the decimal mark unless the source's other numbers all have a decimal comma. */
function readByLikelyMark(digits: string, source: Passage): Decimal | undefined {
  const byPoint = readFigure(digits, ".");
  const byComma = /[.,]/.test(digits) ? readFigure(digits, ",") : undefined;
  return byPoint && byComma && source.view(hasDecimalCommas) ? byComma : (byPoint ?? byComma);
}

function hasDecimalCommas(source: Passage): boolean {
  const needs = (mark: DecimalMark, other: DecimalMark): boolean =>
    source
      .view(digitsOf)
      .some(({ digits }) => /[.,]/.test(digits) && !splitFigure(digits, other) && splitFigure(digits, mark));
  return !needs(".", ",") && needs(",", ".");
}

function withAsciiDigits({ text }: Passage): string {
  return text.replace(/[^\P{Nd}0-9]/gu, (digit) => String(decimalDigitValue(digit)));
}

function digitsOf(source: Passage): Digits[] {
  const all: Digits[] = [];
  for (const { 0: digits, index: start } of source.view(withAsciiDigits).matchAll(FIGURE)) {
    all.push({ digits, start });
    if (digits.includes(" ")) for (const part of columnsOf(digits, start)) all.push(part);
  }
  return all;
}

/** `2 150.00` may be one number or two columns, so it counts as both. In `100 000` the parts cannot stand alone. */
function columnsOf(digits: string, start: number): Digits[] {
  const parts = [...digits.matchAll(/[^ ]+(?: 0[^ ]*)*/g)];
  return parts.length > 1 ? parts.map((part) => ({ digits: part[0], start: start + part.index })) : [];
}

const GROUPED = new RegExp(`^[1-9]\\d{0,2}([., ${GROUP_SPACES}])\\d{3}(?:\\1\\d{3})*$|^[1-9]\\d?(?:,\\d\\d)+,\\d{3}$`);

function readFigure(digits: string, mark: DecimalMark): Decimal | undefined {
  const parts = splitFigure(digits, mark);
  return parts && Decimal.parse(`${parts.whole.replace(/\D/g, "")}.${parts.fraction}`);
}

function splitFigure(digits: string, mark: DecimalMark): { whole: string; fraction: string } | undefined {
  const at = digits.indexOf(mark);
  const [whole, fraction] = at < 0 ? [digits, ""] : [digits.slice(0, at), digits.slice(at + 1)];
  return /^\d*$/.test(fraction) && (/^\d*$/.test(whole) || GROUPED.test(whole)) ? { whole, fraction } : undefined;
}

function isNegative(before: string, digits: string, after: string): boolean {
  const hasTrailingMinus = /[.,]\d\d$/.test(digits) && /^-(?:\s|$)/.test(after);
  const isBracketed = BRACKET_AFTER.test(after) && BRACKET_BEFORE.test(before) && !SPELLED_BEFORE.test(before);
  return MINUS_BEFORE.test(before) || hasTrailingMinus || isBracketed;
}
