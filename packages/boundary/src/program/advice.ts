// Finds which agents' outcomes each check may rest on, so that an outage inside one of them gives no reason code.
//
// Statements and variables form one graph. A variable leads to each statement that names it, a statement to the
// variables that it binds or changes, and a branch or a loop to the statements that it steers. The statements of a
// function, a rule or a `try` lead back to it. One search from each agent's name then reaches all that may rest on it.
// The order of statements is ignored, which errs toward giving no reason.

import type { Check, Expression } from "@shio/parser";
import type { Variable } from "../names/scope.ts";
import { MUTATORS } from "../rules/purity.ts";
import { blocksOf, childrenOf, type Node, walk } from "../tree/walk.ts";
import { definitionOf, type Unit } from "./unit.ts";

type Vertex = Node | Variable;

/** For each check or `when` that has any, the names of the agents whose outcomes it may rest on. */
export function findAdvisers(units: readonly Unit[]): Map<Check, string[]> {
  const graph = new Graph();
  for (const unit of units) for (const statement of unit.module.body) graph.add(unit, statement);
  const advisers = new Map<Check, string[]>();
  for (const agent of graph.agents) {
    for (const vertex of graph.reachedFrom(agent)) {
      if (!("kind" in vertex) || (vertex.kind !== "Check" && vertex.kind !== "When")) continue;
      advisers.set(vertex, [...(advisers.get(vertex) ?? []), agent.name]);
    }
  }
  return advisers;
}

class Graph {
  readonly agents: Variable[] = [];
  private readonly edges = new Map<Vertex, Vertex[]>();

  add(unit: Unit, statement: Node): void {
    const inner = innerOf(statement);
    const declared = declaredBy(unit, statement);
    if (declared && statement.kind === "Agent") this.agents.push(declared);
    else this.link(statement, declared);
    for (const part of partsOf(statement, new Set(inner))) this.addPart(unit, statement, part);
    for (const target of targetsOf(statement)) this.link(statement, rootOf(unit, target));
    for (const each of inner) {
      if (each.kind !== "Check" && each.kind !== "When") this.link(statement, each);
      if (["Def", "Rule", "Try"].includes(statement.kind)) this.link(each, statement);
      this.add(unit, each);
    }
  }

  reachedFrom(start: Vertex): Set<Vertex> {
    const reached = new Set([start]);
    for (const vertex of reached) for (const next of this.edges.get(vertex) ?? []) reached.add(next);
    return reached;
  }

  private addPart(unit: Unit, statement: Node, part: Node): void {
    walk(part, (node) => {
      const variable = definitionOf(unit, node)?.variable;
      if (variable) this.link(variable, statement);
      this.link(statement, changedBy(unit, node));
    });
  }

  private link(from: Vertex, to: Vertex | undefined): void {
    if (!to) return;
    const known = this.edges.get(from);
    if (known) known.push(to);
    else this.edges.set(from, [to]);
  }
}

function innerOf(statement: Node): readonly Node[] {
  switch (statement.kind) {
    case "Def":
    case "Agent":
    case "Rule":
      return statement.body;
    case "If":
    case "While":
    case "For":
    case "Try":
      return blocksOf(statement);
    default:
      return [];
  }
}

/** A reading is the model's own word, and `main` or a `settle` can hand an agent only its inputs. */
function partsOf(statement: Node, inner: ReadonlySet<Node>): Node[] {
  if (statement.kind === "Check" || statement.kind === "When") return [statement.condition];
  if (["Read", "Main", "Settle"].includes(statement.kind)) return [];
  return childrenOf(statement).filter((part) => !inner.has(part));
}

function declaredBy({ names }: Unit, statement: Node): Variable | undefined {
  const declares = statement.kind === "Def" || statement.kind === "Agent" || statement.kind === "Rule";
  return declares ? names.references.get(statement.name)?.variable : undefined;
}

function targetsOf(statement: Node): readonly Expression[] {
  if (statement.kind === "AugmentedAssign") return [statement.target];
  return statement.kind === "Assign" ? statement.targets : [];
}

/** The variable that a node binds, or whose value it may change in place. */
function changedBy(unit: Unit, node: Node): Variable | undefined {
  if (node.kind === "Attribute" && MUTATORS.has(node.name)) return rootOf(unit, node.object);
  const reference = node.kind === "Name" ? unit.names.references.get(node) : undefined;
  return reference?.binds && reference.variable.role === "plain" ? reference.variable : undefined;
}

function rootOf(unit: Unit, expression: Expression): Variable | undefined {
  if (expression.kind === "Attribute" || expression.kind === "Subscript") return rootOf(unit, expression.object);
  if (expression.kind === "Call") return rootOf(unit, expression.callee);
  return definitionOf(unit, expression)?.variable;
}
