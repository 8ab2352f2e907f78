// What migration and retention share. Each record is changed by one entry, and what is to be done is worked out from
// what is stored. So a sweep can be cut off at any point, and run again.

import {
  type Cryptography,
  type Kept,
  type Ledger,
  LedgerError,
  type RecordFile,
  type Resealing,
  resealDecision,
  resealRefusal,
  type Scanned,
  type Staff,
  type StoreReader,
  scanDecisions,
} from "@shio/ledger";
import type { InForce } from "../resolution/in-force.ts";
import type { PolicySet } from "../resolution/set.ts";
import { type Item, itemsOf } from "./items.ts";

export interface SweepOptions {
  /** With only a store, it is a preview and nothing is written. */
  target: { store: StoreReader; crypto: Cryptography } | { ledger: Ledger; staff: Staff };
  policies: PolicySet;
  /** In milliseconds. The rules of this moment apply. */
  now: number;
  /** Covers only this jurisdiction's records. */
  jurisdiction?: string | undefined;
}

/** What became of one record that had something to be done. It holds no personal data. */
export interface Swept {
  decision: string;
  file: string;
  status: "done" | "due" | "skipped";
  /** In words, by class. */
  changes: string[];
  /** Why it was skipped. */
  why?: string;
  /** Classes that its signed body holds in clear, where nothing can reach them. */
  inBody?: string[];
}

export interface Plan {
  changes: string[];
  /** Filled in by `apply`. */
  inBody?: string[];
  prepare?(ledger: Ledger): Promise<void>;
  apply(kept: Kept, staff: Staff): Resealing;
}

/** Undefined when there is nothing to do. */
export type Planner = (record: RecordFile, items: Item[], rules: InForce) => Plan | undefined;

export async function* sweep(options: SweepOptions, planner: Planner): AsyncIterable<Swept> {
  const { target, policies, jurisdiction } = options;
  const { store, crypto } = "ledger" in target ? target.ledger : target;
  if (jurisdiction !== undefined) policies.checkJurisdiction(jurisdiction);
  for await (const some of scanDecisions(store, crypto)) {
    const results = await Promise.allSettled(some.map((scanned) => sweepOne(scanned, options, planner)));
    // What was done is told even when the sweep then stops.
    for (const result of results) if (result.status === "fulfilled" && result.value) yield result.value;
    for (const result of results) if (result.status === "rejected") throw result.reason;
  }
}

async function sweepOne(scanned: Scanned, options: SweepOptions, planner: Planner): Promise<Swept | undefined> {
  const { decision, record } = scanned;
  const { target, policies, now } = options;
  const place = { decision: decision.id, file: decision.stored.file };
  if (typeof record === "string") return { ...place, status: "skipped", changes: [], why: `it is ${record}` };
  const { jurisdiction } = record.body;
  if ((options.jurisdiction ?? jurisdiction) !== jurisdiction) return undefined;
  const plan = planner(record, itemsOf(scanned, record), policies.resolve(now, jurisdiction));
  if (!plan) return undefined;
  const about = { ...place, changes: plan.changes };
  const refusal = resealRefusal(decision);
  if (refusal) return { ...about, status: "skipped", why: `it ${refusal}` };
  if (!("ledger" in target)) return { ...about, status: "due" };
  try {
    await plan.prepare?.(target.ledger);
    await resealDecision(target.ledger, decision, (kept) => plan.apply(kept, target.staff));
    return { ...about, status: "done", ...(plan.inBody?.length ? { inBody: plan.inBody } : {}) };
  } catch (error) {
    if (!(error instanceof LedgerError && ["tampered", "conflict"].includes(error.code))) throw error;
    return { ...about, status: "skipped", why: error.message };
  }
}

export function remove(kept: Kept, pointer: string): void {
  for (const part of [kept.clear, kept.hashed, kept.vault]) delete part[pointer];
}
