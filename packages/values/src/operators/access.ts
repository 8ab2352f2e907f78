import { BoundMethod, indexMethods, type Method } from "../calls/function.ts";
import { ShioModule } from "../calls/module.ts";
import { Range } from "../collections/range.ts";
import { List, Tuple } from "../collections/sequences.ts";
import { Slice } from "../collections/slice.ts";
import type { MethodTable } from "../core/definitions.ts";
import { ShioObject } from "../core/object.ts";
import { ShioType } from "../core/type.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { asInt, intAttribute, intMethods } from "../numbers/int.ts";
import { getTextItem, textLength, widePoints } from "../text/code-points.ts";
import { textMethods } from "../text/methods.ts";

export function typeName(value: Value): string {
  if (typeof value === "object") return value === null ? "NoneType" : value.typeName;
  if (typeof value === "string") return "str";
  return typeof value === "boolean" ? "bool" : "int";
}

/** The type's name as error messages give it. */
export function typeLabel(value: Value): string {
  return value instanceof ShioObject ? value.qualifiedTypeName : typeName(value);
}

export function length(value: Value): number {
  if (typeof value === "string") return textLength(value);
  if (typeof value === "object" && value?.len) return value.len();
  fail("TypeError", `object of type '${typeLabel(value)}' has no len()`);
}

export function getItem(container: Value, index: Value): Value {
  if (typeof container === "string") return getTextItem(container, index);
  if (typeof container === "object" && container?.getItem) return container.getItem(index);
  fail("TypeError", `'${typeLabel(container)}' object is not subscriptable`);
}

/** `container[lower:upper]` */
export function getSlice(container: Value, lower: Value, upper: Value): Value {
  if ((lower === null || typeof lower === "number") && (upper === null || typeof upper === "number")) {
    if (typeof container === "string" && widePoints(container) === undefined)
      return container.slice(lower ?? 0, upper ?? container.length);
    if (container instanceof List) return new List(container.items.slice(lower ?? 0, upper ?? container.items.length));
  }
  return getItem(container, new Slice(lower, upper, null));
}

export function setItem(container: Value, index: Value, item: Value): void {
  if (typeof container === "object" && container?.setItem) container.setItem(index, item);
  else fail("TypeError", `'${typeLabel(container)}' object does not support item assignment`);
}

export function deleteItem(container: Value, index: Value): void {
  if (container instanceof ShioObject && container.deleteItem) {
    container.deleteItem(index);
    return;
  }
  const isIndexed = typeof container === "string" || container instanceof Tuple || container instanceof Range;
  const verb = isIndexed && asInt(index) !== undefined ? "doesn't" : "does not";
  fail("TypeError", `'${typeLabel(container)}' object ${verb} support item deletion`);
}

export function getAttribute(value: Value, name: string): Value {
  const found = findAttribute(value, name);
  if (found !== undefined) return found;
  if (value instanceof ShioModule) fail("AttributeError", `module '${value.name}' has no attribute '${name}'`);
  const owner = value instanceof ShioType ? `type object '${value.qualifiedName}'` : `'${typeLabel(value)}' object`;
  fail("AttributeError", `${owner} has no attribute '${name}'`);
}

export function findAttribute(value: Value, name: string): Value | undefined {
  const field = typeof value === "object" ? value?.attribute(name) : intAttribute(value, name);
  if (field !== undefined) return field;
  const method = findMethod(value, name);
  return method && new BoundMethod(value, method);
}

export function findMethod(value: Value, name: string): Method | undefined {
  const table = methodTableOf(value);
  return table && (table.index ?? indexMethods(table)).get(name);
}

export function methodTableOf(value: Value): MethodTable | undefined {
  return typeof value === "object" ? value?.methodTable() : typeof value === "string" ? textMethods : intMethods;
}
