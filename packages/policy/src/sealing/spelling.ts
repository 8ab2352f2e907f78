// One value can be written in many ways. Texts are compared by their words, with case, escapes and separators gone.

import type { Json } from "@shio/ledger";

const WORDS = /[\p{L}\p{M}]+|\p{N}+/gu;
const ASCII_WORDS = /[A-Z]+|\d+/g;
const NEEDS_FOLDING = /[^\t\n -[\]-~]/;
const ESCAPE = String.raw`\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u[0-9a-f]{4}|\\x[0-9a-f]{2}|\\[nrt]`;
const ESCAPES = new RegExp(ESCAPE, "gi");
const PIECE = new RegExp(`${ESCAPE}|[^]`, "iuy");
const IS_ASCII_UNIT = Array.from({ length: 128 }, (_, code) => /[a-z\d]/i.test(String.fromCharCode(code)));
const SCALAR_MARKERS = ["$int", "$float", "$decimal", "$date", "$datetime"];
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** A run of letters is a word, and so is a run of digits. */
export function toWords(text: string): string[] {
  if (!NEEDS_FOLDING.test(text)) return text.toUpperCase().match(ASCII_WORDS) ?? [];
  return text.replace(ESCAPES, fromEscape).normalize("NFKD").toUpperCase().match(WORDS) ?? [];
}

/** Finds where in a text each unit of its joined words came from. */
export function originsOf(text: string): (unit: number) => { start: number; end: number } {
  const origins: number[] = [];
  const ends = new Map<number, number>();
  for (let index = 0; index < text.length; ) {
    const code = text.charCodeAt(index);
    if (code < 128 && text[index] !== "\\") {
      if (IS_ASCII_UNIT[code]) origins.push(index);
      index++;
      continue;
    }
    PIECE.lastIndex = index;
    const piece = PIECE.exec(text)?.[0] ?? " ";
    for (let units = toWords(piece).join("").length; units > 0; units--) origins.push(index);
    ends.set(index, index + piece.length);
    index += piece.length;
  }
  return (unit) => {
    const start = origins[unit] ?? 0;
    return { start, end: ends.get(start) ?? start + 1 };
  };
}

/** The text of a string, a number or a date; undefined for anything else. `48`, `48.0` and `48.00` all give "48". */
export function scalarText(value: Json): string | undefined {
  if (typeof value === "string" || typeof value === "number") return String(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  if (Array.isArray(value.$str)) return value.$str.filter((part) => typeof part === "string").join("");
  const marker = SCALAR_MARKERS.find((name) => typeof value[name] === "string");
  const text = marker && String(value[marker]);
  return text && /^-?\d+\.\d+$/.test(text) ? text.replace(/\.?0*$/, "") : text;
}

/** The text of each scalar in a value. */
export function scalarsIn(value: Json): string[] {
  const text = scalarText(value);
  if (text !== undefined) return [text];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => (key === "$order" ? [] : scalarsIn(item)));
}

/** A scalar's text, and the other usual ways to write it if it is a date or an international phone number. */
export function spellingsOf(text: string): string[] {
  if (/^\+[\d\s().-]{11,}$/.test(text)) return [text, text.replace(/\D/g, "").slice(-10)];
  const [, year, month = "", day = ""] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  const name = MONTHS[Number(month) - 1];
  if (!name) return [text];
  const days = [day, `${Number(day)}`];
  const months = [month, `${Number(month)}`, name, name.slice(0, 3)];
  return [text, ...days.flatMap((d) => months.flatMap((m) => [`${d} ${m} ${year}`, `${m} ${d} ${year}`]))];
}

function fromEscape(written: string): string {
  const codes = written.split(/\\./).slice(1);
  return codes[0] ? String.fromCharCode(...codes.map((hex) => Number.parseInt(hex, 16))) : " ";
}
