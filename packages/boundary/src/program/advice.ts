// Finds which agents' outcomes each check may rest on, so that an outage inside one of them gives no reason code.
//
// Statements and variables form one graph. A variable leads to each statement that names it, a statement to the
// variables that it binds or changes, and a branch or a loop to the statements that it steers. The statements of a
// function, a rule or a `try` lead back to it, and an agent's argument leads to its parameter. One
// search from each agent's name then reaches all that may rest on it. The order of statements is ignored, which errs
// toward giving no reason.

import type { Call, Check, Expression } from "@shio/parser";
import { soleBinding, type Variable } from "../names/scope.ts";
import { MUTATORS } from "../rules/purity.ts";
import { argumentsOf, receivers } from "../tree/arguments.ts";
import { blocksOf, childrenOf, type Node, walk } from "../tree/walk.ts";
import { definitionOf, type Unit } from "./unit.ts";

type Vertex = Node | Variable;

/** What rests on more agents than this is taken to rest on all, which keeps the cost linear. */
const MOST_ADVISERS = 16;

/** For each check or `when` that has any, the names of the agents whose outcomes it may rest on, or `*` for all. */
export function findAdvisers(units: readonly Unit[]): Map<Check, string[]> {
  const graph = new Graph();
  for (const unit of units) for (const statement of unit.module.body) graph.add(unit, statement);
  const advisers = new Map<Check, string[]>();
  for (const [vertex, agents] of graph.spread()) {
    if (!("kind" in vertex) || (vertex.kind !== "Check" && vertex.kind !== "When")) continue;
    advisers.set(vertex, agents.size > MOST_ADVISERS ? ["*"] : [...agents]);
  }
  return advisers;
}

class Graph {
  private readonly agents: Variable[] = [];
  private readonly edges = new Map<Vertex, Vertex[]>();

  add(unit: Unit, statement: Node): void {
    const inner = innerOf(statement);
    const declared = declaredBy(unit, statement);
    if (declared && statement.kind === "Agent") this.agents.push(declared);
    else this.link(statement, declared);
    for (const part of partsOf(statement, new Set(inner))) this.addPart(unit, statement, part);
    for (const target of targetsOf(statement)) this.link(statement, rootOf(unit, target));
    for (const each of inner) {
      this.link(statement, each);
      if (["Def", "Rule", "Try"].includes(statement.kind)) this.link(each, statement);
      this.add(unit, each);
    }
  }

  /** The names of the agents from which each vertex can be reached. */
  spread(): Map<Vertex, Set<string>> {
    const reached = new Map<Vertex, Set<string>>();
    const pending = this.agents.map((agent): [Vertex, string] => [agent, agent.name]);
    for (const [vertex, name] of pending) {
      const names = reached.get(vertex) ?? new Set();
      if (names.has(name) || names.size > MOST_ADVISERS) continue;
      reached.set(vertex, names.add(name));
      for (const next of this.edges.get(vertex) ?? []) pending.push([next, name]);
    }
    return reached;
  }

  private addPart(unit: Unit, statement: Node, part: Node): void {
    walk(part, (node) => {
      this.link(definitionOf(unit, node)?.variable, statement);
      this.link(statement, changedBy(unit, node));
      if (node.kind === "Call") this.addArguments(unit, node);
    });
  }

  private addArguments(unit: Unit, call: Call): void {
    const definition = definitionOf(unit, call.callee);
    const agent = soleBinding(definition?.variable);
    if (agent?.kind !== "Agent") return;
    const scope = definition?.unit.names.scopes.get(agent);
    for (const [index, argument] of argumentsOf(call).entries()) {
      walk(argument, (node) => this.link(definitionOf(unit, node)?.variable, argument));
      for (const { name } of receivers(call, index, agent.parameters))
        this.link(argument, scope?.variables.get(name.id));
    }
  }

  private link(from: Vertex | undefined, to: Vertex | undefined): void {
    if (!from || !to) return;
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

/** The variable that holds what is changed. No agent can change a module's or a built-in's value. */
function rootOf(unit: Unit, expression: Expression): Variable | undefined {
  if (expression.kind === "Attribute" || expression.kind === "Subscript") return rootOf(unit, expression.object);
  if (expression.kind === "Call") return rootOf(unit, expression.callee);
  const variable = definitionOf(unit, expression)?.variable;
  return variable?.scope && variable.scope.kind !== "module" ? variable : undefined;
}
