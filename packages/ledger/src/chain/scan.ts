import type { Cryptography } from "../crypto/cryptography.ts";
import { parseRecord, type RecordFile } from "../record/file.ts";
import { hasHash } from "../record/layout.ts";
import type { StoreReader } from "../store/store.ts";
import { DecisionTable } from "../verify/table.ts";
import { type DecisionEntry, damaged, isDecisionEntry, parseEntry } from "./entry.ts";
import { advance, newDecision, type RecordedDecision } from "./kinds.ts";
import { isRecorded } from "./lookup.ts";

export interface Scanned {
  /** As it now stands. */
  decision: RecordedDecision;
  /** Its entries after the one that recorded it. */
  later: DecisionEntry[];
  record: RecordFile | "MISSING" | "TAMPERED";
}

/** A run that said it was about to take an action, and has no record. */
export interface Unfinished {
  id: string;
  time: string;
}

const AT_ONCE = 64;
const DECISION_ID = /"decision":"([0-9a-f]{32})"/;

/**
 * Streams every recorded decision with its record, oldest first and some at a time. It checks no signature.
 * The chain is read twice, so that all it must remember is where the later entries are.
 */
export async function* scanDecisions(
  store: StoreReader,
  crypto: Cryptography,
  onUnfinished?: (run: Unfinished) => void,
): AsyncIterable<Scanned[]> {
  const { amended, end, unfinished } = await survey(store);
  for (const [id, time] of unfinished) onUnfinished?.({ id, time });
  let index = 0;
  for await (const lines of store.entries()) {
    const entries = lines.slice(0, Math.max(0, end - index)).map(parseEntry);
    const recorded = entries.filter((entry) => entry.kind === "decision");
    index += lines.length;
    for (let at = 0; at < recorded.length; at += AT_ONCE) {
      const some = recorded.slice(at, at + AT_ONCE);
      const files = await store.read(some.map(({ file }) => file));
      const scanned: Scanned[] = [];
      for (const [place, entry] of some.entries()) {
        const indexes = amended.entriesOf(amended.rowOf(entry.decision)).filter((other) => other < end);
        const later = indexes.length === 0 ? [] : await entriesAt(store, indexes);
        const decision = addUp(entry, later);
        scanned.push({ decision, later, record: toRecord(crypto, files[place], decision) });
      }
      yield scanned;
    }
    if (index >= end) return;
  }
}

/** `end` leaves out an unsigned tail, which counts for nothing. */
async function survey(
  store: StoreReader,
): Promise<{ amended: DecisionTable; end: number; unfinished: Map<string, string> }> {
  const amended = new DecisionTable();
  const unfinished = new Map<string, string>();
  let [index, end] = [0, 0];
  for await (const lines of store.entries()) {
    for (const line of lines) {
      // Most lines record a decision, and need not be parsed twice. A quote within a string is escaped.
      const entry = line.includes('"kind":"decision"') ? undefined : parseEntry(line);
      const isLater = entry && isDecisionEntry(entry) && entry.kind !== "decision" && entry.kind !== "intent";
      if (isLater) amended.addEntry(entry.decision, index);
      if (entry?.kind === "intent") unfinished.set(entry.decision, entry.time);
      if (!entry && unfinished.size > 0) unfinished.delete(DECISION_ID.exec(line)?.[1] ?? "");
      index++;
      if (entry ? entry.signature !== undefined : line.includes('"signature"')) end = index;
    }
  }
  return { amended, end, unfinished };
}

async function entriesAt(store: StoreReader, indexes: number[]): Promise<DecisionEntry[]> {
  const lines = await Promise.all(indexes.map((index) => store.entryAt(index)));
  return lines.map(parseEntry).filter(isDecisionEntry);
}

function addUp(first: DecisionEntry, later: DecisionEntry[]): RecordedDecision {
  let decision = { ...newDecision(first.decision), last: first.prior };
  for (const entry of [first, ...later]) {
    const next = advance(decision, entry);
    if (typeof next === "string") throw damaged(`at entry ${entry.position}, decision ${decision.id} ${next}`);
    decision = next;
  }
  if (isRecorded(decision)) return decision;
  throw damaged(`decision ${decision.id} is not recorded`);
}

function toRecord(
  crypto: Cryptography,
  bytes: Uint8Array | null | undefined,
  { stored }: RecordedDecision,
): Scanned["record"] {
  if (!bytes) return "MISSING";
  return hasHash(crypto, bytes, stored.record) ? parseRecord(bytes) : "TAMPERED";
}
