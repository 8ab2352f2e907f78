// Pass rates and served weights, for each program apart. A record names its program by a file, a folder as seen from
// where it ran, and a hash. So a program is one file name in one folder, through all its edits, together with any other
// folder in which one of those versions ran.

import type { Body } from "@shio/ledger";
import { entryOf } from "./maps.ts";

export interface Rate {
  passed: number;
  ran: number;
}

/** What was served in the period, and before it. */
export interface Weights {
  during: Set<string>;
  before: Set<string>;
}

/** The week of all records from before the period. */
export const BASELINE = "";

class Program {
  /** By check, then by week. */
  readonly checks = new Map<string, Map<string, Rate>>();
  /** By model. */
  readonly weights = new Map<string, Weights>();
  /** Set once it has turned out to be another. */
  sameAs: Program | undefined;

  constructor(readonly path: string) {}

  get root(): Program {
    return this.sameAs?.root ?? this;
  }

  rateOf(check: string, week: string): Rate {
    const weeks = entryOf(this.checks, check, () => new Map<string, Rate>());
    return entryOf(weeks, week, () => ({ passed: 0, ran: 0 }));
  }

  weightsOf(model: string): Weights {
    return entryOf(this.weights, model, () => ({ during: new Set<string>(), before: new Set<string>() }));
  }

  absorb(other: Program): void {
    other.sameAs = this;
    for (const [check, weeks] of other.checks) {
      for (const [week, rate] of weeks) addTo(this.rateOf(check, week), rate);
    }
    for (const [model, { during, before }] of other.weights) {
      for (const served of during) this.weightsOf(model).during.add(served);
      for (const served of before) this.weightsOf(model).before.add(served);
    }
  }
}

export class Quality {
  private readonly byPath = new Map<string, Program>();
  private readonly byVersion = new Map<string, Program>();

  /** A skipped check was not made, and one that failed for want of an answer is the model's outage, counted as such. */
  add({ program: stamp, checks, reads }: Body, week: string): void {
    const program = this.programOf(stamp);
    for (const { kind, agent, name, passed, skipped, undetermined } of checks) {
      if (kind !== "check" || skipped || undetermined) continue;
      const rate = program.rateOf(`${nameIn(agent)}.${name}`, week);
      rate.ran++;
      rate.passed += Number(passed);
    }
    for (const { model } of reads) {
      if (model.served !== null)
        program.weightsOf(model.name)[week === BASELINE ? "before" : "during"].add(model.served);
    }
  }

  /** By check, then by week. */
  checks(): Map<string, ReadonlyMap<string, Rate>> {
    return this.named(({ checks }) => checks);
  }

  weights(): Map<string, Weights> {
    return this.named(({ weights }) => weights);
  }

  private programOf({ folder = ".", file, sha256 }: Body["program"]): Program {
    const path = folder === "." ? file : `${folder}/${file}`;
    const here = entryOf(this.byPath, path, () => new Program(path)).root;
    const first = entryOf(this.byVersion, `${file} ${sha256}`, () => here).root;
    if (first !== here) first.absorb(here);
    return first;
  }

  /** A name that several programs use is followed by each one's path. */
  private named<Item>(itemsOf: (program: Program) => ReadonlyMap<string, Item>): Map<string, Item> {
    const users = new Map<string, [path: string, item: Item][]>();
    for (const program of this.byPath.values()) {
      if (program.sameAs) continue;
      for (const [name, item] of itemsOf(program)) entryOf(users, name, () => []).push([program.path, item]);
    }
    const entries = [...users].flatMap(([name, uses]) =>
      uses.map(([path, item]) => [uses.length > 1 ? `${name} (${path})` : name, item] as const),
    );
    return new Map(entries);
  }
}

export function addTo(total: Rate, { passed, ran }: Rate): Rate {
  total.passed += passed;
  total.ran += ran;
  return total;
}

/** `reconcile`, for the path `close/reconcile#2`. */
function nameIn(path: string): string {
  return path.includes("/") ? path.replace(/^.*\/|#\d+$/g, "") : path;
}
