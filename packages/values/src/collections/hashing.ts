import type { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";

const identities = new WeakMap<ShioObject, number>();
let identityCount = 0;

export function refuseHash(value: ShioObject): never {
  fail("TypeError", `unhashable type: '${value.qualifiedTypeName}'`);
}

/** A value's part in the hash key of a tuple or frozenset. No part is the start of another. */
export function hashPart(value: Value): string {
  if (typeof value === "string") return `${value.length}"${value}`;
  if (typeof value !== "object") return `${typeof value === "boolean" ? +value : value},`;
  if (value === null) return "N";
  const key = value.hashKey();
  if (typeof key === "string") return `${key.length}<${key}`;
  if (typeof key !== "object") return `${key},`;
  if (!identities.has(key)) identities.set(key, identityCount++);
  return `${identities.get(key)}#`;
}
