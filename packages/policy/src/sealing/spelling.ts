// One value can be written in many ways. Texts are compared by their words, with case, escapes and separators gone.

import type { Json } from "@shio/ledger";

const WORDS = /[\p{L}\p{M}]+|\p{N}+/gu;
const ASCII_WORDS = /[A-Z]+|\d+/g;
const NEEDS_FOLDING = /[^\t\n -[\]-~]/;
const ESCAPE = String.raw`\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\u[0-9a-f]{4}|\\x[0-9a-f]{2}|\\[nrt]`;
const ESCAPES = new RegExp(ESCAPE, "gi");
const PIECES = new RegExp(`${ESCAPE}|[^]`, "giu");
const SCALAR_MARKERS = ["$int", "$float", "$decimal", "$date", "$datetime"];
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** A run of letters is a word, and so is a run of digits. */
export function toWords(text: string): string[] {
  if (!NEEDS_FOLDING.test(text)) return text.toUpperCase().match(ASCII_WORDS) ?? [];
  return text.replace(ESCAPES, fromEscape).normalize("NFKD").toUpperCase().match(WORDS) ?? [];
}

/** For each unit of a text's joined words, where in the text its source starts and ends. */
export function originsOf(text: string): { starts: number[]; ends: number[] } {
  const [starts, ends]: [number[], number[]] = [[], []];
  const lengths = new Map<string, number>();
  for (const { 0: piece, index } of text.matchAll(PIECES)) {
    const length = lengths.get(piece) ?? toWords(piece).join("").length;
    lengths.set(piece, length);
    for (let unit = 0; unit < length; unit++) {
      starts.push(index);
      ends.push(index + piece.length);
    }
  }
  return { starts, ends };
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
