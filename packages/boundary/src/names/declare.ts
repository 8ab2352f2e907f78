// As in Python, a name that a function binds anywhere is local to all of it. So each scope's names are collected here
// before any use is resolved.

import type { Expression, For, Name, Parameter, Statement } from "@shio/parser";
import type { Report } from "../report.ts";
import { blocksOf, childrenOf, type Node, statementsIn, targetNames, walk } from "../tree/walk.ts";
import type { Role, Scope } from "./scope.ts";

const ROLE_WORDS: Record<Role, string> = {
  plain: "an ordinary name",
  reading: "a reading",
  check: "a check",
  checks: "the agent's checks",
  global: "built in",
};

export class Declarer {
  /** The loops whose head names a reading. */
  readonly readingLoops = new Set<For>();

  constructor(private readonly report: Report) {}

  body(scope: Scope, parameters: readonly Parameter[], body: readonly Statement[]): void {
    for (const parameter of parameters) this.name(scope, parameter.name, "plain", parameter);
    const statements = statementsIn(body);
    for (const statement of statements) {
      if (statement.kind === "Nonlocal") for (const name of statement.names) scope.nonlocals.add(name.id);
      if (statement.kind === "Read") this.name(scope, statement.name, "reading", statement);
    }
    for (const statement of body) this.statement(scope, statement, new Map());
    if (scope.kind === "agent" && !scope.variables.has("checks")) scope.define("checks", "checks");
  }

  /** Declares the targets of the `:=`s in an expression, also those inside its comprehensions. */
  walruses(scope: Scope, expression: Node): void {
    walk(expression, (node) => {
      if (node.kind === "Walrus") this.name(scope, node.target, "plain", node.target);
      if (node.kind !== "Lambda") return true;
      for (const parameter of node.parameters) if (parameter.default) this.walruses(scope, parameter.default);
      return false;
    });
  }

  name(scope: Scope, name: Name, role: Role, binding: Node | Parameter): void {
    if (scope.nonlocals.has(name.id)) return;
    const variable = scope.variables.get(name.id) ?? scope.define(name.id, role);
    variable.bindings.push(binding);
    if (variable.role !== role) this.clash(name, variable.role);
  }

  clash(name: Name, role: Role): void {
    this.report("name-clash", name, `'${name.id}' is already ${ROLE_WORDS[role]} here`, "Give this one another name.");
  }

  /** `items` holds the targets of the loops over readings around the statement, and whether each is a reading. */
  private statement(scope: Scope, statement: Statement, items: ReadonlyMap<string, boolean>): void {
    const isReading = (id: string): boolean => items.get(id) ?? scope.find(id)?.role === "reading";
    if (statement.kind === "For" && scope.kind === "agent" && freeNames(statement.iterable).some(isReading)) {
      this.readingLoops.add(statement);
      const counter = counterOf(statement, isReading);
      const inner = new Map(items);
      for (const name of targetNames(statement.target)) inner.set(name.id, name !== counter);
      for (const child of statement.body) this.statement(scope, child, inner);
      for (const child of statement.otherwise) this.statement(scope, child, items);
      return;
    }
    for (const [name, role, binding] of namesBoundBy(statement)) {
      if (!items.has(name.id)) this.name(scope, name, role, binding);
    }
    for (const expression of ownExpressions(statement)) this.walruses(scope, expression);
    for (const child of blocksOf(statement)) this.statement(scope, child, items);
  }
}

/** In `for i, x in enumerate(...)`, the `i`: it counts, and holds nothing that a model wrote. */
export function counterOf(loop: For, isReading: (id: string) => boolean): Name | null {
  const { iterable, target } = loop;
  if (iterable.kind !== "Call" || iterable.callee.kind !== "Name" || iterable.callee.id !== "enumerate") return null;
  const start = [...iterable.args.slice(1), ...iterable.keywords.map((keyword) => keyword.value)];
  if (iterable.args[0]?.kind === "Starred" || start.flatMap(freeNames).some(isReading)) return null;
  const first = target.kind === "Tuple" || target.kind === "List" ? target.items[0] : undefined;
  return first?.kind === "Name" ? first : null;
}

function namesBoundBy(statement: Statement): [Name, Role, Node][] {
  const plain = (names: Name[]): [Name, Role, Node][] => names.map((name) => [name, "plain", statement]);
  switch (statement.kind) {
    case "Assign":
    case "Delete":
      return plain(statement.targets.flatMap(targetNames));
    case "AugmentedAssign":
    case "For":
      return plain(targetNames(statement.target));
    case "Try":
      return plain(statement.handlers.flatMap((handler) => handler.name ?? []));
    case "ImportFrom":
      return plain(statement.names.map((entry) => entry.name));
    case "InvalidStatement":
      return plain(statement.binds);
    case "ToolCall":
      return plain(statement.result && statement.result !== "return" ? targetNames(statement.result) : []);
    case "Import":
    case "Def":
    case "Agent":
    case "Type":
    case "Model":
    case "Rule":
    case "Tool":
      return plain([statement.name]);
    case "Check":
    case "When":
      return [[statement.name, "check", statement]];
    default:
      return [];
  }
}

/** The expressions of a statement that are evaluated in the statement's own scope. */
function ownExpressions(statement: Statement): Node[] {
  switch (statement.kind) {
    case "Check":
    case "When":
    case "Rule":
    case "Signoff":
    case "Settle":
    case "Main":
      return [];
    case "Def":
    case "Agent":
      return statement.parameters.flatMap((parameter) => parameter.default ?? []);
    default: {
      const blocks = new Set<Node>(blocksOf(statement));
      return childrenOf(statement).filter((child) => !blocks.has(child));
    }
  }
}

/** The names that an expression takes from around it. */
function freeNames(node: Node): string[] {
  if (node.kind === "Name") return [node.id];
  if (node.kind === "Lambda") {
    const own = node.parameters.map((parameter) => parameter.name.id);
    const defaults = node.parameters.flatMap((parameter) => parameter.default ?? []);
    return [...defaults.flatMap(freeNames), ...freeNames(node.body).filter((id) => !own.includes(id))];
  }
  if (!("clauses" in node)) return childrenOf(node).flatMap(freeNames);
  const own = node.clauses.flatMap((clause) => targetNames(clause.target)).map((name) => name.id);
  const [first, ...rest] = childrenOf(node) as [Expression, ...Node[]]; // The first iterable is evaluated outside.
  return [...freeNames(first), ...rest.flatMap(freeNames).filter((id) => !own.includes(id))];
}
