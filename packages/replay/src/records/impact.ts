import { type Json, outcomeName } from "@shio/ledger";
import type { Replay } from "./replayer.ts";

/** What a change does to many decisions. It holds counts only, so its size does not grow with theirs. */
export class Impact {
  records = 0;
  readonly verdicts = new Tally();
  outcomesChanged = 0;
  /** Such as `SANCTION → COUNTER-OFFER`. */
  readonly transitions = new Tally();
  /** Such as `sanction.within_cap: passed → failed`, counted once for each decision. */
  readonly checks = new Tally();
  nowNeedSignoff = 0;
  noLongerNeedSignoff = 0;

  add(replay: Replay | { verdict: "NOT IN THE LEDGER" }): void {
    this.records++;
    this.verdicts.add(replay.verdict);
    if (replay.verdict !== "DIFFERS") return;
    const checks = replay.differences.filter(({ what }) => what === "check");
    const lines = checks.map(({ name, before, after }) => `${name}: ${before ?? "not run"} → ${after ?? "not run"}`);
    for (const line of new Set(lines)) this.checks.add(line);
    for (const { what, before, after } of replay.differences) {
      if (what === "sign-off" && isEmpty(before)) this.nowNeedSignoff++;
      if (what === "sign-off" && isEmpty(after)) this.noLongerNeedSignoff++;
      if (what !== "outcome") continue;
      this.outcomesChanged++;
      this.transitions.add(`${outcomeName(before)} → ${outcomeName(after)}`);
    }
  }
}

class Tally {
  private readonly counts = new Map<string, number>();

  add(name: string): void {
    this.counts.set(name, this.of(name) + 1);
  }

  of(name: string): number {
    return this.counts.get(name) ?? 0;
  }

  /** The commonest first. */
  toJSON(): Record<string, number> {
    return Object.fromEntries([...this.counts].sort(([, a], [, b]) => b - a));
  }
}

function isEmpty(roles: Json): boolean {
  return Array.isArray(roles) && roles.length === 0;
}
