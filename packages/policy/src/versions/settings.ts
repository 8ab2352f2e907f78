// The lines that every kind of version has: when and where it applies, and who stands behind it.

import type { VersionStamp } from "@shio/ledger";
import { type PolicyEntry, type PolicyHeader, type PolicyWord, suggest } from "@shio/parser";
import { isWord } from "./contents.ts";
import { startOf } from "./dates.ts";
import { readDate } from "./values.ts";
import type { Report } from "./version.ts";

const EXAMPLES = new Map([
  ["effective", "2027-04-01"],
  ["timezone", '"Asia/Kolkata"'],
  ["applies_to", '"AE", "AE-DIFC"'],
  ["source", '"Circular 112, para 5"'],
  ["approved_by", '"Head of Compliance"'],
]);

export type Settings = Omit<VersionStamp, "sha256">;

/** These change where and when a version applies, so a slip in one must not pass for a table's own key. */
const SCOPING = ["applies_to", "timezone"];

export function isSetting({ key, hasColon }: PolicyEntry): boolean {
  return !hasColon || (key.kind === "Atom" && (EXAMPLES.has(key.text.toLowerCase()) || isSlip(key.text)));
}

function isSlip(name: string): boolean {
  const near = suggest(name, SCOPING);
  return near !== undefined && Math.abs(near.length - name.length) <= 1;
}

export function readSettings(header: PolicyHeader, entries: PolicyEntry[], report: Report): Settings | undefined {
  const words = new Map(entries.map((entry) => [entry.key.text.toLowerCase(), wordsOf(entry, report)]));
  const [date, zone, source, approver] = ["effective", "timezone", "source", "approved_by"].map(
    (name) => words.get(name)?.[0],
  );
  if (!words.has("effective")) {
    report("bad-setting", header, "this version has no effective date", "Below it, add: effective 2027-04-01");
  }
  const effective = date && readDate(date, report);
  const timezone = (zone && readZone(zone, report)) ?? null;
  const applies_to = [...new Set(words.get("applies_to")?.flatMap((word) => readJurisdiction(word, report) ?? []))];
  const version = readNumber(header, report);
  if (!effective || version === undefined) return undefined;
  return {
    name: asTyped(header.name),
    version,
    effective,
    timezone,
    applies_to: applies_to.sort(),
    source: source ? asTyped(source) : null,
    approved_by: approver ? asTyped(approver) : null,
  };
}

/** A word processor puts in no-break spaces, which nobody can see and no program would type. */
function asTyped({ text }: PolicyWord): string {
  return text.replace(/\p{Zs}/gu, " ");
}

function wordsOf(entry: PolicyEntry, report: Report): PolicyWord[] | undefined {
  const name = entry.key.text.toLowerCase();
  const example = EXAMPLES.get(name);
  if (!example) {
    const near = suggest(name, EXAMPLES.keys()) ?? [...EXAMPLES.keys()].find((known) => known.startsWith(`${name}_`));
    const hint = near
      ? `Did you mean '${near}'? A key of your own can go in quotes.`
      : `For a rule or a value, write a colon: ${entry.key.text}: ...`;
    return report("bad-setting", entry.key, `'${entry.key.text}' is not a setting`, hint);
  }
  const items = entry.items.flatMap((item) => (item.kind === "List" ? item.items : item));
  if (items.every(isWord) && (items.length === 1 || (items.length > 1 && name === "applies_to"))) return items;
  return report("bad-setting", entry, `this is not how '${name}' is written`, `Write it like: ${name} ${example}`);
}

function readNumber({ name, version }: PolicyHeader, report: Report): number | undefined {
  if (name.text.trim() === "") return report("bad-header", name, "this version has no name", "Give it one.");
  if (/^\d{1,9}$/.test(version.text)) return Number(version.text);
  return report("bad-header", version, `'${version.text}' is not a version`, "Number versions 1, 2, 3 and so on.");
}

/** An abbreviation such as IST means different zones to different people. */
function readZone(word: PolicyWord, report: Report): string | undefined {
  if (word.text.toUpperCase() === "UTC") return undefined;
  if (word.text.includes("/") && isZone(word.text)) return word.text;
  return report("bad-setting", word, `'${word.text}' is not a time zone`, 'Name its region and city: "Asia/Kolkata".');
}

function isZone(zone: string): boolean {
  try {
    startOf("2000-01-01", zone);
    return true;
  } catch {
    return false;
  }
}

function readJurisdiction(word: PolicyWord, report: Report): string | undefined {
  const isPlain = word.text !== "" && word.text === word.text.trim() && !/[,;"“”*]/.test(word.text);
  if (isPlain && (word.kind === "Text" || !/\s/.test(word.text))) return word.text;
  const hint = 'Put each in its own quotes, as in "AE", "AE-DIFC". To apply everywhere, remove the line.';
  return report("bad-setting", word, `'${word.text}' is not one jurisdiction`, hint);
}
