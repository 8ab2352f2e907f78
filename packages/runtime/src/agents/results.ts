import { repr, type Value } from "@shio/values";
import type { Claim } from "./claim.ts";

/** What is known of one name. Positions count results within the agent's call. */
export class Tally {
  last = -1;
  lastUnpassed = -1;
  ran = false;
  skipped = false;
  failed = false;
}

/** The results of one agent call's checks. Every question about them takes constant time, so loops stay linear. */
export class Results {
  readonly claims: Claim[] = [];
  readonly failures: Claim[] = [];
  private readonly tallies: (Tally | undefined)[] = [];
  private failuresByKey: Map<string, Claim[]> | undefined;
  private indexed = 0;

  constructor(readonly places: ReadonlyMap<string, number>) {}

  get count(): number {
    return this.claims.length;
  }

  add(claim: Claim): void {
    const position = this.claims.push(claim) - 1;
    const { failed } = claim;
    if (failed) this.failures.push(claim);
    if (claim.site.kind === "for") return;
    const tally = this.tally(claim.site.name);
    tally.last = position;
    if (!claim.passed) tally.lastUnpassed = position;
    tally.ran ||= !claim.skipped;
    tally.skipped ||= claim.skipped;
    tally.failed ||= failed;
  }

  tally(name: string): Tally {
    const place = this.places.get(name) ?? this.places.size;
    const tally = this.tallies[place] ?? new Tally();
    this.tallies[place] = tally;
    return tally;
  }

  /** Whether the check has run since there were `count` results, and has passed every time. */
  passedSince(name: string, count: number): boolean {
    const { last, lastUnpassed } = this.tally(name);
    return last >= count && lastUnpassed < count;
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
