import type { Agent, Call, Clause, Def, Expression, Lambda, Parameter } from "@shio/parser";
import { type Scope, soleBinding, type Variable } from "../names/scope.ts";
import { definitionOf, type Unit } from "../program/unit.ts";
import { isData } from "../rules/types.ts";
import { argumentsOf, receivers } from "../tree/arguments.ts";
import { childrenOf, type Node } from "../tree/walk.ts";
import { Cell, Fact, type Graph } from "./graph.ts";
import { SCALAR_BUILTINS, storesInFirstArgument, storesInObject, WAITING_NAMES } from "./library.ts";

/** Adds what one file's code implies to the graph. */
export class Builder {
  private scope: Scope;

  constructor(
    private readonly graph: Graph,
    private readonly unit: Unit,
  ) {
    this.scope = unit.names.top;
  }

  statements(nodes: readonly Node[]): void {
    for (const node of nodes) this.visit(node);
  }

  private visit(node: Node): Cell {
    switch (node.kind) {
      case "Name":
      case "Attribute":
        return this.named(node);
      case "Call":
        return this.call(node);
      case "Lambda":
        return this.function(node);
      case "Def":
      case "Agent":
        return this.assign(node.name, this.function(node));
      case "ListComprehension":
      case "SetComprehension":
      case "DictComprehension":
      case "Generator":
        return this.comprehension(node, node.clauses, "key" in node ? [node.key, node.item] : [node.item]);
      case "Starred":
        return this.iterate(node.value);
      case "Comparison":
        this.visit(node.left);
        for (const link of node.links) link.operator.endsWith("in") ? this.iterate(link.right) : this.visit(link.right);
        return new Cell();
      case "Template":
      case "Unary":
        this.statements(childrenOf(node));
        return new Cell();
      case "Walrus":
        return this.assign(node.target, this.visit(node.value));
      case "Model":
        return this.assign(node.name, this.visit(node.value));
      case "Tool":
        return this.assign(node.name, this.mayWait(childrenOf(node)));
      case "Guard":
        return this.mayWait(childrenOf(node));
      case "ToolCall": {
        const result = this.mayWait([node.call]);
        this.graph.always.implies(this.graph.waits(this.scope));
        if (node.result === "return") return result.flowTo(this.graph.cell(this.scope));
        return node.result ? this.assign(node.result, result) : result;
      }
      case "Assign": {
        const value = this.visit(node.value);
        for (const target of node.targets) this.assign(target, value);
        return value;
      }
      case "AugmentedAssign":
        return this.iterate(node.value).storeIn(this.visit(node.target));
      case "For":
        this.assign(
          node.target,
          this.inside(this.unit.names.heads.get(node), true, () => this.iterate(node.iterable)),
        );
        this.statements([...node.body, ...node.otherwise]);
        return new Cell();
      case "Return":
        return this.visitAll(childrenOf(node)).flowTo(this.graph.cell(this.scope));
      case "Raise":
        return this.visitAll(childrenOf(node)).flowTo(this.graph.raised);
      case "Try":
        for (const { name } of node.handlers) if (name) this.assign(name, this.graph.raised);
        this.statements(childrenOf(node));
        return new Cell();
      case "Import":
      case "ImportFrom":
        return this.import(node);
      case "Check":
      case "When":
      case "Rule":
      case "Signoff":
      case "Settle":
      case "Main": {
        const scope = this.unit.names.scopes.get(node);
        this.inside(scope, ["Check", "When", "Rule"].includes(node.kind), () => this.statements(childrenOf(node)));
        return node.kind === "Rule" && scope ? this.assign(node.name, this.graph.cell(scope)) : new Cell();
      }
      default:
        return this.visitAll(childrenOf(node));
    }
  }

  private visitAll(nodes: readonly Node[]): Cell {
    return Cell.of(nodes.map((node) => this.visit(node)));
  }

  /** A tool may be the host's, and so may what it gives. */
  private mayWait(parts: readonly Node[]): Cell {
    const cell = this.visitAll(parts);
    this.graph.always.implies(cell.holds);
    return cell;
  }

  private named(node: Extract<Node, { kind: "Name" | "Attribute" }>): Cell {
    const variable = definitionOf(this.unit, node)?.variable;
    if (variable && variable.role !== "global") return this.graph.cell(variable);
    const object = node.kind === "Attribute" ? this.visit(node.object) : undefined;
    const cell = Cell.of(object ? [object] : []);
    if (WAITING_NAMES.has(lastNameOf(node))) this.graph.always.implies(cell.holds);
    if (object && node.kind === "Attribute" && storesInObject(node.name)) cell.fed.implies(object.stored);
    return cell;
  }

  private call(call: Call): Cell {
    const waits = new Fact();
    this.graph.calls.set(call, waits);
    waits.implies(this.graph.waits(this.scope));
    const definition = definitionOf(this.unit, call.callee);
    const target = soleBinding(definition?.variable);
    const scope =
      target?.kind === "Def" || target?.kind === "Agent" ? definition?.unit.names.scopes.get(target) : undefined;
    const args = argumentsOf(call).map((argument) => this.visit(argument));
    if (!scope || (target?.kind !== "Def" && target?.kind !== "Agent")) return this.unknownCall(call, args, waits);
    args.forEach((argument, index) => {
      for (const parameter of receivers(call, index, target.parameters)) {
        const variable = scope.variables.get(parameter.name.id);
        if (variable && definition && !isData(definition.unit, parameter.type))
          argument.flowTo(this.graph.cell(variable));
      }
    });
    this.graph.waits(scope).implies(waits);
    return this.graph.cell(scope);
  }

