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

/**
 * Every number written in a text. `1,234` and `1.234` follow `mark`; without one, a point is the decimal mark unless
 * the text's other numbers all have a decimal comma.
 */
export function findNumbers(source: string, mark: DecimalMark | undefined): Decimal[] {
  const text = source.replace(/(?![0-9])\p{Nd}/gu, (digit) => String(decimalDigitValue(digit)));
  const figures = [...text.matchAll(FIGURE)].flatMap((found) => splitAtSpaces(found[0], found.index));
  const marks = mark ? [mark] : likelyMarks(figures.map((figure) => figure.digits));
  return figures.flatMap(({ digits, start }) => {
    const before = text.slice(Math.max(0, start - 8), start);
    const after = text.slice(start + digits.length, start + digits.length + 12);
    const number = marks.map((choice) => readFigure(digits, choice)).find((read) => read !== undefined);
    return number === undefined || SCALE_AFTER.test(after) ? [] : [number.withSign(isNegative(before, digits, after))];
  });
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
  return MINUS_BEFORE.test(before) || hasTrailingMinus || (BRACKET_BEFORE.test(before) && BRACKET_AFTER.test(after));
}
