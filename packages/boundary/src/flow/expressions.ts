import type { Call, Check, Clause, DictDisplay, Expression, Name } from "@shio/parser";
import { isGlobal } from "../names/scope.ts";
import { definitionOf } from "../program/unit.ts";
import { checkNamedBy } from "../rules/results.ts";
import { childrenOf, type Node } from "../tree/walk.ts";
import { call } from "./calls.ts";
import { CLEAN, join, marksOf, mixed, type Trace } from "./trace.ts";
import type { Tracer } from "./tracer.ts";

export function evaluate(at: Tracer, node: Node): Trace {
  switch (node.kind) {
    case "Name":
      return named(at, node);
    case "Attribute":
      return declared(at, node) ?? at.world.marks.select(evaluate(at, node.object), node.name);
    case "Subscript":
      return item(at, evaluate(at, node.object), node.index);
    case "Call":
      return consulted(at, node) ?? call(at, node);
    case "Lambda":
      return at.closure(node);
    case "Dict":
      return dict(at, node);
    case "List":
    case "Tuple":
    case "Set":
    case "Starred":
      return all(at, childrenOf(node));
    case "ListComprehension":
    case "SetComprehension":
    case "Generator":
    case "DictComprehension":
      return comprehension(at, node.clauses, "key" in node ? [node.key, node.item] : [node.item]);
    case "Walrus":
      return at.assign(node.target, evaluate(at, node.value));
    case "Conditional":
      return at.guardedBy(test(at, node.test), () => join(at.guards, all(at, [node.whenTrue, node.whenFalse])));
    case "Logical":
      return at.guardedBy(CLEAN, () => join(...node.operands.map((operand) => at.guard(test(at, operand)))));
    case "Unary":
      return node.operator === "not"
        ? withoutContainers(test(at, node.operand))
        : computed(at, all(at, [node.operand]));
    case "Comparison": {
      const operands = all(at, childrenOf(node));
      return node.links.every(({ operator }) => operator.startsWith("is"))
        ? truthOf(at, operands, node.links)
        : computed(at, operands);
    }
    default:
      return computed(at, all(at, childrenOf(node)));
  }
}

export function all(at: Tracer, nodes: readonly Node[]): Trace {
  return join(...nodes.map((node) => evaluate(at, node)));
}

/** Evaluates something for its truth. That a list is not empty says nothing of its items. */
export function test(at: Tracer, node: Expression): Trace {
  const value = evaluate(at, node);
  computed(at, withoutContainers(value));
  return value;
}

/** The result of an operation that looks at its operands. */
export function computed(at: Tracer, operands: Trace): Trace {
  for (const field of marksOf(operands, "field")) at.effects.examined.add(field);
  return operands;
}

export function withoutContainers(trace: Trace): Trace {
  return new Set([...mixed(trace)].filter((mark) => mark.kind !== "field" || !mark.isContainer));
}

/** `x is None` asks only whether there is a value; `x is True` looks at it. */
function truthOf(at: Tracer, operands: Trace, links: readonly { right: Expression }[]): Trace {
  const isPresence = links.every(({ right }) => right.kind === "Constant" && right.value === null);
  return isPresence ? new Set(marksOf(operands, "result")) : computed(at, operands);
}

function named(at: Tracer, name: Name): Trace {
  const variable = at.unit.names.references.get(name)?.variable;
  if (variable?.role === "check") return at.consult(checksOf(variable.bindings));
  if (variable?.role === "checks") {
    const variables = [...(variable.scope?.variables.values() ?? [])].filter(({ role }) => role === "check");
    const checks = checksOf(variables.flatMap(({ bindings }) => bindings));
    return at.consult(
      checks.filter((check) => check.kind === "Check" && at.world.checks.has(check) && check.start < name.start),
    );
  }
  const trace = declared(at, name) ?? (variable ? at.activation.get(variable) : CLEAN);
  if (at.inCheck) for (const field of marksOf(trace, "field")) at.world.tested.add(field.read);
  return trace;
}

/** What a name stands for when it is declared in another file. */
function declared(at: Tracer, node: Node): Trace | undefined {
  const definition = definitionOf(at.unit, node);
  return definition && definition.unit !== at.unit
    ? at.world.modules.get(definition.unit)?.get(definition.variable)
    : undefined;
}

/** `checks.passed("name")` and its kin depend on one check, not on all. */
function consulted(at: Tracer, node: Call): Trace | undefined {
  const argument = checkNamedBy(at.unit, node);
  if (argument?.kind === "Name" && at.unit.names.references.get(argument)?.variable.role === "check")
    return named(at, argument);
  if (argument?.kind !== "Constant" || node.callee.kind !== "Attribute" || node.callee.object.kind !== "Name")
    return undefined;
  const agent = at.unit.names.references.get(node.callee.object)?.variable.scope;
  return at.consult(checksOf(agent?.variables.get(String(argument.value))?.bindings ?? []));
}

export function checksOf(bindings: readonly object[]): Check[] {
  return bindings.filter(
    (binding): binding is Check => "kind" in binding && (binding.kind === "Check" || binding.kind === "When"),
  );
}

/** A model that chooses the key chooses the value, so the key's marks stay on it. */
export function item(at: Tracer, container: Trace, index: Expression): Trace {
  if (index.kind !== "Constant")
    return join(index.kind === "Slice" ? container : mixed(container), computed(at, evaluate(at, index)));
  return typeof index.value === "string" ? at.world.marks.select(container, index.value) : container;
}

function dict(at: Tracer, node: DictDisplay): Trace {
  const entries = node.entries.map(({ key, value }) => {
    const trace = evaluate(at, value);
    if (key?.kind === "Constant" && typeof key.value === "string") return at.world.marks.underKey(key.value, trace);
    return key ? mixed(join(evaluate(at, key), trace)) : trace;
  });
  return join(...entries);
}

function comprehension(at: Tracer, clauses: readonly Clause[], items: readonly Expression[]): Trace {
  return at.guardedBy(CLEAN, () => {
    for (const { target, iterable, conditions } of clauses) {
      at.assign(target, iterated(at, iterable, target));
      for (const condition of conditions) at.guard(test(at, condition));
    }
    return join(all(at, items), at.guards);
  });
}

/** What a loop's target takes. `enumerate` and `zip` only pair things up, so each name gets its own part. */
export function iterated(at: Tracer, iterable: Expression, target: Expression): Trace {
  if (iterable.kind !== "Call" || target.kind !== "Tuple" || iterable.keywords.length > 0)
    return evaluate(at, iterable);
  const isCounted = isGlobal(at.unit.names, iterable.callee, "enumerate");
  const targets = isCounted ? target.items.slice(1) : target.items;
  if (!(isCounted || isGlobal(at.unit.names, iterable.callee, "zip")) || targets.length !== iterable.args.length) {
    return evaluate(at, iterable);
  }
  for (const [index, part] of targets.entries()) at.assign(part, all(at, iterable.args.slice(index, index + 1)));
  return CLEAN;
}
