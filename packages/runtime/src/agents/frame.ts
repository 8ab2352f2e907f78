import { ambient, Exception, encode, type Steps, type Value, waitFor } from "@shio/values";
import type { Halt, Signal } from "../execution/signals.ts";
import { nextEpoch, type Strand } from "../execution/strand.ts";
import type { SignoffRule } from "../oversight/signoff.ts";
import { type ReadSite, startRead } from "../reads/read.ts";
import type { Reading } from "../reads/reading.ts";
import { errorAttributes, type Spans } from "../records/spans.ts";
import { Checks } from "./checks.ts";
import { Claim, type ClaimSite } from "./claim.ts";
import { toData } from "./data.ts";
import { Results } from "./results.ts";
import { veiled } from "./veil.ts";

interface RunningRule {
  name: string;
  key: Value;
  /** The depth of its span, in a run that is traced. */
  span: number;
}

/** One call of an agent. Its compiled body calls these methods. */
export class Frame {
  readonly results: Results;
  readonly signoffs: SignoffRule[] = [];
  private readonly path: string;
  private readonly spans: Spans | null;
  /** The agents that it has called and that met an outage. */
  private unanswered: Set<string> | undefined;
  private asked: Promise<void>[] = [];

  constructor(
    private readonly strand: Strand,
    places: ReadonlyMap<string, number>,
    private readonly caller: Frame | null,
  ) {
    this.results = new Results(places);
    this.path = strand.agent;
    this.spans = strand.run?.spans ?? null;
  }

  get checks(): Checks {
    return new Checks(this.results);
  }

  noteOutageIn(agent: string): void {
    this.unanswered ??= new Set();
    this.unanswered.add(agent);
  }

  /** A caller may have handed this agent the other's outcome. */
  private knowsOfOutageIn(agent: string): boolean {
    if (this.unanswered && (agent === "*" || this.unanswered.has(agent))) return true;
    return this.caller?.knowsOfOutageIn(agent) ?? false;
  }

  /** There is one while a blank steers this agent. */
  refusalToReturn(): Halt | undefined {
    return this.results.blanks?.refusal(this.path);
  }

  /** The agents that called this one count too. */
  refusalToAct(): Halt | undefined {
    return this.refusalToReturn() ?? this.caller?.refusalToAct();
  }

  read(site: ReadSite, key: Value, sources: Value[], model: Value, seen: Value[], ask: string): Reading {
    const { reading, answered } = startRead(this.strand, site, { key, sources, model, seen, ask });
    this.asked.push(answered);
    return reading;
  }

  /** Waits for every read that has been asked. A read rejects only when the run is cancelled. */
  *gather(): Steps<void> {
    const settled = yield* waitFor(Promise.allSettled(this.asked.splice(0)));
    this.strand.checkAlive();
    for (const result of settled) if (result.status === "rejected") throw result.reason;
  }

  beginClaim(site: ClaimSite, runs: boolean): Claim {
    const claim = new Claim(site, !runs, ambient.floor);
    if (!runs) {
      claim.lacksAnswer = claim.restsOnNothing = site.after.some((name) => this.results.wasFalseWithoutAnswer(name));
      claim.restsOnBlank = site.after.some((name) => this.results.wasBlank(name));
    } else if (this.strand.outages > 0) {
      claim.lacksAnswer = site.advisers?.some((agent) => this.knowsOfOutageIn(agent)) ?? false;
    }
    if (this.spans) claim.span = this.spans.beginClaim(claim);
    this.strand.claim = claim;
    ambient.floor = nextEpoch();
    return claim;
  }

  endClaim(claim: Claim, roots: readonly (Value | undefined)[]): void {
    const { strand } = this;
    strand.claim = null;
    ambient.floor = claim.outerFloor;
    this.spans?.endClaim(claim.span, claim);
    if (claim.site.kind === "for" && claim.passed) return;
    this.results.add(claim);
    const log = strand.run?.log;
    if (!log) return;
    log.checks.push(strand.counted(claim.toItem(strand.agent, roots)));
    const { code, text } = claim.site;
    if (code !== null && claim.failed && !claim.undetermined && !log.reasons.has(code)) log.reasons.set(code, text);
  }

  beginRule(name: string): RunningRule {
    this.strand.inRule = true;
    return { name, key: null, span: this.spans?.beginRule(name) ?? 0 };
  }

  endRule({ name, key, span }: RunningRule, returned: Value): Value {
    const { strand } = this;
    const outcome = toData(returned, "a rule");
    strand.run?.log?.rules.push({
      agent: strand.agent,
      name,
      key: encode(key, false),
      outcome: strand.counted(encode(outcome, false)),
    });
    strand.inRule = false;
    this.spans?.end(span);
    return outcome;
  }

  abandonRule({ name, span }: RunningRule, thrown: Exception | Signal): Exception | Signal {
    this.strand.inRule = false;
    this.spans?.end(span, errorAttributes(thrown));
    return thrown instanceof Exception ? veiled(thrown, name) : thrown;
  }
}
