import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { canonicalJson, type JsonObject, toObject } from "../json.ts";
import type { Key } from "../keys/keys.ts";
import { advance, DECISION_KINDS, type Decision, newDecision, type Statement } from "./kinds.ts";
import {
  type Fitting,
  isCount,
  isHash,
  isHex,
  isText,
  matches,
  misfit,
  orAbsent,
  orNull,
  type Shape,
} from "./shape.ts";

export const FORMAT = 1;

/** At most this many entries share a signature. */
export const BATCH_LIMIT = 1024;

const isSignature = matches(/^(?:[0-9a-f]{64}){1,2}$/);
const LINK = { position: isCount, previous: orNull(isHash), time: isText, key: isHex(16) };
const OPTIONAL = { hash_key: orAbsent(isHex(16)), signature: orAbsent(isSignature) };
const ABOUT = { decision: isHex(32), prior: orNull(isCount) };
const START = { format: isCount, ledger: isHex(32), public_key: orNull(isHash) };
const ROTATION = { public_key: isHash, endorsement: isSignature, by: isText, reason: isText };

const SHAPES = new Map<unknown, Shape>([
  ["start", { ...LINK, ...OPTIONAL, ...START }],
  ["rotation", { ...LINK, ...OPTIONAL, ...ROTATION }],
  ...Object.entries(DECISION_KINDS).map(
    ([kind, { fields }]) => [kind, { ...LINK, ...OPTIONAL, ...ABOUT, ...fields }] as const,
  ),
]);

/** What every entry has. */
export type Link = Fitting<typeof LINK> & Partial<Fitting<typeof OPTIONAL>>;
export type StartEntry = Link & { kind: "start" } & Fitting<typeof START>;
export type RotationEntry = Link & { kind: "rotation" } & Fitting<typeof ROTATION>;
export type DecisionEntry = Link & Fitting<typeof ABOUT> & Statement;
export type Entry = StartEntry | RotationEntry | DecisionEntry;

/** The entry on a line, or what is wrong with the line. */
export function toEntry(line: string): Entry | string {
  const object = toObject(line);
  if (!object) return "is not a JSON object";
  const shape = SHAPES.get(object.kind);
  if (!shape && "seq" in object && "prev" in object) return "is in the format of shio-lang, which only shio-lang reads";
  if (!shape) return "is of a kind that this version of Shio does not know";
  const field = misfit(shape, object);
  // The shapes are what the entry types are derived from.
  return field ? `has no valid ${field}` : (object as Entry);
}

export function parseEntry(line: string): Entry {
  const entry = toEntry(line);
  if (typeof entry === "string") throw damaged(`an entry of the ledger ${entry}`);
  return entry;
}

export function isDecisionEntry(entry: Entry): entry is DecisionEntry {
  return entry.kind !== "start" && entry.kind !== "rotation";
}

export function toLine(entry: Link): string {
  // Absent fields are `undefined`, which `canonicalJson` leaves out.
  return canonicalJson(entry as JsonObject);
}

/** The RFC 6962 leaf hash of an entry's canonical text. */
export function entryHash(crypto: Cryptography, line: string): string {
  return crypto.sha256(`\0${line}`);
}

/** What the entry's key signs. No checkpoint can hold the NUL, so one can never pass for the other. */
export function signedMessage(crypto: Cryptography, entry: Link): string {
  return `shio-entry-v1\0${crypto.sha256(toLine({ ...entry, signature: undefined }))}`;
}

/** What the outgoing key signs in a rotation. */
export function endorsedMessage(crypto: Cryptography, entry: Omit<RotationEntry, "endorsement">): string {
  const bare = { ...entry, signature: undefined, endorsement: undefined };
  return `shio-rotation-v1\0${crypto.sha256(toLine(bare))}`;
}

export function isSignedBy(crypto: Cryptography, entry: Entry, key: Key): boolean {
  if (entry.signature === undefined || entry.key !== key.id) return false;
  return key.verify(signedMessage(crypto, entry), entry.signature);
}

/** Adds up the entries of one decision. */
export function parseDecision(id: string, lines: string[]): Decision {
  let decision = newDecision(id);
  for (const entry of lines.map(parseEntry)) {
    const next = isDecisionEntry(entry) ? advance(decision, entry) : "has an entry that is not about it";
    if (typeof next === "string") throw damaged(`at entry ${entry.position}, decision ${id} ${next}`);
    decision = next;
  }
  return decision;
}

export function damaged(message: string): LedgerError {
  return new LedgerError("damaged", message, "Run shio verify to see what is wrong, and restore from a backup.");
}
