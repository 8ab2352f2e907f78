// What an expression holds, as far as declarations show: a declared or basic type, a document or a decision table.

import type { Call, Expression, Field, Read, TypeDeclaration, TypeExpression } from "@shio/parser";
import { definitionOf, type Unit } from "../program/unit.ts";
import { meaningOf } from "../rules/types.ts";
import { type Node, targetNames } from "../tree/walk.ts";
import { isGlobal, soleBinding, type Variable } from "./scope.ts";

export interface Typed {
  kind: "typed";
  /** The file in which the type is written. */
  unit: Unit;
  type: TypeExpression;
  /** For a reading or a part of one. `path` is as the flow analysis spells it. */
  origin?: { read: Read; path: string } | undefined;
}

export type Held = Typed | { kind: "table"; name: string };

export interface Declared {
  unit: Unit;
  declaration: TypeDeclaration;
}

const SAME_ITEMS = ["sorted", "reversed", "list", "tuple"];
const DEEPEST = 50;

export function heldBy(unit: Unit, node: Node, depth = 0): Held | undefined {
  if (depth > DEEPEST) return undefined;
  switch (node.kind) {
    case "Name":
      return heldByVariable(unit, unit.names.references.get(node)?.variable, depth + 1);
    case "Attribute":
      return memberOf(heldBy(unit, node.object, depth + 1), node.name);
    case "Subscript": {
      const whole = heldBy(unit, node.object, depth + 1);
      const key = textOf(node.index);
      return node.index.kind === "Slice" ? whole : key === undefined ? itemOf(whole) : memberOf(whole, key);
    }
    case "Call":
      return resultOf(unit, node, depth + 1);
    default:
      return undefined;
  }
}

export function declaredOf(held: Held | undefined): Declared | undefined {
  if (held?.kind !== "typed") return undefined;
  const type = required(held.type);
  const meaning = type.kind === "Named" ? meaningOf(held.unit, type) : undefined;
  return meaning?.kind === "declared" ? meaning : undefined;
}

export function isSource(held: Held | undefined): boolean {
  const type = held?.kind === "typed" ? required(held.type) : undefined;
  return type?.kind === "Named" && type.name.id === "Source";
}

export function fieldOf(declared: Declared | undefined, name: string): Field | undefined {
  return declared?.declaration.fields.find((field) => field.name.id === name);
}

function memberOf(whole: Held | undefined, name: string): Typed | undefined {
  const declared = declaredOf(whole);
  const field = fieldOf(declared, name);
  if (!declared || !field || whole?.kind !== "typed") return undefined;
  const origin = whole.origin && { read: whole.origin.read, path: `${whole.origin.path}.${name}` };
  return { kind: "typed", unit: declared.unit, type: field.type, origin };
}

export function textOf(node: Node | undefined): string | undefined {
  return node?.kind === "Constant" && typeof node.value === "string" ? node.value : undefined;
}

function heldByVariable(unit: Unit, variable: Variable | undefined, depth: number): Held | undefined {
  const [binding] = variable?.bindings ?? [];
  if (!variable || !binding) return undefined;
  if ("kind" in binding && binding.kind === "Read") {
    const spell = (read: Read): string => unit.file.slice(read.type);
    if (variable.bindings.some((other) => "kind" in other && other.kind === "Read" && spell(other) !== spell(binding)))
      return undefined;
    return { kind: "typed", unit, type: binding.type, origin: { read: binding, path: binding.name.id } };
  }
  if (variable.bindings.length > 1) return undefined;
  if (!("kind" in binding)) return binding.type ? { kind: "typed", unit, type: binding.type } : undefined;
  if (binding.kind === "Assign") {
    const isWhole = binding.targets.some((target) => target.kind === "Name" && target.id === variable.name);
    return isWhole ? heldBy(unit, binding.value, depth) : undefined;
  }
  const owner = variable.scope?.node;
  const loops = binding.kind === "For" ? [binding] : owner && "clauses" in owner ? owner.clauses : [];
  const loop = loops.find(({ target }) => targetNames(target).some(({ id }) => id === variable.name));
  return loop && turnOf(unit, loop.target, loop.iterable, variable.name, depth);
}

/** What a loop gives the name at each turn. */
function turnOf(unit: Unit, target: Expression, iterable: Expression, name: string, depth: number): Held | undefined {
  if (target.kind === "Name") return target.id === name ? itemOf(heldBy(unit, iterable, depth)) : undefined;
  if (target.kind !== "Tuple" || iterable.kind !== "Call") return undefined;
  const counts = isGlobal(unit.names, iterable.callee, "enumerate");
  if (!counts && !isGlobal(unit.names, iterable.callee, "zip")) return undefined;
  const place = target.items.findIndex((item) => targetNames(item).some(({ id }) => id === name));
  const [inner, items] = [target.items[place], iterable.args[counts ? place - 1 : place]];
  return inner && items && turnOf(unit, inner, items, name, depth);
}

function resultOf(unit: Unit, { callee, args: [first] }: Call, depth: number): Held | undefined {
  const table = textOf(first);
  if (isGlobal(unit.names, callee, "in_force")) return table === undefined ? undefined : { kind: "table", name: table };
  if (SAME_ITEMS.some((name) => isGlobal(unit.names, callee, name))) return first && heldBy(unit, first, depth);
  if (callee.kind === "Name" && isGlobal(unit.names, callee, "Source")) {
    return { kind: "typed", unit, type: { ...callee, kind: "Named", name: callee, member: null, args: [] } };
  }
  const definition = definitionOf(unit, callee);
  const made = soleBinding(definition?.variable);
  if (!definition || made?.kind !== "Type") return undefined;
  const type: TypeExpression = { ...made.name, kind: "Named", name: made.name, member: null, args: [] };
  return { kind: "typed", unit: definition.unit, type };
}

function itemOf(list: Held | undefined): Typed | undefined {
  if (list?.kind !== "typed") return undefined;
  const type = required(list.type);
  const [item, second] = type.kind === "Named" ? type.args : [];
  return item && !second ? { ...list, type: item } : undefined;
}

function required(type: TypeExpression): TypeExpression {
  return type.kind === "Optional" ? type.inner : type;
}
