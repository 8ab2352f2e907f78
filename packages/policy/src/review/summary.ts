import type { Handling, Json, VersionStamp } from "@shio/ledger";
import type { InForce } from "../resolution/in-force.ts";
import { spellPeriod } from "../versions/dates.ts";
import { titleOf } from "../versions/version.ts";

/** What is in force, as plain data. */
export interface Summary {
  policies: VersionStamp[];
  /** Each class that a policy names, then `*` for any other. */
  classes: ClassSummary[];
  tables: (VersionStamp & { values: Record<string, Json> })[];
  approvers: (VersionStamp & { people: { name: string; roles: readonly string[]; key: string }[] })[];
}

export interface ClassSummary {
  class: string;
  handling: Handling;
  retain: string | null;
  /** The versions that set the handling and the period; empty when none covers the class. */
  by: string[];
}

export function summarise(rules: InForce): Summary {
  const named = new Map(rules.policies.flatMap((policy) => [...policy.rules]));
  named.delete("*");
  const classes = [...Array.from(named.values(), ({ dataClass }) => dataClass).sort(), "*"];
  return {
    policies: [...rules.stamps],
    classes: classes.map((name) => summariseClass(rules, name)),
    tables: rules.tables.map(({ stamp, values }) => ({ ...stamp, values: Object.fromEntries(values) })),
    approvers: rules.approvers.map(({ stamp, people }) => ({
      ...stamp,
      people: people.map(({ name, roles, key }) => ({ name, roles, key: key.id })),
    })),
  };
}

export function summariseClass(rules: InForce, dataClass: string): ClassSummary {
  const { handling, retain, by } = rules.rulingOn(dataClass);
  const titles = new Set([by, retain?.by].flatMap((stamp) => (stamp ? titleOf(stamp) : [])));
  return { class: dataClass, handling, retain: retain && spellPeriod(retain.period), by: [...titles] };
}
