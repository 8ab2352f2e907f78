// A `signoff` or a `settle` that never applies is silent: a payment goes unsigned, or nobody is paid. So each must be
// able to match an outcome of its agent, and no agent may swallow the outcome of one that settles.

import { type Agent, type Settle, type Signoff, suggest } from "@shio/parser";
import { soleBinding } from "../names/scope.ts";
import { definitionOf, type Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";
import { isSameOutcome, visibleOutcomes } from "./outcomes.ts";

/** Each `settle` of a program, by its agent. */
type Settles = Map<Agent, Settle[]>;

export function settlesOf(units: readonly Unit[]): Settles {
  const settles: Settles = new Map();
  for (const unit of units) {
    for (const settle of unit.module.body.filter((statement) => statement.kind === "Settle")) {
      const agent = soleBinding(definitionOf(unit, settle.agent)?.variable);
      if (agent?.kind === "Agent") settles.set(agent, [...(settles.get(agent) ?? []), settle]);
    }
  }
  return settles;
}

export function checkOversight(unit: Unit, settles: Settles, report: Report): void {
  for (const statement of unit.module.body) {
    if (statement.kind === "Settle") checkSettle(unit, statement, settles, report);
    if (statement.kind === "Agent" && settles.size > 0 && !settles.has(statement))
      checkCalls(unit, statement, settles, report);
  }
  for (const [node, { parent }] of unit.names.scopes) {
    if (node.kind !== "Signoff" || parent?.node?.kind !== "Agent") continue;
    checkMatches(unit, parent.node, node, report);
    for (const maker of node.makers.filter(({ id }) => parent.find(id)?.role === "reading")) {
      report(
        "bad-signoff",
        maker,
        `'${maker.id}' is a model reading, and cannot name a maker`,
        "Name a parameter, or a field of the outcome.",
      );
    }
  }
}

function checkSettle(unit: Unit, settle: Settle, settles: Settles, report: Report): void {
  const definition = definitionOf(unit, settle.agent);
  const agent = soleBinding(definition?.variable);
  if (!definition) return;
  if (agent?.kind !== "Agent") {
    report(
      "bad-settle",
      settle.agent,
      `'${settle.agent.id}' is not an agent`,
      "Name the agent whose outcome this settles.",
    );
    return;
  }
  checkMatches(definition.unit, agent, settle, report);
  if (settles.get(agent)?.find(({ outcome }) => isSameOutcome(outcome ?? "*", settle.outcome ?? "*")) !== settle) {
    report(
      "bad-settle",
      settle.agent,
      `${settle.outcome ?? "*"} from '${agent.name.id}' is already settled`,
      "Join the two blocks.",
    );
  }
}

function checkMatches(unit: Unit, agent: Agent, node: Signoff | Settle, report: Report): void {
  const { outcome } = node;
  const visible = outcome === null ? null : visibleOutcomes(unit, agent);
  if (outcome === null || !visible || visible.some((name) => isSameOutcome(name, outcome))) return;
  const code = node.kind === "Signoff" ? "bad-signoff" : "bad-settle";
  report(code, node, `'${agent.name.id}' never returns ${outcome}`, hintFor(outcome, visible));
}

function hintFor(outcome: string, visible: readonly string[]): string {
  const near = suggest(outcome, visible);
  if (near) return `Did you mean ${near}?`;
  const how = 'An outcome is named by being that string, or by its "status", "action", "decision" or "outcome".';
  return visible.length > 0 ? `${how} These are returned: ${visible.join(", ")}.` : how;
}

/** Follows the functions that an agent names, since it may call the other agent through them. */
function checkCalls(unit: Unit, caller: Agent, settles: Settles, report: Report): void {
  const seen = new Set<Node>([caller]);
  const follow = (at: Unit, root: Node, place: Node | null): void =>
    walk(root, (node) => {
      const definition = definitionOf(at, node);
      const target = soleBinding(definition?.variable);
      if (!definition || !target || seen.has(target)) return;
      seen.add(target);
      if (target.kind === "Def") follow(definition.unit, target, place ?? node);
      if (target.kind !== "Agent" || !settles.has(target)) return;
      const message = `'${caller.name.id}' calls '${target.name.id}', whose settle runs only for a top-level outcome`;
      report(
        "bad-settle",
        place ?? node,
        message,
        `Add 'settle ... from ${caller.name.id}:', or call '${target.name.id}' from main.`,
      );
    });
  follow(unit, caller, null);
}
