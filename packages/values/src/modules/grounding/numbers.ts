import { Decimal } from "../../decimal/decimal.ts";
import { decimalDigitValue } from "../../text/characters.ts";

export type DecimalMark = "." | ",";

const GROUP_SPACES = "'’\u00a0\u2009\u202f";
const CURRENCY = "(?:\\p{Sc}|[A-Z]{3}|Rs\\.?)";

/** Digits with all that may join them, so that no number is ever found inside a longer one, a date or a time. */
const FIGURE = new RegExp(
  `(?:(?<![\\p{L}\\d.])\\.)?\\d+(?:(?:[.,:/${GROUP_SPACES}]|[a-z]+| (?=\\d{3}(?!\\d)))\\d+|(?:-\\d+){2,})*`,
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

/** Digits as they are written, with the number that they are, unless they are a time, a code or `100k`. */
export interface Figure {
  readonly text: string;
  readonly number: Decimal | undefined;
}

/** Every number written in a text, which may be a part of `whole`. */
export function findNumbers(text: string, mark: DecimalMark | undefined, whole = text): Decimal[] {
  return findFigures(text, mark, whole).flatMap(({ number }) => number ?? []);
}

/**
 * `1,234` and `1.234` follow `mark`; without one, a point is the decimal mark unless the other numbers of `whole` all
 * have a decimal comma.
 */
export function findFigures(source: string, mark: DecimalMark | undefined, whole = source): Figure[] {
  const text = withAsciiDigits(source);
  const figures = digitsIn(text);
  const evidence = mark || whole === source ? figures : digitsIn(withAsciiDigits(whole));
  const marks = mark ? [mark] : likelyMarks(evidence.map((figure) => figure.digits));
  return figures.map(({ digits, start }) => {
    const before = text.slice(Math.max(0, start - 28), start);
    const after = text.slice(start + digits.length, start + digits.length + 12);
    const scale = SCALE_AFTER.exec(after)?.[0] ?? "";
    const number = marks.map((choice) => readFigure(digits, choice)).find((read) => read !== undefined);
    return { text: digits + scale, number: scale ? undefined : number?.withSign(isNegative(before, digits, after)) };
  });
}

function withAsciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => String(decimalDigitValue(digit)));
}

function digitsIn(text: string): { digits: string; start: number }[] {
  return [...text.matchAll(FIGURE)].flatMap((found) => splitAtSpaces(found[0], found.index));
}

/** `2 150.00` may be one number or two columns, so it counts as both. In `100 000` the parts cannot stand alone. */
function splitAtSpaces(digits: string, start: number): { digits: string; start: number }[] {
  const parts = [...digits.matchAll(/[^ ]+(?: 0[^ ]*)*/g)].map((part) => ({
    digits: part[0],
    start: start + part.index,
  }));
  return parts.length > 1 ? [{ digits, start }, ...parts] : parts;
}

function likelyMarks(figures: string[]): DecimalMark[] {
  const needs = (mark: DecimalMark, other: DecimalMark): boolean =>
    figures.some((digits) => readFigure(digits, mark) !== undefined && readFigure(digits, other) === undefined);
  return needs(",", ".") && !needs(".", ",") ? [",", "."] : [".", ","];
}

const GROUPED = new RegExp(`^[1-9]\\d{0,2}([., ${GROUP_SPACES}])\\d{3}(?:\\1\\d{3})*$|^[1-9]\\d?(?:,\\d\\d)+,\\d{3}$`);

function readFigure(digits: string, mark: DecimalMark): Decimal | undefined {
  const [whole = "", fraction = "", ...surplus] = digits.split(mark);
  const isNumber = surplus.length === 0 && /^\d*$/.test(fraction) && (/^\d*$/.test(whole) || GROUPED.test(whole));
  return isNumber ? Decimal.parse(`${whole.replace(/\D/g, "")}.${fraction}`) : undefined;
}

function isNegative(before: string, digits: string, after: string): boolean {
  const hasTrailingMinus = /[.,]\d\d$/.test(digits) && /^-(?:\s|$)/.test(after);
  const isBracketed = BRACKET_AFTER.test(after) && BRACKET_BEFORE.test(before) && !SPELLED_BEFORE.test(before);
  return MINUS_BEFORE.test(before) || hasTrailingMinus || isBracketed;
}
