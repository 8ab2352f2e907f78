// A table's values, from how they were typed to the lossless encoding of records. Nothing is guessed: what two readers
// could take in two ways is a mistake.

import { canonicalJson, type Json } from "@shio/ledger";
import type { PolicyEntry, PolicyValue, PolicyWord } from "@shio/parser";
import { isDate } from "./dates.ts";
import type { Report } from "./version.ts";

const NUMBER = /^[-+]?(?:0|[1-9]\d*(?:_\d+)*)(\.\d+)?$/;
const LOOKS_DATED = /^\d{1,4}([-/.])\w{1,9}\1\d{1,4}$|^\d{1,2}\w* \p{L}+ \d{4}$/u;
const NAME = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u;
const MOST_DIGITS = 15;

/** The one value of an entry. */
export function onlyValue(entry: PolicyEntry, report: Report): PolicyValue | undefined {
  const [first, second] = entry.items;
  if (first && !second) return first;
  const hint = first
    ? "Write a decimal with a point, as in 0.75, and a list in brackets, as in [1, 2]."
    : "Write it on this line. A list goes in [ ], and a map in { }.";
  return report("bad-value", entry, `'${entry.key.text}' has ${first ? "more than one value" : "no value"}`, hint);
}

export function readValue(value: PolicyValue, report: Report): Json | undefined {
  if (value.kind === "List") return value.items.map((item) => readValue(item, report) ?? null);
  if (value.kind === "Map") return readMap(value.pairs, report);
  return value.kind === "Text" ? value.text : readAtom(value, report);
}

export function readDate(word: PolicyWord, report: Report): string | undefined {
  if (isDate(word.text)) return word.text;
  if (/^\d{4}-\d\d-\d\d$/.test(word.text)) {
    return report("bad-date", word, `there is no date ${word.text}`, "Check the month and the day: YYYY-MM-DD.");
  }
  const hint = "Write YYYY-MM-DD: 2027-04-01 is the first of April.";
  return report("bad-date", word, `'${word.text}' is not a date that reads the same everywhere`, hint);
}

function readAtom(word: PolicyWord, report: Report): Json | undefined {
  const text = word.text.replace(/^\u2212/, "-");
  if (/^(true|false)$/i.test(text)) return text.toLowerCase() === "true";
  if (NUMBER.test(text)) return readNumber(text.replace(/[_+]/g, ""), word, report);
  if (!LOOKS_DATED.test(text)) return report("bad-value", word, `'${text}' is not a value`, hintFor(text));
  const date = readDate(word, report);
  return date && { $date: date };
}

function readNumber(digits: string, word: PolicyWord, report: Report): Json | undefined {
  const number = Number(digits) + 0;
  if (!digits.includes(".")) return Number.isSafeInteger(number) ? number : { $int: digits };
  if (digits.replace(/^-?[0.]*|\.|0*$/g, "").length > MOST_DIGITS || digits.length > 2 * MOST_DIGITS) {
    return report("bad-value", word, `${digits} has more digits than a number keeps`, `Round it to ${MOST_DIGITS}.`);
  }
  return Number.isInteger(number) ? { $float: `${number}.0` } : number;
}

function hintFor(text: string): string {
  const percent = /^(-?\d+(?:\.\d+)?)\s*(?:%|per ?cent)$/i.exec(text)?.[1];
  if (percent) return `Write a share as a decimal: ${Number(`${percent}e-2`)}.`;
  if (/^-?\d[\d,.\s]*$/.test(text) && /[,\s]/.test(text)) {
    return `Write ${text.replace(/[,\s]/g, "")}, with no separators. In a list, put a space after each comma.`;
  }
  if (/^(yes|no|on|off)$/i.test(text)) return "Write true or false.";
  const plain = /^\D{0,4}\d/.test(text) ? "Write a number as plain digits, such as 0.5 or 500000, with no unit. " : "";
  return `${plain}Text goes in quotes: "${text}".`;
}

function readMap(pairs: { key: PolicyWord; value: PolicyValue }[], report: Report): Json {
  const seen = new Set<string>();
  const read = pairs.map(({ key, value }): [Json, Json] => {
    const name = NAME.test(key.text) ? key.text : (readValue(key, report) ?? key.text);
    const identity = canonicalJson(name).replace(/^\{"\$float":"(.*)\.0"\}$/, "$1");
    if (seen.has(identity)) report("repeated", key, `the key '${key.text}' is given twice`, "Remove one.");
    seen.add(identity);
    return [name, readValue(value, report) ?? null];
  });
  return { $dict: read };
}

/** A value as a `.policy` file would have it. */
export function spellValue(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(spellValue).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (!Array.isArray(value.$dict)) return String(value.$date ?? value.$int ?? value.$float);
  return `{${value.$dict.map((pair) => [pair].flat().map(spellValue).join(": ")).join(", ")}}`;
}
