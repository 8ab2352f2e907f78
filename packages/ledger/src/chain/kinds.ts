import { RECORD_NAME } from "../record/names.ts";
import { type Fitting, isHash, isText, listOf, matches, orAbsent, orNull, type Shape } from "./shape.ts";

/** What a decision's entries add up to. */
export interface Decision {
  id: string;
  /** The position of its latest entry. */
  last: number | null;
  /** The actions that it said it was about to take. */
  intents: string[];
  /** Null until it is recorded. */
  stored: StoredFiles | null;
  erased: boolean;
  /** The reasons of the legal holds that are on it. */
  holds: string[];
}

/** A decision's file, the hash of its body, and the hashes that its two files now have. */
export type StoredFiles = { file: string; body: string; record: string; vault: string | null };

export type RecordedDecision = Decision & { stored: StoredFiles };

interface Kind<S extends Shape> {
  fields: S;
  /** Gives what the entry changes, or why it is not allowed. The writer and the verifier both go by this. */
  apply(decision: Decision, entry: NoInfer<Fitting<S>>): Partial<Decision> | string;
}

const isTyped = matches(/\S/);
const isRecordName = matches(RECORD_NAME);
const isHashList = orAbsent(listOf(isHash));
const isTextList = listOf(isText);
const isVaultHash = orNull(isHash);
const STAFF = { by: isTyped, reason: isTyped };

/** The kinds of entry that are about one decision. To add one, add it here, to the entry schema and to the spec. */
export const DECISION_KINDS = {
  intent: kind({
    fields: { agent: isText, action: isText },
    apply: ({ stored, intents }, { action }) => (stored ? "is already recorded" : { intents: [...intents, action] }),
  }),

  decision: kind({
    fields: { file: isRecordName, body: isHash, record: isHash, vault: isVaultHash, sources: isHashList },
    apply({ id, stored }, { file, body, record, vault }) {
      if (stored) return "is already recorded";
      return file.endsWith(`${id}.json`) ? { stored: { file, body, record, vault } } : "names another decision's file";
    },
  }),

  erasure: kind({
    fields: { ...STAFF, items: isTextList, record: isHash },
    apply({ stored, erased, holds }, { record }) {
      if (!stored) return "is not recorded";
      if (erased) return "is already erased";
      if (holds.length > 0) return `is on legal hold (${holds.join("; ")})`;
      return { erased: true, stored: { ...stored, record, vault: null } };
    },
  }),

  hold: kind({
    fields: STAFF,
    apply({ stored, holds }, { reason }) {
      if (!stored) return "is not recorded";
      return holds.includes(reason) ? "is already on hold for that reason" : { holds: [...holds, reason] };
    },
  }),

  release: kind({
    fields: { ...STAFF, hold: isTyped },
    apply: ({ holds }, { hold }) =>
      holds.includes(hold) ? { holds: holds.filter((other) => other !== hold) } : "is under no such hold",
  }),
};

type Kinds = typeof DECISION_KINDS;

/** The part of an entry that its kind defines. */
export type Statement = { [K in keyof Kinds]: { kind: K } & Fitting<Kinds[K]["fields"]> }[keyof Kinds];

export function newDecision(id: string): Decision {
  return { id, last: null, intents: [], stored: null, erased: false, holds: [] };
}

/** The decision after one more entry, or why that entry is not allowed, worded to follow "the decision". */
export function advance(
  decision: Decision,
  entry: Statement & { position: number; prior: number | null },
): Decision | string {
  if (entry.prior !== decision.last) return "has another previous entry than the one that this entry names";
  // Sound because the rules are chosen by the entry's own kind.
  const rules = DECISION_KINDS[entry.kind] as Kind<Shape>;
  const change = rules.apply(decision, entry);
  return typeof change === "string" ? change : { ...decision, ...change, last: entry.position };
}

/** What an auditor should know of a decision whose entries are in order. */
export function remarks({ stored, intents, holds }: Decision): { word: "UNFINISHED" | "ON HOLD"; message: string }[] {
  if (!stored)
    return [{ word: "UNFINISHED", message: `it was about to call ${intents.join(", ")}, and has no record` }];
  return holds.map((reason) => ({ word: "ON HOLD", message: reason }));
}

function kind<S extends Shape>(definition: Kind<S>): Kind<S> {
  return definition;
}
