// What each kind of version holds, below its settings.

import { type Cryptography, type Json, type Key, LedgerError, parseKey } from "@shio/ledger";
import { type PolicyEntry, type PolicyValue, type PolicyWord, suggest } from "@shio/parser";
import { HANDLINGS } from "../resolution/handling.ts";
import type { Period } from "./dates.ts";
import { onlyValue, readValue } from "./values.ts";
import type { Approver, ClassRule, Report } from "./version.ts";

const RETAIN = /^retain\s+(?:for\s+)?([1-9]\d{0,4})\s*(day|month|year)s?$/i;
const LONGEST = { day: 99_999, month: 12_000, year: 1000 };
const APPROVER = 'Write "Priya Nair": { roles: ["controller"], key: "MCowBQYDK2VwAyEA..." }.';

export function readRules(entries: readonly PolicyEntry[], report: Report): Map<string, ClassRule> {
  const rules = entries.flatMap((entry) => readRule(entry, report) ?? []);
  return new Map(rules.map((rule) => [rule.dataClass.toLowerCase(), rule]));
}

export function readValues(entries: readonly PolicyEntry[], report: Report): Map<string, Json> {
  return new Map(
    entries.map((entry) => {
      const value = onlyValue(entry, report);
      return [entry.key.text, (value && readValue(value, report)) ?? null];
    }),
  );
}

export function readPeople(entries: readonly PolicyEntry[], crypto: Cryptography, report: Report): Approver[] {
  const owners = new Map<string, string>();
  return entries.flatMap((entry) => {
    const person = readPerson(entry, crypto, report);
    if (!person) return [];
    const owner = owners.get(person.key.id);
    if (owner) report("repeated", entry, `this is also the key of ${owner}`, "Give each person their own key.");
    owners.set(person.key.id, person.name);
    return person;
  });
}

function readRule(entry: PolicyEntry, report: Report): ClassRule | undefined {
  const [first, second, third] = entry.items;
  const dataClass = entry.key.text;
  if (!/^(\*|[\p{L}_][\p{L}\p{M}\p{N}_]*)$/u.test(dataClass) || /^public$/i.test(dataClass)) {
    const hint = "Name it as programs do after 'as', such as PhoneNumber. Public data takes no rule.";
    return report("bad-handling", entry.key, `'${dataClass}' is not a class of personal data`, hint);
  }
  const written = isWord(first) ? first.text : "";
  const handling = HANDLINGS.find((candidate) => candidate === written.toLowerCase());
  if (!handling) return report("bad-handling", first ?? entry, `'${written}' is not a handling`, hintFor(written));
  if (third) return report("bad-handling", third, "a rule is a handling and at most one period", "Remove this.");
  if (!second) return { dataClass, handling, retain: null };
  if (handling === "drop") {
    return report("bad-handling", second, "a dropped value is never kept, so it has no period", "Remove the period.");
  }
  const retain = readPeriod(second, report);
  return retain && { dataClass, handling, retain };
}

function hintFor(written: string): string {
  if (/\sretain\b/i.test(written)) return "Put a comma before 'retain'.";
  const near = suggest(written, HANDLINGS) ?? HANDLINGS.find((name) => name.startsWith(written.slice(0, 4) || "?"));
  return near ? `Did you mean '${near}'?` : "Write clear, vault, hashed or drop.";
}

function readPeriod(value: PolicyValue, report: Report): Period | undefined {
  const [, count, word] = RETAIN.exec(isWord(value) ? value.text : "") ?? [];
  const unit = (["day", "month", "year"] as const).find((candidate) => candidate === word?.toLowerCase());
  if (unit && Number(count) <= LONGEST[unit]) return { count: Number(count), unit };
  const hint = "Write a whole number of days, months or years, such as: retain 8 years";
  return report("bad-handling", value, "this is not a retention period", hint);
}

function readPerson(entry: PolicyEntry, crypto: Cryptography, report: Report): Approver | undefined {
  const value = onlyValue(entry, report);
  const pairs = value?.kind === "Map" ? value.pairs : [];
  const [held, written] = [/^roles?$/i, /^key$/i].map((name) => pairs.find(({ key }) => name.test(key.text))?.value);
  const roles = held?.kind === "List" ? held.items : [held];
  if (pairs.length !== 2 || roles.length === 0 || !roles.every(isWord) || !isWord(written)) {
    return value && report("bad-approver", entry, "an approver has roles and a key, and nothing else", APPROVER);
  }
  const key = readKey(written, crypto, report);
  return key && { name: entry.key.text, roles: roles.map(({ text }) => text), key };
}

function readKey(word: PolicyWord, crypto: Cryptography, report: Report): Key | undefined {
  try {
    return parseKey(crypto, `-----BEGIN PUBLIC KEY-----${word.text}-----END PUBLIC KEY-----`);
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    const hint = "Copy the middle line of the .pub file that shio keygen wrote for this person.";
    return report("bad-approver", word, "this is not an Ed25519 public key", hint);
  }
}

export function isWord(value: PolicyValue | undefined): value is PolicyWord {
  return value?.kind === "Text" || value?.kind === "Atom";
}
