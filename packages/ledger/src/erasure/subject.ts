import { parseEntry } from "../chain/entry.ts";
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

export interface SubjectMatch {
  decision: RecordedDecision;
  /** The value is also in the signed body, where the program left it unclassified. No erasure can reach it there. */
  inBody: boolean;
}

interface Searchable {
  id: string;
  record: RecordFile;
  vault: Uint8Array | null;
  /** Both files are as the decision's first entry names them. */
  asRecorded: boolean;
}

const SHORTEST = 3;
const SEPARATORS = String.raw`[\s\-.()/+]`;
const WORD = String.raw`[\p{L}\p{N}\p{M}]`;

/** Every decision that holds a value, such as an email address or a phone number. It reads every record. */
export async function findSubject(ledger: Ledger, value: string, hashKey?: Uint8Array): Promise<SubjectMatch[]> {
  const mentions = subjectMatcher(value);
  if (hashKey) await ledger.useHashKey(hashKey);
  const found: [id: string, inBody: boolean][] = [];
  const changed: string[] = [];
  for await (const { id, record, vault, asRecorded } of storedFiles(ledger)) {
    const { body, clear } = record;
    const openings = Object.values({ ...clear, ...(vault && ledger.vaults.parse(body.id, vault)) });
    const inBody = holds(dataOf(body), mentions);
    if (
      inBody ||
      openings.some((opening) => holds(opening.value, mentions)) ||
      holdsHashed(ledger, record, value, hashKey)
    ) {
      found.push([id, inBody]);
    } else if (!asRecorded) changed.push(id);
  }
  for (const id of changed) await confirmIntact(ledger, id);
  const matches: SubjectMatch[] = [];
  for (const [id, inBody] of found) matches.push({ decision: await ledger.decision(id), inBody });
  return matches;
}

/**
 * Tests text for the value as a whole word, in any case. A number may be spaced or punctuated in any way.
 * Erasure is for ever, so `ann@x.org` is not found in `jo.ann@x.org`, nor `Ann` in `annual`.
 */
export function subjectMatcher(value: string): (text: string) => boolean {
  const wanted = fold(value).trim();
  const bare = wanted.replace(new RegExp(SEPARATORS, "gu"), "");
  if (bare.length < SHORTEST) throw new LedgerError("bad_input", `a subject needs at least ${SHORTEST} characters`);
  const isAddress = wanted.includes("@");
  const isNumber = !isAddress && /\d{4}/.test(bare);
  const core = isNumber ? [...bare].map(quote).join(`${SEPARATORS}{0,3}`) : wanted.split(/\s+/).map(quote).join("\\s+");
  const joint = isAddress ? "[._+-]?" : "";
  const pattern = new RegExp(`(?<!${WORD}${joint})${core}(?!${joint}${WORD})`, "u");
  return (text) => pattern.test(fold(text));
}

async function* storedFiles({ store, crypto }: Ledger): AsyncIterable<Searchable> {
  const matches = (bytes: Uint8Array | null | undefined, sha256: string | null): boolean =>
    sha256 === null || Boolean(bytes && hasHash(crypto, bytes, sha256));
  for await (const lines of store.entries()) {
    const entries = lines.map(parseEntry).flatMap((entry) => (entry.kind === "decision" ? [entry] : []));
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

function holdsHashed({ crypto }: Ledger, { body, hashed }: RecordFile, value: string, hashKey?: Uint8Array): boolean {
  return Object.entries(hashed).some(([pointer, hmac]) => {
    if (!hashKey) {
      const message = "records with hashed values cannot be searched without the hash key";
      throw new LedgerError("no_key", message, "Set SHIO_HASH_KEY.");
    }
    const classes = sealedAt(body, pointer)?.classes ?? [];
    return classes.some((name) => spellings(value).some((form) => hashedValue(crypto, hashKey, name, form) === hmac));
  });
}

/** An HMAC matches only the exact value, so the likely ones are tried. */
function spellings(value: string): Json[] {
  const text = value.trim();
  const bare = text.replace(/[\s-]/g, "");
  return [
    value,
    text,
    text.toLowerCase(),
    text.toUpperCase(),
    bare,
    ...(/^\d{1,15}$/.test(bare) ? [Number(bare)] : []),
  ];
}

/** The parts of a body that a program's data can reach. */
function dataOf({ inputs, reads, checks, rules, journal, outcome, error }: Body): Json {
  return [
    Object.values(inputs),
    reads.map(({ key, sources, prompt, raw, value, error }) => [key, sources, prompt, raw, value, error]),
    checks.map((check) => [check.key, check.arguments, check.detail]),
    rules.map(({ key, outcome }) => [key, outcome]),
    journal.map((item) => [item.arguments, item.result, item.error]),
    [outcome, error?.message ?? null],
  ];
}

function holds(value: Json, mentions: (text: string) => boolean): boolean {
  if (typeof value === "string" || typeof value === "number") return mentions(`${value}`);
  if (typeof value !== "object" || value === null || isSealed(value)) return false;
  if (Array.isArray(value)) return value.some((item) => holds(item, mentions));
  return Object.entries(value).some(([key, member]) => mentions(key) || holds(member, mentions));
}

function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

function quote(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
}
