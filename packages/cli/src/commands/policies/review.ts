// How `shio policy` words its answers.

import type { Json, VersionStamp } from "@shio/ledger";
import { type ClassSummary, type Coverage, type Impact, type Summary, spellValue, titleOf } from "@shio/policy";
import { paint, printable, say } from "../../terminal.ts";

const EFFECTS = {
  tightening: "tightening: shio migrate applies it to existing records",
  loosening: "loosening: new records only",
  retention: "shio retention applies it to existing records",
};

export function sayHeading(heading: string, jurisdiction: string | null): void {
  say(paint("bold", printable(jurisdiction ? `${heading} in ${jurisdiction}` : heading)));
}

export function saySummary({ policies, classes, tables, approvers }: Summary): void {
  for (const stamp of policies) sayVersion("policy", stamp);
  if (policies.length === 0) say("  no data-handling policy");
  sayRows(classes.map((summary) => [summary.class, ruleOf(summary), sourceOf(summary)]));
  for (const table of tables) {
    sayVersion("table", table);
    sayRows(Object.entries(table.values).map(([key, value]) => [key, spellValue(value)]));
  }
  for (const list of approvers) {
    sayVersion("approvers", list);
    sayRows(list.people.map(({ name, roles, key }) => [name, roles.join(", "), `key ${key}`]));
  }
}

export function sayUpcoming(versions: Impact["versions"]): void {
  if (versions.length > 0) sayHeading("Still to come", null);
  for (const version of versions) sayVersion(version.kind, version);
}

export function sayCoverage({ program, fields, tables, problems }: Coverage, jurisdiction: string | null): void {
  sayHeading(program, jurisdiction);
  sayRows(
    fields.map((field) => [field.field, field.class, ruleOf(field), sourceOf(field)]),
    "  ",
  );
  for (const table of tables) say(printable(`  reads ${table}`));
  for (const problem of problems) say(`  ${paint("red", "PROBLEM")} ${printable(problem)}`);
}

export function sayImpact({ versions, fields, values }: Impact): void {
  for (const version of versions) sayVersion(version.kind, version);
  if (versions.length === 0) say("  no version takes effect on this date");
  else if (fields.length + values.length === 0) say("    no field or table value changes");
  sayRows([
    ...fields.map(({ program, field, before, after, effect }) => [
      `${program}: ${field}`,
      `${ruleOf(before)} -> ${ruleOf(after)}`,
      EFFECTS[effect],
    ]),
    ...values.map(({ table, key, before, after, programs }) => [
      `"${table}": ${key}`,
      `${spell(before)} -> ${spell(after)}`,
      programs.length > 0 ? `read by ${programs.join(", ")}` : "",
    ]),
  ]);
}

function sayVersion(kind: string, stamp: VersionStamp): void {
  const { effective, timezone, applies_to, source, approved_by } = stamp;
  const facts = [
    `effective ${effective}${timezone ? ` ${timezone}` : ""}`,
    applies_to.length > 0 && `for ${applies_to.join(", ")}`,
    source,
    approved_by && `approved by ${approved_by}`,
  ];
  say(printable(`  ${kind} ${titleOf(stamp)}: ${facts.filter(Boolean).join("; ")}`));
}

function sayRows(rows: string[][], indent = "    "): void {
  const widths: number[] = [];
  for (const row of rows) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  for (const row of rows)
    say(indent + printable(row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  ")).trimEnd());
}

function ruleOf({ handling, retain }: ClassSummary): string {
  return retain ? `${handling}, retain ${retain}` : handling;
}

function sourceOf({ by }: ClassSummary): string {
  return by.join(" and ") || "no policy covers it";
}

function spell(value: Json): string {
  return value === null ? "none" : spellValue(value);
}
