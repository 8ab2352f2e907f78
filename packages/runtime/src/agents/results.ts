import { repr, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import type { Claim } from "./claim.ts";

/** What is known of one name. Positions count results within the agent's call. */
export class Tally {
  last = -1;
  lastUnpassed = -1;
  lastLackingAnswer = -1;
  lastSayingNothing = -1;
  ran = false;
  skipped = false;
  failed = false;
}

/** The results of one agent call's checks. Every question about them takes constant time, so loops stay linear. */
export class Results {
  readonly claims: Claim[] = [];
  private readonly failures: Claim[] = [];
  private readonly tallies: (Tally | undefined)[] = [];
  private failuresByKey: Map<string, Claim[]> | undefined;
  private indexed = 0;
  private lastUndeterminedLoop = -1;
  private hasUndetermined = false;

  constructor(readonly places: ReadonlyMap<string, number>) {}

  get count(): number {
    return this.claims.length;
  }

  add(claim: Claim): void {
    const position = this.claims.push(claim) - 1;
    const { failed } = claim;
    if (failed) this.failures.push(claim);
    this.hasUndetermined ||= claim.undetermined;
    if (claim.site.kind === "for") {
      if (claim.undetermined) this.lastUndeterminedLoop = position;
      // A loop that could not run fails its checks with it: "none of them failed" must not open the way to an action.
      for (const name of claim.site.holds ?? []) {
        const tally = this.tally(name);
        tally.failed = true;
        tally.lastUnpassed = position;
        if (claim.undetermined) tally.lastLackingAnswer = tally.lastSayingNothing = position;
      }
      return;
    }
    const tally = this.tally(claim.site.name);
    tally.last = position;
    if (!claim.passed) tally.lastUnpassed = position;
    if (claim.lacksAnswer) tally.lastLackingAnswer = position;
    if (claim.saysNothing) tally.lastSayingNothing = position;
    tally.ran ||= !claim.skipped;
    tally.skipped ||= claim.skipped;
    tally.failed ||= failed;
  }

  private tally(name: string): Tally {
    const place = this.places.get(name) ?? this.places.size;
    const tally = this.tallies[place] ?? new Tally();
    this.tallies[place] = tally;
    return tally;
  }

  /** Whether the check has run since there were `count` results, and has passed every time. */
  passedSince(name: string, count: number): boolean {
    const { last, lastUnpassed } = this.consult(name, count);
    return last >= count && lastUnpassed < count;
  }

  hasRun(name: string): boolean {
    return this.tally(name).ran;
  }

  /** A check that never ran, when a loop could not, may have been in that loop. */
  consult(name: string, since = 0): Tally {
    const tally = this.tally(name);
    const saysNothing = (tally.last < since ? this.lastUndeterminedLoop : tally.lastSayingNothing) >= since;
    if (saysNothing || tally.lastLackingAnswer >= since) currentStrand().claim?.consult(`'${name}'`, saysNothing);
    return tally;
  }

  consultFailures(): readonly Claim[] {
    if (this.hasUndetermined) currentStrand().claim?.consult("an earlier result", true);
    return this.failures;
  }

  /** Whether the check's latest result is false for want of an answer. */
  wasFalseWithoutAnswer(name: string): boolean {
    const { last, lastUnpassed, lastLackingAnswer } = this.tally(name);
    return last < 0 ? this.lastUndeterminedLoop >= 0 : lastUnpassed === last && lastLackingAnswer === last;
  }

  failuresWith(key: Value): readonly Claim[] {
    this.failuresByKey ??= new Map();
    for (const claim of this.failures.slice(this.indexed)) {
      const label = repr(claim.key);
      const group = this.failuresByKey.get(label) ?? [];
      group.push(claim);
      this.failuresByKey.set(label, group);
    }
    this.indexed = this.failures.length;
    return this.failuresByKey.get(repr(key)) ?? [];
  }
}
