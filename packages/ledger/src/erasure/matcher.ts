import { LedgerError } from "../error.ts";

const SHORTEST = 3;
const SEPARATORS = String.raw`[\s\-.()/+]`;
const WORD = String.raw`[\p{L}\p{N}\p{M}]`;
const GAP = `${SEPARATORS}{0,3}`;

/** A national number has at least this many digits, and with its prefixes at most that many. */
const [FEWEST_DIGITS, MOST_DIGITS] = [8, 17];
/** No calling code is the start of another, so a number's first digits say how long its code is. */
const CALLING_CODE = /^(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|[2-689]\d\d)/;

/**
 * Tests text for the value as a whole word, in any case. A number may be spaced or punctuated in any way, and a phone
 * number may have or lack its country code and leading 0.
 * Erasure is for ever, so `ann@x.org` is not found in `jo.ann@x.org`, nor `Ann` in `annual`.
 */
export function subjectMatcher(value: string): (text: string) => boolean {
  const wanted = fold(value).trim();
  const bare = wanted.replace(new RegExp(SEPARATORS, "gu"), "");
  if (bare.length < SHORTEST) throw new LedgerError("bad_input", `a subject needs at least ${SHORTEST} characters`);
  const isAddress = wanted.includes("@");
  const isNumber = !isAddress && /\d{4}/.test(bare);
  const core = isNumber ? spaced(bare) : wanted.split(/\s+/).map(quote).join("\\s+");
  const joint = isAddress ? "[._+-]?" : "";
  const forms = [core, ...phonesOf(wanted).map(toPhonePattern)];
  const pattern = new RegExp(`(?<!${WORD}${joint})(?:${forms.join("|")})(?!${joint}${WORD})`, "u");
  return (text) => pattern.test(fold(text));
}

/** The plain ways to write a phone number, for a value that is known only by its HMAC. None for any other value. */
export function phoneSpellings(value: string): string[] {
  return phonesOf(fold(value).trim()).flatMap(({ code, national }) => {
    const codes = code === null ? CALLING_CODES : [code];
    const prefixes = ["", "0", ...codes.flatMap((each) => [`+${each}`, `+${each} `, each, `00${each}`])];
    return prefixes.map((prefix) => prefix + national);
  });
}

const CALLING_CODES = Array.from({ length: 1000 }, (_, code) => `${code}`).filter(
  (code) => CALLING_CODE.exec(`${code}00`)?.[0] === code,
);

/** `code` is null where the value has none. */
type Phone = { code: string | null; national: string };

/** How a value reads as a phone number. Digits alone that are too many for a national number may start with a code. */
function phonesOf(text: string): Phone[] {
  const digits = text.replace(/\D/g, "");
  const isDate = /^(?:\d{4}[-./]\d\d[-./]\d\d|\d\d[-./]\d\d[-./]\d{4})$/.test(text);
  if (!/^\(?\+?[\d\s\-.()/]+$/.test(text) || isDate || digits.length > MOST_DIGITS) return [];
  const isInternational = /^\(?(?:\+|00)/.test(text);
  const whole = isInternational ? digits.replace(/^00/, "") : digits;
  const code = CALLING_CODE.exec(whole)?.[0];
  const mayHaveCode = isInternational || (digits.length >= 11 && digits.length <= 13);
  const readings = [
    ...(isInternational || digits.length > 12 ? [] : [{ code: null, national: digits }]),
    ...(code && mayHaveCode ? [{ code, national: whole.slice(code.length) }] : []),
  ];
  return readings
    .map(({ code, national }) => ({ code, national: national.replace(/^0/, "") }))
    .filter(({ national }) => national.length >= FEWEST_DIGITS);
}

/** With a known code, the same digits under another country's are somebody else's. */
function toPhonePattern({ code, national }: Phone): string {
  const anyCode = CALLING_CODE.source.slice(1);
  // Unmarked, a code is believed only before a number of full length: otherwise the digits could be any longer number's.
  const mark = code === null && national.length < 10 ? "(?:\\+|00)" : "(?:00)?";
  const prefix = `${mark}${code ?? anyCode}${GAP}`;
  const notAfterCode = `(?<!\\+\\d{1,3}${GAP}(?:0${GAP})?)`;
  return `(?:${prefix}|${notAfterCode})(?:0${GAP})?${spaced(national)}`;
}

function spaced(signs: string): string {
  return [...signs].map(quote).join(GAP);
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

function quote(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
