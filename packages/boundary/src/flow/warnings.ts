import type { Check, Diagnostic, Span } from "@shio/parser";
import { inReadingOrder } from "../program/check.ts";
import type { Unit } from "../program/unit.ts";
import type { ActionFlow, CheckFlow, Flow, ReadingFlow } from "./analyse.ts";
import type { ReadingField } from "./fields.ts";

export type FlowCode = "unchecked-action" | "unconsulted-check" | "unchecked-reading" | "handed-out";

type Warning = Diagnostic<FlowCode>;

/** What a reviewer should look at. Each place is named once. */
export function flowWarnings(flow: Flow): Warning[] {
  const examiners = new Map<ReadingField, Check[]>();
  for (const { check, examines } of flow.checks) {
    for (const field of examines) examiners.set(field, [...(examiners.get(field) ?? []), check]);
  }
  const warnings = [
    ...flow.readings.flatMap(ofReading),
    ...flow.checks.flatMap(ofCheck),
    ...flow.actions.flatMap((action) => ofAction(action, examiners)),
  ];
  return inReadingOrder([
    ...new Map(warnings.map((found) => [`${found.file.path} ${found.span.start} ${found.code}`, found])).values(),
  ]);
}

function ofReading({ unit, read, fields, isChecked }: ReadingFlow): Warning[] {
  if (isChecked || fields.every(({ unchecked }) => unchecked)) return [];
  const hint =
    "Test it against the source, the policy or the world. If it is only a note, give it a type with 'unchecked' fields.";
  return [warning("unchecked-reading", unit, read.name, `nothing checks the reading '${read.name.id}'`, hint)];
}

function ofCheck({ unit, check, isConsulted }: CheckFlow): Warning[] {
  if (isConsulted) return [];
  const how =
    check.kind === "Check" ? `'if not ${check.name.id}:' or 'if checks.failures():'` : `'if ${check.name.id}:'`;
  const message = `the result of '${check.name.id}' is never consulted, so it stops nothing`;
  return [warning("unconsulted-check", unit, check.name, message, `Write ${how} before the outcome.`)];
}

function ofAction(
  { unit, call, name, fields, guards, handedBy, gated }: ActionFlow,
  examiners: Map<ReadingField, Check[]>,
): Warning[] {
  const used = fields.filter((field) => !field.unchecked && !gated?.includes(field));
  const [rule] = handedBy;
  if (rule && used.length > 0) {
    const message = `the rule '${rule.name.id}' only hands ${listOf(used)} to plain code, which gives it to ${name}()`;
    return [warning("handed-out", unit, call, message, "Act inside the rule, after it has consulted the checks.")];
  }
  const guarding = new Set(guards);
  const open = used.filter((field) => !examiners.get(field)?.some((check) => guarding.has(check)));
  if (open.length === 0) return [];
  const [idle] = open.flatMap((field) => examiners.get(field) ?? []);
  const otherwise = gated
    ? "The gate vouches only for an email, url, iban or name."
    : "If the call only looks something up, mark it lookup(fn).";
  const hint = idle
    ? `'${idle.name.id}' examines it, but this line runs whatever it finds. Return first if it failed.`
    : `Add a check, or declare the field 'unchecked' if any value will do. ${otherwise}`;
  const why = idle ? "no check on the way here" : "no check";
  return [warning("unchecked-action", unit, call, `${name}() uses ${listOf(open)}, which ${why} examined`, hint)];
}

function listOf(fields: readonly ReadingField[]): string {
  const shown = fields
    .slice(0, 5)
    .map(({ path }) => path)
    .join(", ");
  return fields.length > 5 ? `${shown} and ${fields.length - 5} more` : shown;
}

function warning(code: FlowCode, { file }: Unit, { start, end }: Span, message: string, hint: string): Warning {
  return { severity: "warning", code, file, span: { start, end }, message, hint };
}
