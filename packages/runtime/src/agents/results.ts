import { repr, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import { Blanks } from "./blanks.ts";
import type { Claim } from "./claim.ts";

/** What is known of one name. Positions count results within the agent's call. */
class Tally {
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
  /** Undefined until there is one. */
  blanks: Blanks | undefined;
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
    if (claim.failed) this.failures.push(claim);
    this.hasUndetermined ||= claim.undetermined;
    if (claim.site.kind === "for") this.addFailedLoop(claim, position);
    else this.addResult(claim, position);
  }

  /** A loop that could not run fails its checks with it: "none of them failed" must not open the way to an action. */
  private addFailedLoop({ site, undetermined }: Claim, position: number): void {
    if (undetermined) this.lastUndeterminedLoop = position;
    for (const name of site.holds ?? []) {
      const tally = this.tally(name);
      tally.failed = true;
      tally.lastUnpassed = position;
      if (undetermined) tally.lastLackingAnswer = tally.lastSayingNothing = position;
    }
    for (const name of site.whens ?? []) this.addBlank(name, position, true);
  }

  private addBlank(name: string, position: number, isWhen: boolean): void {
    this.blanks ??= new Blanks();
    this.blanks.add(name, { position, failures: this.failures.length, isWhen });
  }

  private addResult(claim: Claim, position: number): void {
    const { name, kind } = claim.site;
    if (claim.isBlank) this.addBlank(name, position, kind === "when");
    const tally = this.tally(name);
    tally.last = position;
    if (!claim.passed) tally.lastUnpassed = position;
    if (claim.lacksAnswer) tally.lastLackingAnswer = position;
    if (claim.saysNothing) tally.lastSayingNothing = position;
    tally.ran ||= !claim.skipped;
    tally.skipped ||= claim.skipped;
    tally.failed ||= claim.failed;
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

  /** The same, for a program that will go by the answer. */
  valueSince(name: string, count: number): boolean {
    const passed = this.passedSince(name, count);
    if (this.blanks?.since(name, count)?.isWhen) this.goByBlank(name);
    return passed;
  }

  /** Whether any result of the check failed, or any with this key. */
  hasFailed(name: string, key: Value): boolean {
    const failed =
      key === null || !this.tally(name).ran
        ? this.consult(name).failed
        : this.failuresWith(key).some(({ site }) => site.name === name);
    if (failed) this.blanks?.heed(name);
    else if (key === null && this.blanks?.since(name, 0)) this.goByBlank(name);
    return failed;
  }

  /** Tells the program what has failed, so that it is no longer misled by a blank. */
  heedFailures(key: Value): readonly Claim[] {
    const failures = this.failuresOf(key);
    if (key === null) this.blanks?.heedAll(failures.length);
    else if (this.blanks) for (const { site } of failures) this.blanks.heed(site.name);
    return failures;
  }

  failuresOf(key: Value): readonly Claim[] {
    if (key !== null) return this.failuresWith(key);
    if (this.hasUndetermined) currentStrand().claim?.consult("an earlier result", true);
    return this.failures;
  }

  /** Whether the latest result of the check is blank. */
  wasBlank(name: string): boolean {
    return this.blanks?.since(name, this.tally(name).last) !== undefined;
  }

  private goByBlank(name: string): void {
    const { claim } = currentStrand();
    if (claim) claim.consultBlank(name);
    else this.blanks?.steerBy(name);
  }

  /** A check that never ran, when a loop could not, may have been in that loop. */
  consult(name: string, since = 0): Tally {
    const tally = this.tally(name);
    const saysNothing = (tally.last < since ? this.lastUndeterminedLoop : tally.lastSayingNothing) >= since;
    if (saysNothing || tally.lastLackingAnswer >= since) currentStrand().claim?.consult(`'${name}'`, saysNothing);
    return tally;
  }

  /** Whether the check's latest result is false for want of an answer. */
  wasFalseWithoutAnswer(name: string): boolean {
    const { last, lastUnpassed, lastLackingAnswer } = this.tally(name);
    return last < 0 ? this.lastUndeterminedLoop >= 0 : lastUnpassed === last && lastLackingAnswer === last;
  }

  private failuresWith(key: Value): readonly Claim[] {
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
