import { codePointOf } from "./code-points.ts";

/** What Python counts as white space, as the inside of a character class. */
export const SPACES = "\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000";

/** Digits that are not decimal, such as superscripts. JavaScript has no property for these. */
export const OTHER_DIGITS =
  "\\xb2\\xb3\\xb9\\u1369-\\u1371\\u19da\\u2070\\u2074-\\u2079\\u2080-\\u2089\\u2460-\\u2468\\u2474-\\u247c\\u2488-\\u2490" +
  "\\u24ea\\u24f5-\\u24fd\\u24ff\\u2776-\\u277e\\u2780-\\u2788\\u278a-\\u2792\\u{10a40}-\\u{10a43}\\u{10e60}-\\u{10e68}" +
  "\\u{11052}-\\u{1105a}\\u{1f100}-\\u{1f10a}";

/** Ideographs that are numbers. */
export const HAN_NUMERALS =
  "㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐拾捌柒漆玖百肆萬貮貳贰阡陆陌陸零" +
  "\\uf96b\\uf973\\uf978\\uf9b2\\uf9d1\\uf9d3\\uf9fd\\u{20001}\\u{20064}\\u{200e2}\\u{20121}\\u{2092a}\\u{20983}\\u{2098c}" +
  "\\u{2099c}\\u{20aea}\\u{20afd}\\u{20b19}\\u{22390}\\u{22998}\\u{23b1b}\\u{2626d}\\u{2f890}";

/** A pattern that is built on first use: Unicode properties are slow to compile. */
export function lazyPattern(source: string, flags = "u"): () => RegExp {
  let pattern: RegExp | undefined;
  return () => {
    pattern ??= new RegExp(source, flags);
    return pattern;
  };
}

const space = lazyPattern(`[${SPACES}]`);
const decimalDigit = lazyPattern("\\p{Nd}");

export function isSpaceUnit(unit: number): boolean {
  if (unit <= 32) return unit >= 28 || (unit >= 9 && unit <= 13);
  return unit >= 0x85 && space().test(String.fromCharCode(unit));
}

export function isAsciiText(text: string): boolean {
  return !/[\x80-\uffff]/.test(text);
}

export function trimSpaces(text: string, left = true, right = true): string {
  let start = 0;
  let end = text.length;
  while (left && start < end && isSpaceUnit(text.charCodeAt(start))) start++;
  while (right && end > start && isSpaceUnit(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The value of a decimal digit of any script. They come in runs of ten, from zero. */
export function decimalDigitValue(character: string): number | undefined {
  const point = codePointOf(character);
  let before = 0;
  while (decimalDigit().test(String.fromCodePoint(point - before))) before++;
  return before === 0 ? undefined : (before - 1) % 10;
}

/** Trimmed, and with the digits of every script as ASCII ones. */
export function toAsciiNumber(text: string): string {
  const trimmed = trimSpaces(text);
  if (isAsciiText(trimmed)) return trimmed;
  return trimmed.replace(/[^\0-\x7f]/gu, (character) => String(decimalDigitValue(character) ?? "?"));
}
