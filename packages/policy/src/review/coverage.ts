import { suggest } from "@shio/parser";
import { PolicyError } from "../error.ts";
import type { InForce } from "../resolution/in-force.ts";
import { titleOf } from "../versions/version.ts";
import { type ClassSummary, summarise, summariseClass } from "./summary.ts";

/** What one program asks of the policies. */
export interface Needs {
  program: string;
  fields: readonly { name: string; dataClass: string }[];
  /** A null table is one whose name is worked out at run time. From an open one, more than `keys` may be read. */
  tables: readonly { table: string | null; keys: readonly string[]; isOpen: boolean }[];
}

export interface Coverage {
  program: string;
  fields: (ClassSummary & { field: string })[];
  /** The versions that it would read. */
  tables: string[];
  problems: string[];
}

/** Whether each of a program's classes has a rule of its own, and each table and value that it reads is there. */
export function checkCoverage({ program, fields, tables }: Needs, rules: InForce): Coverage {
  const uses = tables.map((use) => checkTable(use, rules));
  return {
    program,
    fields: fields.map(({ name, dataClass }) => ({ field: name, ...summariseClass(rules, dataClass) })),
    tables: [...new Set(uses.flatMap(({ title }) => title ?? []))],
    problems: [
      ...new Set([
        ...fields.flatMap(({ dataClass }) => checkClass(dataClass, rules)),
        ...uses.flatMap(({ problems }) => problems),
      ]),
    ],
  };
}

function checkClass(dataClass: string, rules: InForce): string[] {
  const { isExplicit, by } = rules.rulingOn(dataClass);
  if (isExplicit) return [];
  const near = suggest(
    dataClass,
    summarise(rules).classes.map((summary) => summary.class),
  );
  const fallback = by ? `only * in ${titleOf(by)} covers it` : "it goes to the vault";
  return [`no policy in force names ${dataClass}, so ${fallback}${near ? `. Did you mean ${near}?` : ""}`];
}

function checkTable({ table, keys }: Needs["tables"][number], rules: InForce): { title?: string; problems: string[] } {
  if (table === null) return { problems: ["a table's name is not a plain string, so it cannot be checked"] };
  try {
    const { stamp, values } = rules.table(table);
    const title = titleOf(stamp);
    return { title, problems: keys.filter((key) => !values.has(key)).map((key) => `${title} has no '${key}'`) };
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    return { problems: [error.hint ? `${error.message}. ${error.hint}` : error.message] };
  }
}
