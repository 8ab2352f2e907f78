import type { Handling, Json, VersionStamp } from "@shio/ledger";
import { suggest } from "@shio/parser";
import { PolicyError } from "../error.ts";
import { daysIn, type Period } from "../versions/dates.ts";
import type { ApproversVersion, PolicyVersion, TableVersion, Version } from "../versions/version.ts";
import { isStricter } from "./handling.ts";

/** All that a run asks of the policies. Replay answers it from a record. */
export interface Policies {
  /** Throws a `PolicyError` when no decision may be made in this jurisdiction. */
  inForce(time: number, jurisdiction: string | null): Rules;
}

export interface Rules {
  /** The data-handling versions. */
  readonly stamps: readonly VersionStamp[];
  readonly approvers: readonly ApproversVersion[];
  handlingOf(dataClass: string): Handling;
  /** Throws a `PolicyError` when no version of it is in force. */
  table(name: string): Table;
}

export interface Table {
  stamp: VersionStamp;
  /** In the lossless encoding of records. */
  values: ReadonlyMap<string, Json>;
}

/** What the versions in force come to for one class. */
export interface Ruling {
  handling: Handling;
  /** The version that sets the handling; null when none covers the class. */
  by: VersionStamp | null;
  /** Whether some version names the class, and does not just cover it with `*`. */
  isExplicit: boolean;
  retain: { period: Period; by: VersionStamp } | null;
}

/** The winning version of each name, at one time and in one jurisdiction. */
export class InForce implements Rules {
  readonly policies: readonly PolicyVersion[];
  readonly tables: readonly TableVersion[];
  readonly approvers: readonly ApproversVersion[];
  readonly stamps: readonly VersionStamp[];
  /** Of any class. */
  readonly shortestPeriod: Period | undefined;
  private readonly rulings = new Map<string, Ruling>();

  constructor(
    readonly versions: readonly Version[],
    private readonly all: readonly Version[],
  ) {
    this.policies = versions.filter((version) => version.kind === "policy");
    this.tables = versions.filter((version) => version.kind === "table");
    this.approvers = versions.filter((version) => version.kind === "approvers");
    this.stamps = this.policies.map(({ stamp }) => stamp);
    const periods = this.policies.flatMap(({ rules }) => [...rules.values()].flatMap(({ retain }) => retain ?? []));
    this.shortestPeriod = periods.sort((a, b) => daysIn(a) - daysIn(b))[0];
  }

  handlingOf(dataClass: string): Handling {
    return this.rulingOn(dataClass).handling;
  }

  /** The most protective handling and the shortest period of all the versions that cover the class. */
  rulingOn(dataClass: string): Ruling {
    let ruling = this.rulings.get(dataClass);
    if (!ruling) {
      ruling = weigh(this.policies, dataClass.toLowerCase());
      this.rulings.set(dataClass, ruling);
    }
    return ruling;
  }

  table(name: string): TableVersion {
    const found = this.tables.find(({ stamp }) => stamp.name === name);
    if (found) return found;
    const names = this.all.flatMap(({ kind, stamp }) => (kind === "table" ? stamp.name : []));
    if (names.includes(name)) {
      const hint = "Check the effective date and applies_to of its versions.";
      throw new PolicyError("no_table", `no version of the table "${name}" is in force`, hint);
    }
    const near = suggest(name, names);
    throw new PolicyError("no_table", `there is no table "${name}"`, near && `Did you mean "${near}"?`);
  }
}

function weigh(policies: readonly PolicyVersion[], dataClass: string): Ruling {
  const ruling: Ruling = { handling: "vault", by: null, isExplicit: false, retain: null };
  for (const { rules, stamp } of policies) {
    const rule = rules.get(dataClass) ?? rules.get("*");
    if (!rule) continue;
    const namesItFirst = rules.has(dataClass) && !ruling.isExplicit && rule.handling === ruling.handling;
    ruling.isExplicit ||= rules.has(dataClass);
    if (!ruling.by || namesItFirst || isStricter(rule.handling, ruling.handling)) {
      ruling.handling = rule.handling;
      ruling.by = stamp;
    }
    if (rule.retain && (!ruling.retain || daysIn(rule.retain) < daysIn(ruling.retain.period))) {
      ruling.retain = { period: rule.retain, by: stamp };
    }
  }
  return ruling.handling === "drop" ? { ...ruling, retain: null } : ruling;
}