  private unknownCall(call: Call, args: readonly Cell[], waits: Fact): Cell {
    const callee = this.visit(call.callee);
    const given = Cell.of(args);
    const name = lastNameOf(call.callee);
    callee.holds.implies(waits);
    given.holds.implies(waits);
    given.holds.implies(callee.fed);
    waits.implies(given.fed);
    if (call.callee.kind === "Attribute" && storesInObject(name)) given.storeIn(callee);
    if (args[0] && storesInFirstArgument(name)) given.storeIn(args[0]);
    const isBuiltin = call.callee.kind === "Name" && definitionOf(this.unit, call.callee)?.variable.role === "global";
    if (!isBuiltin) this.graph.leaks.implies(given.stored);
    return isBuiltin && SCALAR_BUILTINS.has(name) ? new Cell() : Cell.of([callee, given]);
  }

  private function(node: Def | Agent | Lambda): Cell {
    const value = new Cell();
    const scope = this.unit.names.scopes.get(node);
    if (!scope) return value;
    for (const parameter of node.parameters) this.parameter(parameter, scope, value);
    if (node.kind === "Agent") this.graph.always.implies(this.graph.waits(scope));
    this.inside(scope, false, () =>
      node.kind === "Lambda" ? this.visit(node.body).flowTo(this.graph.cell(scope)) : this.statements(node.body),
    );
    this.graph.waits(scope).implies(value.holds);
    return this.graph.cell(scope).flowTo(value);
  }

  private parameter(parameter: Parameter, scope: Scope, owner: Cell): void {
    const fallback = parameter.default && this.visit(parameter.default);
    const variable = scope.variables.get(parameter.name.id);
    if (!variable || isData(this.unit, parameter.type)) return;
    const cell = this.graph.cell(variable);
    fallback?.flowTo(cell);
    (scope.kind === "agent" ? this.graph.always : owner.fed).implies(cell.holds);
    if (scope.kind !== "agent") cell.stored.implies(this.graph.leaks);
  }

  private comprehension(node: Node, clauses: readonly Clause[], items: readonly Expression[]): Cell {
    const scope = this.unit.names.scopes.get(node);
    const isLazy = node.kind === "Generator";
    const first = clauses[0] && this.visit(clauses[0].iterable);
    const result = this.inside(scope, !isLazy, () => {
      for (const clause of clauses) {
        this.assign(clause.target, this.iterate(clause.iterable, clause === clauses[0] ? first : undefined));
        this.statements(clause.conditions);
      }
      return this.visitAll(items);
    });
    if (scope && isLazy) this.graph.waits(scope).implies(result.holds);
    return result;
  }

  private import(node: Extract<Node, { kind: "Import" | "ImportFrom" }>): Cell {
    const target = this.unit.imports.get(node);
    const entries = node.kind === "Import" ? [{ imported: null, name: node.name }] : node.names;
    for (const { imported, name } of entries) {
      const exports = target?.kind === "shio" ? target.unit.names.top.variables : new Map<string, Variable>();
      const variables = imported === null ? [...exports.values()] : [exports.get(imported) ?? []].flat();
      const value = Cell.of(variables.map((variable) => this.graph.cell(variable)));
      if (target?.kind === "host" || WAITING_NAMES.has(imported ?? "")) this.graph.always.implies(value.holds);
      this.assign(name, value);
    }
    return new Cell();
  }

  private assign(target: Expression, value: Cell): Cell {
    if (target.kind === "Name") {
      const variable = this.unit.names.references.get(target)?.variable;
      if (variable) value.flowTo(this.graph.cell(variable));
    } else if (target.kind === "Starred") {
      this.assign(target.value, value);
    } else if (target.kind === "Tuple" || target.kind === "List") {
      this.iterate(target, value);
      for (const item of target.items) this.assign(item, value);
    } else if (target.kind === "Attribute") {
      this.visit(target.object);
    } else if (target.kind === "Subscript") {
      if (target.index.kind === "Slice") this.iterate(target, value);
      Cell.of([value, this.visit(target.index)]).storeIn(this.visit(target.object));
    }
    return value;
  }

  /** Notes that `value` is iterated over here. For unpacking, the expression that stands for it is the target. */
  private iterate(expression: Expression, value: Cell = this.visit(expression)): Cell {
    this.graph.iterations.set(expression, value.holds);
    value.holds.implies(this.graph.waits(this.scope));
    return value;
  }

  private inside<Result>(scope: Scope | undefined, runsInPlace: boolean, build: () => Result): Result {
    const outer = this.scope;
    if (scope && runsInPlace) this.graph.waits(scope).implies(this.graph.waits(outer));
    this.scope = scope ?? outer;
    const result = build();
    this.scope = outer;
    return result;
  }
}

function lastNameOf(node: Node): string {
  if (node.kind === "Name") return node.id;
  return node.kind === "Attribute" ? node.name : "";
}
