import { Struct } from "../collections/dict.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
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

export function isCallable(value: Value): boolean {
  return value instanceof ShioObject && value.invoke !== undefined;
}
