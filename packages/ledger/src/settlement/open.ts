import { damaged, isDecisionEntry } from "../chain/entry.ts";
import { advance, type Decision, newDecision, type RecordedDecision } from "../chain/kinds.ts";
import { isRecorded } from "../chain/lookup.ts";
import { ChainCheck, type ChainOptions } from "../verify/chain.ts";
import type { Findings } from "../verify/findings.ts";
import { isWaiting } from "./rules.ts";

export interface OpenOptions extends ChainOptions {
  /** Decisions to give whatever their state. */
  also?: ReadonlySet<string> | undefined;
}

/**
 * The decisions that wait for a sign-off, an action or a resolution, oldest first, from one pass over the chain. It
 * throws `damaged` if the chain is broken or, given keys, is not theirs. Memory grows only with what it finds.
 */
export async function findOpenDecisions(options: OpenOptions): Promise<RecordedDecision[]> {
  const findings: Findings = { problems: [], notes: [] };
  const open = new Map<string, Decision>();
  await new ChainCheck(options, findings).run((lines) => {
    for (const { entry } of lines) {
      if (typeof entry === "string" || !isDecisionEntry(entry)) continue;
      const before = open.get(entry.decision) ?? (entry.prior === null ? newDecision(entry.decision) : undefined);
      if (!before) continue;
      const after = advance(before, entry);
      // An entry that breaks the rules changes nothing, and `verify` reports it.
      const next = typeof after === "string" ? { ...before, last: entry.position } : after;
      if (!next.stored || isOpen(next) || options.also?.has(next.id)) open.set(next.id, next);
      else open.delete(next.id);
    }
  });
  const [problem] = findings.problems;
  if (problem) throw damaged(`${problem.word} at entry ${problem.entry}: ${problem.message}`);
  return [...open.values()].filter(isRecorded);
}

/** Erasure cancels what has not begun, but somebody must still find out what became of a claim. */
function isOpen(decision: Decision): boolean {
  return isWaiting(decision) || decision.settlements.includes("unknown");
}
