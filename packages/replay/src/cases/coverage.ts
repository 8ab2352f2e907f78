import { type CheckedProgram, outcomesOf, type Unit, walk } from "@shio/boundary";
import type { Body, Json } from "@shio/ledger";
import type { Agent } from "@shio/parser";
import { isMatch, itemsOf, revive } from "@shio/runtime";
import { isFailure } from "./judge.ts";

/** What the cases of one file never showed. Each is `agent.name`. */
export interface Coverage {
  neverFailed: string[];
  neverReached: string[];
}

/** It covers the agents that some case ran, in the files whose agents the cases name. Other files have cases of their own. */
export function coverageOf(program: CheckedProgram, bodies: readonly Body[]): Coverage {
  const items = bodies.flatMap((body) => [...body.reads, ...body.checks, ...body.rules]);
  const named = new Set(bodies.map(({ agent }) => agent));
  const ran = new Set([...named, ...items.map(({ agent }) => lastOf(agent))]);
  const failed = new Set(
    bodies.flatMap(({ checks }) => checks.filter(isFailure).map(({ agent, name }) => `${lastOf(agent)}.${name}`)),
  );
  const coverage: Coverage = { neverFailed: [], neverReached: [] };
  for (const unit of program.units) {
    const agents = unit.module.body.filter((statement) => statement.kind === "Agent");
    if (!agents.some(({ name }) => named.has(name.id))) continue;
    for (const agent of agents) {
      const { id } = agent.name;
      if (!ran.has(id)) continue;
      const { checks, outcomes } = partsOf(unit, agent);
      const reached = outcomesIn(bodies, id).flatMap((outcome) => itemsOf(revive(outcome)));
      coverage.neverFailed.push(...[...checks].map((name) => `${id}.${name}`).filter((name) => !failed.has(name)));
      coverage.neverReached.push(
        ...[...outcomes]
          .filter((name) => !reached.some(({ value }) => isMatch(name, value)))
          .map((name) => `${id}.${name}`),
      );
    }
  }
  return coverage;
}

function partsOf(unit: Unit, agent: Agent): { checks: Set<string>; outcomes: Set<string> } {
  const parts = { checks: new Set<string>(), outcomes: new Set<string>() };
  walk(agent, (node) => {
    if (node.kind === "Check") parts.checks.add(node.name.id);
    if (node.kind === "Return" && node.value)
      for (const name of outcomesOf(unit, agent, node.value) ?? []) parts.outcomes.add(name);
    return node === agent || (node.kind !== "Def" && node.kind !== "Agent");
  });
  return parts;
}

function outcomesIn(bodies: readonly Body[], agent: string): Json[] {
  return bodies.flatMap((body) => [
    ...(body.agent === agent ? [body.outcome] : []),
    ...body.rules.filter((rule) => lastOf(rule.agent) === agent).map(({ outcome }) => outcome),
  ]);
}

/** `close/reconcile#2` gives `reconcile`. */
export function lastOf(path: string): string {
  return path.replace(/^.*\/|#\d+$/g, "");
}
