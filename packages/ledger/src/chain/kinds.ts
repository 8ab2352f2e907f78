import { RECORD_NAME } from "../record/names.ts";
import { isWaiting, MOST_SETTLEMENTS, SETTLEMENT_KINDS, type SettlementState } from "../settlement/rules.ts";
import { SIGNOFF_KIND, type Signoff } from "../signoff/rules.ts";
import {
  type Fitting,
  fitting,
  isCount,
  isHash,
  isText,
  isTyped,
  listOf,
  matches,
  orAbsent,
  orNull,
  type Shape,
} from "./shape.ts";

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
  /** The roles that must sign it, and those who have. */
  roles: string[];
  signoffs: Signoff[];
  /** One for each action that its outcome calls for. */
  settlements: SettlementState[];
  /** The positions of the claims that have no receipt. */
  claims: number[];
}

/** A decision's file, the hash of its body, and the hashes that its two files now have. */
export type StoredFiles = { file: string; body: string; record: string; vault: string | null };

export type RecordedDecision = Decision & { stored: StoredFiles };

interface Kind<S extends Shape> {
  fields: S;
  /** Gives what the entry changes, or why it is not allowed. The writer and the verifier both go by this. */
  apply(
    decision: Decision,
    entry: NoInfer<Fitting<S>> & { position: number; time: string },
  ): Partial<Decision> | string;
}

const isRecordName = matches(RECORD_NAME);
const isHashList = orAbsent(listOf(isHash));
const isTextList = listOf(isText);
const isVaultHash = orNull(isHash);
const OVERSIGHT = { roles: orAbsent(listOf(isTyped)), settlements: orAbsent(isCount) };
const STAFF = { by: isTyped, reason: isTyped };
const RESEALING = { ...STAFF, policies: isTextList, record: isHash, vault: isVaultHash };
const isMoveList = listOf(
  fitting({
    pointer: isText,
    from: matches(/^(clear|vault|hashed)$/),
    to: matches(/^(vault|hashed|drop)$/),
  }),
);

/** The kinds of entry that are about one decision. To add one, add it here, to the entry schema and to the spec. */
export const DECISION_KINDS = {
  intent: kind({
    fields: { agent: isText, action: isText },
    apply: ({ stored, intents }, { action }) => (stored ? "is already recorded" : { intents: [...intents, action] }),
  }),

  decision: kind({
    fields: { file: isRecordName, body: isHash, record: isHash, vault: isVaultHash, sources: isHashList, ...OVERSIGHT },
    apply({ id, stored }, { file, body, record, vault, roles, settlements }) {
      if (stored) return "is already recorded";
      if (!file.endsWith(`${id}.json`)) return "names another decision's file";
      if (!roles && !settlements) return { stored: { file, body, record, vault } };
      if ((settlements ?? 0) > MOST_SETTLEMENTS) return `has more than ${MOST_SETTLEMENTS} settlements`;
      return {
        stored: { file, body, record, vault },
        roles: roles ?? [],
        settlements: Array(settlements ?? 0).fill("ready"),
      };
    },
  }),

  signoff: kind(SIGNOFF_KIND),
  claim: kind(SETTLEMENT_KINDS.claim),
  receipt: kind(SETTLEMENT_KINDS.receipt),
  resolution: kind(SETTLEMENT_KINDS.resolution),

  erasure: kind({
    fields: { ...STAFF, items: isTextList, record: isHash },
    apply({ stored, erased, holds }, { record }) {
      if (!stored) return "is not recorded";
      if (erased) return "is already erased";
      if (holds.length > 0) return `is on legal hold (${holds.join("; ")})`;
      return { erased: true, stored: { ...stored, record, vault: null } };
    },
  }),

  migration: kind({ fields: { ...RESEALING, items: isMoveList }, apply: reseal }),

  retention: kind({ fields: { ...RESEALING, items: isTextList }, apply: reseal }),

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
  return {
    id,
    last: null,
    intents: [],
    stored: null,
    erased: false,
    holds: [],
    roles: [],
    signoffs: [],
    settlements: [],
    claims: [],
  };
}

/** The decision after one more entry, or why that entry is not allowed, worded to follow "the decision". */
export function advance(
  decision: Decision,
  entry: Statement & { position: number; time: string; prior: number | null },
): Decision | string {
  if (entry.prior !== decision.last) return "has another previous entry than the one that this entry names";
  // Sound because the rules are chosen by the entry's own kind.
  const rules = DECISION_KINDS[entry.kind] as Kind<Shape>;
  const change = rules.apply(decision, entry);
  return typeof change === "string" ? change : { ...decision, ...change, last: entry.position };
}

/** The pointers for which a migration or a retention entry left neither an opening nor an HMAC. */
export function deletedBy(entry: Statement): string[] {
  if (entry.kind === "retention") return entry.items;
  return entry.kind === "migration" ? entry.items.flatMap(({ pointer, to }) => (to === "drop" ? pointer : [])) : [];
}

/** When what is stored beside a body may be moved or deleted, short of erasure. */
function reseal(
  decision: Decision,
  { record, vault }: Pick<StoredFiles, "record" | "vault">,
): Partial<Decision> | string {
  const { stored, erased, holds } = decision;
  if (!stored) return "is not recorded";
  if (erased) return "is already erased";
  if (holds.length > 0) return `is on legal hold (${holds.join("; ")})`;
  if (isWaiting(decision)) return "still waits for a sign-off or its settlement";
  return { stored: { ...stored, record, vault } };
}

function kind<S extends Shape>(definition: Kind<S>): Kind<S> {
  return definition;
}
