// What can be wrong with one record, judged by the versions that were in force when and where it was decided.

import type { Body, VersionStamp } from "@shio/ledger";
import { isStricter } from "../resolution/handling.ts";
import type { InForce } from "../resolution/in-force.ts";
import type { PolicySet } from "../resolution/set.ts";
import { spellPeriod } from "../versions/dates.ts";
import { titleOf, type Version } from "../versions/version.ts";
import type { Expiry, Tightening } from "./plans.ts";

export type FindingKind =
  | "no_policy"
  | "wrong_version"
  | "edited_version"
  | "no_jurisdiction"
  | "under_protected"
  | "exposed"
  | "overdue"
  | "unreadable";

export type Fault = { kind: FindingKind; message: string };

export function jurisdictionFaults({ jurisdiction }: Body, time: number, policies: PolicySet): Fault[] {
  if (policies.jurisdictions.includes(jurisdiction ?? "")) return [];
  if (!policies.versions.some(({ stamp, from }) => stamp.applies_to.length > 0 && from <= time)) return [];
  const had = jurisdiction ? `the jurisdiction "${jurisdiction}", to which no version applies` : "no jurisdiction";
  return [{ kind: "no_jurisdiction", message: `written with ${had}, when the rules differed by jurisdiction` }];
}

export function versionFaults({ data_policy, tables = [] }: Body, then: InForce, policies: PolicySet): Fault[] {
  const used = data_policy?.versions ?? [];
  const unused = then.stamps.filter(({ name }) => !used.some((stamp) => stamp.name === name));
  const missed = unused.map((stamp): Fault => {
    const message = `written ${data_policy ? "without" : "with no policy, and so without"} ${titleOf(stamp)}`;
    return { kind: "no_policy", message: `${message}, which was in force` };
  });
  return [
    ...missed,
    ...used.flatMap((stamp) => stampFaults("policy", stamp, then, policies)),
    ...tables.flatMap((stamp) => stampFaults("table", stamp, then, policies)),
  ];
}

function stampFaults(kind: Version["kind"], used: VersionStamp, then: InForce, policies: PolicySet): Fault[] {
  const isKin = (version: Version): boolean => version.kind === kind && version.stamp.name === used.name;
  const due = then.versions.find(isKin)?.stamp;
  if (due?.sha256 === used.sha256) return [];
  const filed = policies.versions.find((version) => isKin(version) && version.stamp.version === used.version);
  const title = `${kind} ${titleOf(used)}`;
  const faults: Fault[] = [];
  if (filed?.stamp.sha256 !== used.sha256) {
    const message = `${title} was ${filed ? "edited" : "removed"} after this used it; restore it, and add a new version`;
    faults.push({ kind: "edited_version", message });
  }
  if (due?.version !== used.version) {
    const message = `decided under ${title}, when ${due ? `version ${due.version}` : "none"} was in force`;
    faults.push({ kind: "wrong_version", message });
  }
  return faults;
}

export function protectionFaults(tightenings: readonly Tightening[], then: InForce): Fault[] {
  return byClass(tightenings).map(([dataClass, { item }, count]) => {
    const where = `${item.pointer}${count > 1 ? ` and ${count - 1} more` : ""}`;
    const message = `keeps ${dataClass} as ${item.kept} (${where}), where the rule was ${then.handlingOf(dataClass)}`;
    return { kind: "under_protected", message };
  });
}

/** For an erased record, of which only the labels are left. */
export function labelFaults({ data_policy }: Body, then: InForce): Fault[] {
  return Object.entries(data_policy?.handling ?? {}).flatMap(([dataClass, handling]) => {
    const due = then.handlingOf(dataClass);
    const message = `was written with ${dataClass} as ${handling}, where the rule was ${due}; it has since been erased`;
    return isStricter(due, handling) ? { kind: "under_protected" as const, message } : [];
  });
}

export function exposureFaults(classes: readonly string[]): Fault[] {
  return classes.map((name) => ({ kind: "exposed", message: `its signed body holds a value of ${name} in clear` }));
}

export function retentionFaults(expiries: readonly Expiry[]): Fault[] {
  return byClass(expiries).map(([, expiry]) => ({ kind: "overdue", message: `still keeps ${describeExpiry(expiry)}` }));
}

export function describeExpiry({ dataClass, period, until, by }: Expiry): string {
  return `${dataClass}, whose ${spellPeriod(period)} under ${titleOf(by)} ended on ${until}`;
}

/** For each class, its first, preferring a value to text, and how many it has. */
export function byClass<Of extends Tightening | Expiry>(all: readonly Of[]): [string, Of, number][] {
  const groups = new Map<string, [string, Of, number]>();
  for (const next of all) {
    const [, first = next, count = 0] = groups.get(next.dataClass) ?? [];
    groups.set(next.dataClass, [next.dataClass, first.item.whole || !next.item.whole ? first : next, count + 1]);
  }
  return [...groups.values()];
}
