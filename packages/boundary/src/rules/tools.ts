// The gate checks an argument by its kind, so each parameter of a tool has one. A tool is used only through `call`.

import { type Parameter, suggest, type Tool, type ToolCall, type TypeExpression } from "@shio/parser";
import { soleBinding } from "../names/scope.ts";
import { definitionOf, type Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";
import { meaningOf } from "./types.ts";

const SCALARS = ["str", "int", "float", "bool", "decimal", "date"];
/** The kinds that the gate only searches for links and account numbers. */
export const PLAIN_KINDS: readonly string[] = ["text", ...SCALARS];

/** The kinds that are a `str`, and say how the gate treats it. */
export function textKinds({ sensitiveKinds }: Unit): string[] {
  return [...sensitiveKinds, "text"];
}

export function checkTools(unit: Unit, report: Report): void {
  for (const statement of unit.module.body) {
    walk(statement, (node, parent) => {
      if (node.kind === "Tool") checkDeclaration(unit, node, report);
      if (node.kind === "ToolCall") checkCall(unit, node, report);
      if (node.kind === "Call" && parent?.kind !== "ToolCall" && bindingOf(unit, node.callee)?.kind === "Tool") {
        const hint = "Write 'call' before it, as a statement or after '=' or 'return'.";
        report("bad-tool", node, "a tool is used through the gate", hint);
      }
    });
  }
}

/** What the gate is told of a tool. */
export function declarationOf(
  unit: Unit,
  tool: Tool,
): { effect: "reads" | "opens" | "acts"; trusted: boolean; parameters: Record<string, string> } {
  return {
    effect: tool.opens ? "opens" : tool.effect,
    trusted: tool.trust === "trusted",
    parameters: Object.fromEntries(tool.parameters.map(({ name, type }) => [name.id, kindOf(unit, type) ?? "text"])),
  };
}

/** The kind of a parameter, or of its items; undefined if it has none that a tool can take. */
function kindOf(unit: Unit, type: TypeExpression | null | undefined): string | undefined {
  if (!type) return undefined;
  if (type.kind !== "Named") return type.kind === "Choice" ? "text" : kindOf(unit, type.inner);
  if (!type.member && textKinds(unit).includes(type.name.id)) return type.name.id;
  const meaning = meaningOf(unit, type);
  if (meaning?.kind !== "basic") return undefined;
  if (meaning.name === "list") return kindOf(unit, type.args[0]);
  return SCALARS.includes(meaning.name) ? meaning.name : undefined;
}

function checkDeclaration(unit: Unit, tool: Tool, report: Report): void {
  for (const parameter of tool.parameters) {
    if (parameter.mode === "rest" || parameter.mode === "keywords") {
      report("bad-tool", parameter, "a tool names each of its parameters", "Take a list.");
    } else if (kindOf(unit, parameter.type) === undefined) {
      report("bad-tool", parameter, `'${parameter.name.id}' has no kind that the gate knows`, hintFor(unit, parameter));
    }
  }
  if (tool.opens && !tool.parameters.some(({ type }) => ["url", "email", "name"].includes(kindOf(unit, type) ?? ""))) {
    report(
      "bad-tool",
      tool.name,
      `'${tool.name.id}' opens an address, but takes none`,
      "Give that parameter the kind url.",
    );
  }
}

function hintFor(unit: Unit, { type }: Parameter): string {
  const near = type?.kind === "Named" && suggest(type.name.id, [...unit.sensitiveKinds, ...PLAIN_KINDS]);
  return near ? `Did you mean '${near}'?` : `Write ${textKinds(unit).join(", ")}, a scalar type, or a list of one.`;
}

function checkCall(unit: Unit, { call }: ToolCall, report: Report): void {
  const target = bindingOf(unit, call.callee);
  if (target?.kind === "Def" || target?.kind === "Agent" || target?.kind === "ImportFrom") {
    const hint = "Declare it at the top level: tool NAME(parameters) acts = function";
    report("bad-tool", call.callee, `'${unit.file.slice(call.callee)}' is not a tool`, hint);
  }
  if (target?.kind !== "Tool") return;
  const names = target.parameters.map(({ name }) => name.id);
  for (const { name, value } of call.keywords) {
    if (name === null || names.includes(name)) continue;
    const near = suggest(name, names);
    const hint = near ? `Did you mean '${near}'?` : `It takes ${names.join(", ") || "none"}.`;
    report("bad-tool", value, `'${target.name.id}' has no parameter '${name}'`, hint);
  }
}

function bindingOf(unit: Unit, node: Node): Node | undefined {
  return soleBinding(definitionOf(unit, node)?.variable);
}
