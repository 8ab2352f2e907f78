import type { Json, VersionStamp } from "@shio/ledger";
import { isStricter } from "../resolution/handling.ts";
import type { InForce } from "../resolution/in-force.ts";
import { spellValue } from "../versions/values.ts";
import type { Version } from "../versions/version.ts";
import type { Needs } from "./coverage.ts";
import { type ClassSummary, summariseClass } from "./summary.ts";

export interface Impact {
  versions: (VersionStamp & { kind: Version["kind"] })[];
  fields: FieldChange[];
  values: ValueChange[];
}

export interface FieldChange {
  program: string;
  field: string;
  before: ClassSummary;
  after: ClassSummary;
  /** A tightening can be applied to existing records, and a loosening cannot. `retention` changes only the period. */
  effect: "tightening" | "loosening" | "retention";
}

/** Null where the table has no such value. */
export interface ValueChange {
  table: string;
  key: string;
  before: Json;
  after: Json;
  programs: string[];
}

/** What differs for these programs between two sets of rules. */
export function impactOf(programs: readonly Needs[], before: InForce, after: InForce): Impact {
  const fresh = after.versions.filter((version) => !before.versions.includes(version));
  return {
    versions: fresh.map(({ kind, stamp }) => ({ kind, ...stamp })),
    fields: programs.flatMap((needs) => fieldChanges(needs, before, after)),
    values: after.tables.flatMap(({ stamp: { name: table }, values }) => {
      const old = before.tables.find(({ stamp }) => stamp.name === table)?.values ?? new Map<string, Json>();
      return [...new Set([...values.keys(), ...old.keys()])]
        .map((key) => ({ table, key, before: old.get(key) ?? null, after: values.get(key) ?? null }))
        .filter((change) => spellValue(change.before) !== spellValue(change.after))
        .map((change) => ({ ...change, programs: readersOf(programs, table, change.key) }));
    }),
  };
}

function fieldChanges({ program, fields }: Needs, old: InForce, next: InForce): FieldChange[] {
  return fields.flatMap(({ name: field, dataClass }) => {
    const [before, after] = [summariseClass(old, dataClass), summariseClass(next, dataClass)];
    const change = { program, field, before, after };
    if (before.handling === after.handling)
      return before.retain === after.retain ? [] : { ...change, effect: "retention" };
    return { ...change, effect: isStricter(after.handling, before.handling) ? "tightening" : "loosening" };
  });
}

function readersOf(programs: readonly Needs[], table: string, key: string): string[] {
  const mayRead = (use: Needs["tables"][number]): boolean =>
    (use.table ?? table) === table && (use.isOpen || use.keys.includes(key));
  return programs.filter(({ tables }) => tables.some(mayRead)).map(({ program }) => program);
}
