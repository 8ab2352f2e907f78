import { Struct } from "../collections/dict.ts";
import { Tuple } from "../collections/sequences.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail, unsupported } from "../errors/exception.ts";
import { findAttribute, typeLabel } from "./access.ts";

/** An attribute whose name is computed may be a data field only: never a method, a function or a private name. */
export function findDataField(value: Value, name: string): Value | undefined {
  if (name.startsWith("_") && !(value instanceof Struct) && name !== "__name__") return undefined;
  const found = findAttribute(value, name);
  if (!isCallable(found ?? null)) return found;
  fail("TypeError", `'${name}' is not a data field; write .${name} to use it`);
}

export function getDataField(value: Value, name: string): Value {
  const found = findDataField(value, name);
  return found === undefined
    ? fail("AttributeError", `'${typeLabel(value)}' object has no attribute '${name}'`)
    : found;
}

/** The types on which Python, too, can set no attribute. */
const SEALED = new Set("NoneType bool int float str list tuple dict set frozenset range slice".split(" "));

/** `value.name = ...`, which never succeeds. It is an `AttributeError` only where Python's would be. */
export function refuseAttribute(value: Value, name: string): never {
  const [type, exists] = [typeLabel(value), findAttribute(value, name) !== undefined];
  if (value instanceof Struct || !(SEALED.has(type) || value instanceof Tuple))
    unsupported("assigning to an attribute");
  if (!exists) fail("AttributeError", `'${type}' object has no attribute '${name}'`);
  fail("AttributeError", `'${type}' object attribute '${name}' is read-only`);
}

export function isCallable(value: Value): boolean {
  return value instanceof ShioObject && value.invoke !== undefined;
}
