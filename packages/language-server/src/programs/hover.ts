import {
  analyseFlow,
  type CheckedProgram,
  type Flow,
  heldBy,
  type Typed,
  type Unit,
  type Variable,
} from "@shio/boundary";
import type { Check, Field, Read, Span } from "@shio/parser";
import { fenced, plain } from "../document.ts";
import { describeShared } from "../policies/hover.ts";
import type { ProgramDocument } from "./document.ts";
import type { ProgramMention } from "./mentions.ts";

const MOST_LINES = 24;

/** The paragraphs of a hover, in Markdown. */
export function describe(document: ProgramDocument, mention: ProgramMention): string[] {
  const { program, workspace, path } = document;
  const { subject, node, name } = mention;
  if (subject.kind === "code")
    return [subject.text === undefined ? `\`${name}\` is in no \`codes:\` table.` : plain(subject.text)];
  if (subject.kind !== "variable" && subject.kind !== "field")
    return describeShared(workspace.policiesAround(path), mention);
  const held = node && heldBy(program.entry, node);
  const typed = held?.kind === "typed" ? held : undefined;
  const declared =
    subject.kind === "field"
      ? describeField(subject.owner.unit, subject.field)
      : describeVariable(program, subject.unit, subject.variable, typed);
  return [...declared, ...(typed?.origin ? coverage(program, typed.origin) : [])];
}

function describeField({ file }: Unit, field: Field): string[] {
  return [fenced(file.slice(field)), plain(field.description ?? "")];
}

function describeVariable(program: CheckedProgram, unit: Unit, variable: Variable, typed: Typed | undefined): string[] {
  const [binding] = variable.bindings;
  if (!binding) return [];
  if (!("kind" in binding)) return [fenced(unit.file.slice(binding))];
  if (typed) {
    const role = variable.role === "reading" ? "A **reading**: only a check, a `when` or a rule can look at it." : "";
    const type =
      typed.type.kind === "Optional"
        ? `${typed.unit.file.slice(typed.type.inner)}?`
        : typed.unit.file.slice(typed.type);
    return [fenced(`${variable.name}: ${type}`), role];
  }
  if (binding.kind === "Check" || binding.kind === "When")
    return [excerpt(unit, binding), ...examined(program, binding)];
  const isShown = binding.kind === "Type" || binding.kind === "Assign";
  return [isShown ? excerpt(unit, binding) : fenced(unit.file.slice(binding).split("\n", 1).join())];
}

function excerpt({ file }: Unit, span: Span): string {
  const lines = file.slice(span).split("\n");
  return fenced((lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "..."] : lines).join("\n"));
}

/** Which checks examine each field at or below a place in a reading. */
function coverage(program: CheckedProgram, { read, path }: { read: Read; path: string }): string[] {
  const flow = flowOf(program);
  const fields = flow?.readings.find((reading) => reading.read === read)?.fields ?? [];
  const rows = fields
    .filter((field) => `${field.path}.`.startsWith(`${path}.`))
    .map((field) => {
      const names = flow?.checks
        .filter(({ examines }) => examines.has(field))
        .map(({ check }) => `\`${check.name.id}\``);
      return `| \`${field.path}\` | ${names?.join(", ") || (field.unchecked ? "declared `unchecked`" : "**no check**")} |`;
    });
  return rows.length > 0 ? [["| Field | Examined by |", "| --- | --- |", ...rows].join("\n")] : [];
}

function examined(program: CheckedProgram, check: Check): string[] {
  const fields = [...(flowOf(program)?.checks.find((found) => found.check === check)?.examines ?? [])];
  return fields.length > 0 ? [`Examines ${fields.map(({ path }) => `\`${path}\``).join(", ")}.`] : [];
}

/** Other errors leave the flow as it would be without the faulty line. A type that contains itself has no end. */
function flowOf(program: CheckedProgram): Flow | undefined {
  return program.diagnostics.some(({ code }) => code === "bad-type") ? undefined : analyseFlow(program);
}
