import type { Passage } from "./passage.ts";
import { Haystack } from "./search.ts";

const ADDRESS = /^[\w!#$&'*+/=?^`{|}~.-]{1,64}@((?:[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?\.)+[a-z][a-z\d-]{0,61}[a-z\d])$/i;

/** The domain of exactly one email address, bare or as `Name <address>`; undefined for anything else. */
export function findDomain(text: string): string | undefined {
  if (text.length > 1000) return undefined;
  const trimmed = text.trim();
  const bracketed = /^(?:"[^"\\@\p{Cc}]*" *|[^"<>@,;:\p{Cc}]*)<([^<>]*)>$/u.exec(trimmed)?.[1];
  return ADDRESS.exec(bracketed ?? trimmed)?.[1]?.toLowerCase();
}

const WORD = /[\p{L}\p{N}]+(?:[-‐‑–./_][\p{L}\p{N}]+)*/gu;

/** Whether an account, order or part number is written whole, however its characters are grouped. */
export function hasIdentifier(identifier: string, source: Passage): boolean {
  const wanted = bare(identifier);
  const { words, followsClosely } = source.view(wordsOf);
  const isGroup = (at: number): boolean => /\d/.test(words.text.slice(words.startOf(at), words.startOf(at + 1)));
  const isWhole = (offset: number): boolean => {
    const [first, end] = [words.pieceAt(offset), words.pieceAt(offset + wanted.length)];
    if (words.startOf(first) !== offset || words.startOf(end) !== offset + wanted.length) return false;
    // Groups that have another group beside them are part of a longer number.
    const goesOn = (followsClosely[first] && isGroup(first - 1)) || (followsClosely[end] && isGroup(end));
    return end - first === 1 || (!goesOn && followsClosely.slice(first + 1, end).every(Boolean));
  };
  return wanted !== "" && words.some(wanted, isWhole);
}

/** The bare words, and for each whether one space alone parts it from the word before. */
function wordsOf({ text }: Passage): { words: Haystack; followsClosely: boolean[] } {
  const [words, followsClosely]: [string[], boolean[]] = [[], []];
  let end = Number.NaN;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    words.push(bare(word));
    followsClosely.push(index === end + 1 && " \u00a0".includes(text.charAt(end)));
    end = index + word.length;
  }
  return { words: new Haystack(words), followsClosely };
}

function bare(text: string): string {
  return text.replace(/[\s‐‑–./_-]/g, "").toUpperCase();
}

/** The countries of the IBAN registry, by the length of their numbers. */
const countriesByLength: Record<number, string> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};

export function isValidIban(text: string): boolean {
  const iban = text.replace(/[\s-]/g, "");
  if (!/^[a-z]{2}(?!0[01]|99)\d\d[a-z\d]+$/i.test(iban)) return false;
  if (!countriesByLength[iban.length]?.includes(iban.slice(0, 2).toUpperCase())) return false;
  const digits = Array.from(iban.slice(4) + iban.slice(0, 4), (character) => Number.parseInt(character, 36));
  return BigInt(digits.join("")) % 97n === 1n;
}

/** Luhn's checksum, on 12 to 19 digits. */
export function isValidCard(text: string): boolean {
  const number = text.replace(/[\s-]/g, "");
  if (!/^(?!0+$)\d{12,19}$/.test(number)) return false;
  const weighted = Array.from(number, Number)
    .reverse()
    .map((digit, at) => (at % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0)));
  return weighted.reduce((a, b) => a + b) % 10 === 0;
}
