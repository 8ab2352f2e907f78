import { BoundMethod, indexMethods, type Method } from "../calls/function.ts";
import { ShioModule } from "../calls/module.ts";
import { Dict } from "../collections/dict.ts";
import { Range } from "../collections/range.ts";
import { List, Sequence, Tuple } from "../collections/sequences.ts";
import { ShioObject } from "../core/object.ts";
import { willChange } from "../core/purity.ts";
import { ShioType } from "../core/type.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { asInt, intAttribute, intMethods } from "../numbers/int.ts";
import { getTextItem, textLength } from "../text/code-points.ts";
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
  if (value instanceof Sequence) return value.len();
  if (typeof value === "string") return textLength(value);
  if (value instanceof ShioObject && value.len) return value.len();
  fail("TypeError", `object of type '${typeLabel(value)}' has no len()`);
}

export function getItem(container: Value, index: Value): Value {
  if (typeof index === "number" && holdsItems(container) && index >= 0 && index < container.items.length) {
    return container.items[index] as Value;
  }
  return container instanceof Dict ? container.getItem(index) : getOtherItem(container, index);
}

/** A subclass may make its items on demand. */
function holdsItems(value: Value): value is Sequence {
  return value?.constructor === List || value?.constructor === Tuple;
}

function getOtherItem(container: Value, index: Value): Value {
  if (typeof container === "string") return getTextItem(container, index);
  if (typeof container === "object" && container?.getItem) return container.getItem(index);
  fail("TypeError", `'${typeLabel(container)}' object is not subscriptable`);
}

export function setItem(container: Value, index: Value, item: Value): void {
  if (typeof index === "number" && container instanceof List && index >= 0 && index < container.items.length) {
    willChange(container);
    container.items[index] = item;
  } else if (container instanceof Dict) container.set(index, item);
  else setOtherItem(container, index, item);
}

function setOtherItem(container: Value, index: Value, item: Value): void {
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
  const table = typeof value === "object" ? value?.methodTable() : typeof value === "string" ? textMethods : intMethods;
  return table && (table.index ?? indexMethods(table)).get(name);
}
