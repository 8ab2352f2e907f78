// Each statement has its places: `return` in a function, `break` in a loop, a check in an agent, a type at the top.

import type { Statement } from "@shio/parser";
import { isGlobal } from "../names/scope.ts";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { blocksOf, type Node, walk } from "../tree/walk.ts";

interface Place {
  /** The innermost block that is a function. */
  owner: "module" | "Def" | "Agent" | "Rule" | "Settle" | "Main";
  /** Whether a compound statement lies between here and the owner. */
  nested: boolean;
  inLoop: boolean;
}

const TOP_LEVEL = new Set(["Regulated", "Type", "Codes", "Settle", "Train", "Main", "Tool"]);
const IN_AGENT = new Set(["Read", "Check", "When", "Rule", "Signoff", "Guard"]);

export function checkPlacement(unit: Unit, report: Report): void {
  for (const statement of unit.module.body) {
    checkStatement(statement, { owner: "module", nested: false, inLoop: false }, report);
    walk(statement, (node) => checkExpression(unit, node, report));
  }
  for (const extra of unit.module.body.filter((statement) => statement.kind === "Main").slice(1)) {
    report("misplaced", extra, "this file already has a 'main'", "Join the two blocks.");
  }
}

function checkStatement(statement: Statement, place: Place, report: Report): void {
  for (const parameter of statement.kind === "Agent" ? statement.parameters : []) {
    if (parameter.mode !== "rest" && parameter.mode !== "keywords") continue;
    report(
      "misplaced",
      parameter,
      "an agent's inputs are recorded by name, so it cannot take * or **",
      "Take a list or a dict.",
    );
  }
  const fault = faultOf(statement, place);
  if (fault) report("misplaced", statement, ...fault);
  if (
    statement.kind === "Def" ||
    statement.kind === "Agent" ||
    statement.kind === "Rule" ||
    statement.kind === "Settle" ||
    statement.kind === "Main"
  ) {
    for (const child of statement.body)
      checkStatement(child, { owner: statement.kind, nested: false, inLoop: false }, report);
  }
  const loopBody = new Set(statement.kind === "For" || statement.kind === "While" ? statement.body : []);
  for (const child of blocksOf(statement)) {
    checkStatement(child, { owner: place.owner, nested: true, inLoop: place.inLoop || loopBody.has(child) }, report);
  }
}

function faultOf({ kind }: Statement, { owner, nested, inLoop }: Place): [message: string, hint: string] | null {
  const word = `'${kind.toLowerCase()}'`;
  if (TOP_LEVEL.has(kind) && (owner !== "module" || nested)) {
    return [`${word} belongs at the top level of a file`, "Move it there, with no indentation."];
  }
  if (IN_AGENT.has(kind) && owner !== "Agent") {
    const hint =
      owner === "Rule" ? "Put it before the rule." : "Move it into an agent, or make this function an agent.";
    return [`${word} belongs directly in an agent`, hint];
  }
  if (kind === "ToolCall" && (owner === "module" || owner === "Main" || owner === "Settle")) {
    return ["'call' belongs in an agent, whose record holds the gate's verdict", "Move it into one."];
  }
  if (kind === "Guard" && nested) return ["a guard cannot be inside a block", "Put it at the start of the agent."];
  if (kind === "Signoff" && nested) {
    return [
      "a signoff applies to all that its agent returns, so it cannot be inside a block",
      "Move it out, and give it a 'when'.",
    ];
  }
  if (kind === "Agent" && owner !== "module" && owner !== "Agent") {
    return ["an agent belongs at the top level or in another agent", "Move it there, and pass it what it needs."];
  }
  if (kind === "Return" && owner === "module") return ["'return' is outside a function", "Put it under 'main:'."];
  if ((kind === "Break" || kind === "Continue") && !inLoop) {
    return [`${word} is outside a loop`, owner === "Rule" ? "A rule ends with 'return'." : "Remove it."];
  }
  return null;
}

function checkExpression({ names }: Unit, node: Node, report: Report): void {
  if (node.kind === "Attribute" && node.name.startsWith("_") && node.name !== "__name__") {
    const hint = "Shio has no private or special attributes. Use an operator or a built-in, or a dict key.";
    report("private-attribute", node, `'.${node.name}' cannot be reached`, hint);
  }
  if (node.kind !== "Name" || !(isGlobal(names, node, "env") || isGlobal(names, node, "exit"))) return;
  const owner = names.references.get(node)?.scope.nearest("agent", "function", "main", "module")?.kind;
  if (owner === "agent" || (owner === "module" && node.id === "env")) {
    report("misplaced", node, `only main may call ${node.id}()`, "Call it under 'main:', and pass on what is needed.");
  }
}
