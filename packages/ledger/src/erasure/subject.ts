import { type DecisionEntry, isDecisionEntry, parseEntry } from "../chain/entry.ts";
import type { RecordedDecision } from "../chain/kinds.ts";
import { readOpened } from "../chain/lookup.ts";
import { LedgerError } from "../error.ts";
import type { Json } from "../json.ts";
import type { Ledger } from "../ledger.ts";
import type { Body } from "../record/body.ts";
import { hashedValue, isSealed, sealedAt } from "../record/commitment.ts";
import { parseRecord, type RecordFile } from "../record/file.ts";
import { hasHash } from "../record/layout.ts";
import { vaultName } from "../record/names.ts";
import { phoneSpellings, subjectMatcher } from "./matcher.ts";

export interface SubjectMatch {
  decision: RecordedDecision;
  /** The value is also in the signed body, where the program left it unclassified. No erasure can reach it there. */
  inBody: boolean;
  /** It is in what staff typed into one of its entries, such as the meaning of a sign-off. No erasure can reach that either. */
  inEntries: boolean;
}

interface Searchable {
  id: string;
  record: RecordFile;
  vault: Uint8Array | null;
  /** Both files are as the decision's first entry names them. */
  asRecorded: boolean;
}

/** Every decision that holds a value, such as an email address or a phone number. It reads every record. */
export async function findSubject(ledger: Ledger, value: string, hashKey?: Uint8Array): Promise<SubjectMatch[]> {
  const mentions = subjectMatcher(value);
  const holdsHashed = hashedMatcher(ledger, value, hashKey);
  if (hashKey) await ledger.useHashKey(hashKey);
  const found = new Map<string, { inBody: boolean }>();
  const typed = new Set<string>();
  const onEntry = (entry: DecisionEntry): void => {
    if (typedIn(entry).some(mentions)) typed.add(entry.decision);
  };
  const changed: string[] = [];
  for await (const { id, record, vault, asRecorded } of storedFiles(ledger, onEntry)) {
    const { body, clear } = record;
    const openings = Object.values({ ...clear, ...(vault && ledger.vaults.parse(body.id, vault)) });
    const inBody = holds(dataOf(body), mentions);
    if (inBody || openings.some((opening) => holds(opening.value, mentions)) || holdsHashed(record)) {
      found.set(id, { inBody });
    } else if (!asRecorded) changed.push(id);
  }
  for (const id of changed) await confirmIntact(ledger, id);
  const matches: SubjectMatch[] = [];
  for (const id of new Set([...found.keys(), ...typed])) {
    matches.push({
      decision: await ledger.decision(id),
      inBody: found.get(id)?.inBody ?? false,
      inEntries: typed.has(id),
    });
  }
  return matches;
}

async function* storedFiles(
  { store, crypto }: Ledger,
  onEntry: (entry: DecisionEntry) => void,
): AsyncIterable<Searchable> {
  const matches = (bytes: Uint8Array | null | undefined, sha256: string | null): boolean =>
    sha256 === null || Boolean(bytes && hasHash(crypto, bytes, sha256));
  for await (const lines of store.entries()) {
    const all = lines.map(parseEntry).filter(isDecisionEntry);
    all.forEach(onEntry);
    const entries = all.filter((entry) => entry.kind === "decision");
    const files = entries.map(({ file }) => file);
    const [records, vaults] = [await store.read(files), await store.read(files.map(vaultName))];
    for (const [index, entry] of entries.entries()) {
      const [bytes, vault = null] = [records[index], vaults[index]];
      const asRecorded = matches(bytes, entry.record) && matches(vault, entry.vault);
      yield { id: entry.decision, record: parseStored(entry.file, bytes), vault, asRecorded };
    }
  }
}

/** Finding nothing in a decision's files means nothing unless later entries account for how they changed. */
async function confirmIntact(ledger: Ledger, id: string): Promise<void> {
  try {
    await ledger.retrying(await ledger.decision(id), (current) => readOpened(ledger, current));
  } catch (error) {
    throw error instanceof LedgerError && error.code === "tampered" ? incomplete(error.message) : error;
  }
}

function incomplete(cause: string): LedgerError {
  const hint = "Restore it from a backup; shio verify shows all that is wrong.";
  return new LedgerError("tampered", `${cause}, so the search would not be complete`, hint);
}

function parseStored(file: string, bytes: Uint8Array | null | undefined): RecordFile {
  try {
    return parseRecord(bytes ?? "");
  } catch {
    throw incomplete(`${file} is ${bytes ? "TAMPERED" : "MISSING"}`);
  }
}

/** Tests a record's HMACs for a value. Those of its likely spellings are made once for each class. */
function hashedMatcher({ crypto }: Ledger, value: string, hashKey?: Uint8Array): (record: RecordFile) => boolean {
  const byClass = new Map<string, Set<string>>();
  const hmacsOf = (key: Uint8Array, name: string): Set<string> => {
    const hmacs = byClass.get(name) ?? new Set(spellings(value).map((form) => hashedValue(crypto, key, name, form)));
    byClass.set(name, hmacs);
    return hmacs;
  };
  return ({ body, hashed }) =>
    Object.entries(hashed).some(([pointer, hmac]) => {
      if (!hashKey) {
        const message = "records with hashed values cannot be searched without the hash key";
        throw new LedgerError("no_key", message, "Set SHIO_HASH_KEY.");
      }
      return (sealedAt(body, pointer)?.classes ?? []).some((name) => hmacsOf(hashKey, name).has(hmac));
    });
}

/** An HMAC matches only the exact value, so the likely ones are tried. */
function spellings(value: string): Json[] {
  const text = value.trim();
  const bare = text.replace(/[\s-]/g, "");
  const forms = [value, text, text.toLowerCase(), text.toUpperCase(), bare, ...phoneSpellings(text)];
  return [...forms, ...forms.filter((form) => /^\d{1,15}$/.test(form)).map(Number)];
}

/** The parts of a body that a program's data, or the name of whoever asked, can reach. */
function dataOf({ inputs, reads, checks, rules, journal, outcome, error, actor, signoff }: Body): Json {
  return [
    Object.values(inputs),
    reads.map(({ key, sources, prompt, raw, value, error }) => [key, sources, prompt, raw, value, error]),
    checks.map((check) => [check.key, check.arguments, check.detail]),
    rules.map(({ key, outcome }) => [key, outcome]),
    journal.map((item) => [item.arguments, item.result, item.error]),
    [outcome, error?.message ?? null],
    [actor, signoff ? [signoff.requested_by, signoff.makers, signoff.because] : null],
  ];
}

/** Why a sign-off, a hold or the like was made. Who made it is on the staff, and no subject of the decision. */
function typedIn(entry: DecisionEntry): string[] {
  return "meaning" in entry ? [entry.meaning] : "reason" in entry ? [entry.reason] : [];
}

function holds(value: Json, mentions: (text: string) => boolean): boolean {
  if (typeof value === "string" || typeof value === "number") return mentions(`${value}`);
  if (typeof value !== "object" || value === null || isSealed(value)) return false;
  if (Array.isArray(value)) return value.some((item) => holds(item, mentions));
  return Object.entries(value).some(([key, member]) => mentions(key) || holds(member, mentions));
}
