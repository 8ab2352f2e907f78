// How code may consult checks. Whether one passed is plain data; its key and detail hold model text, so only a rule
// may see them. A misspelt name would read as "nothing failed", so every name must be a check of the agent.

import { type Attribute, type Call, type Check, type Name, suggest } from "@shio/parser";
import { isGlobal, type Reference, type Scope } from "../names/scope.ts";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";

const BY_NAME = new Set(["passed", "failed", "skipped", "ran"]);

const METHODS = [...BY_NAME, "failures", "details"];

export const CHECKS_MEMBERS: readonly string[] = [...METHODS, "records"];

export function checkResults(unit: Unit, report: Report): void {
  const parents = new Map<Node, Node | null>();
  for (const statement of unit.module.body) {
    walk(statement, (node, parent) => {
      parents.set(node, parent);
      if (node.kind === "Check" || node.kind === "When") checkAfter(unit, node, report);
      const reference = node.kind === "Name" ? unit.names.references.get(node) : undefined;
      if (node.kind !== "Name" || !reference) return;
      if (reference.variable.role === "checks") checkChecks(unit, node, reference, parents, report);
      if (reference.variable.role === "check") checkOrder(node, reference, report);
    });
  }
}

/** For `checks.passed(n)` and its kin, the `n`. */
export function checkNamedBy(unit: Unit, call: Call): Node | undefined {
  const { callee } = call;
  if (callee.kind !== "Attribute" || callee.object.kind !== "Name" || !BY_NAME.has(callee.name)) return undefined;
  return unit.names.references.get(callee.object)?.variable.role === "checks" ? call.args[0] : undefined;
}

function checkAfter({ names }: Unit, check: Check, report: Report): void {
  const scope = names.scopes.get(check);
  for (const name of check.after) {
    if (scope && names.references.get(name)?.variable.role !== "check") reportUnknown(name.id, name, scope, report);
  }
}

/** A result is False until its check runs, which would pass for a failure. A function may be called later. */
function checkOrder(name: Name, { variable, scope }: Reference, report: Report): void {
  if (scope.nearest("function", "agent") !== variable.scope) return;
  if (variable.bindings.some((binding) => binding.end <= name.start)) return;
  report("unknown-check", name, `'${name.id}' is used before its check has run`, "Move the check above this line.");
}

function checkChecks(
  unit: Unit,
  name: Name,
  { scope }: Reference,
  parents: Map<Node, Node | null>,
  report: Report,
): void {
  const member = parents.get(name);
  const caller = member?.kind === "Attribute" ? parents.get(member) : undefined;
  const call = caller?.kind === "Call" && caller.callee === member ? caller : undefined;
  if (member?.kind === "Attribute" && !checkMember(member, call !== undefined, report)) return;
  const named = call && checkNamedBy(unit, call);
  if (named?.kind === "Constant" && scope.find(String(named.value))?.role !== "check") {
    const agent = scope.nearest("agent");
    if (agent?.variables.get(String(named.value))?.role !== "check")
      reportUnknown(String(named.value), named, scope, report);
  }
  if (scope.nearest("rule")) return;
  const given = call ? call.args.length + call.keywords.length : -1;
  if (named && given === 1) return;
  const counts = member?.kind === "Attribute" && member.name === "failures" && given === 0;
  if (call && counts && isOnlyCounted(unit, call, parents)) return;
  const hint = "Look at them in a rule. Plain code may test 'if checks.failures():' or checks.passed(\"name\").";
  report("detail-in-plain-code", name, "a check's key and detail hold model text, which plain code cannot see", hint);
}

/** A method that is not called is always true, so `if not checks.passed:` would let everything through. */
function checkMember(member: Attribute, isCalled: boolean, report: Report): boolean {
  const { name } = member;
  if (METHODS.includes(name) ? isCalled : name === "records") return true;
  if (METHODS.includes(name)) {
    const hint = BY_NAME.has(name)
      ? `Write checks.${name}("name"), or test checks.failures().`
      : `Write checks.${name}().`;
    report("unknown-check", member, `checks.${name} must be called`, hint);
  } else {
    const near = suggest(name, CHECKS_MEMBERS);
    const hint = near ? `Did you mean '${near}'?` : `It has ${METHODS.join(", ")} and records.`;
    report("unknown-check", member, `'checks' has no '${name}'`, hint);
  }
  return false;
}

/** Whether only the truth or the length of a value matters where it stands. */
function isOnlyCounted(unit: Unit, node: Node, parents: Map<Node, Node | null>): boolean {
  const parent = parents.get(node);
  switch (parent?.kind) {
    case "If":
    case "While":
    case "Conditional":
    case "Assert":
      return parent.test === node;
    case "Check":
    case "When":
      return parent.condition === node;
    case "Unary":
      return parent.operator === "not";
    case "Logical":
      return isOnlyCounted(unit, parent, parents);
    case "Call":
      return isGlobal(unit.names, parent.callee, "len") || isGlobal(unit.names, parent.callee, "bool");
    default:
      return false;
  }
}

function reportUnknown(name: string, node: Node, scope: Scope, report: Report): void {
  const variables = [...(scope.nearest("agent")?.variables.values() ?? [])];
  const near = suggest(
    name,
    variables.filter((variable) => variable.role === "check").map((variable) => variable.name),
  );
  const hint = near ? `Did you mean '${near}'?` : "Name a check or a when of this agent.";
  report("unknown-check", node, `this agent has no check '${name}'`, hint);
}
