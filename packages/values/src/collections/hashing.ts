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

/** Adds a value to a rough hash. */
export function mixHash(hash: number, value: Value): number {
  return typeof value === "number" ? mix(hash, mixNumber(value)) : mixOther(hash, value);
}

function mixOther(hash: number, value: Value): number {
  const key = typeof value === "object" ? (value?.roughHash?.() ?? value?.hashKey()) : value;
  if (typeof key !== "string")
    return mix(hash, key === undefined || typeof key === "object" ? 1 : mixNumber(Number(key)));
  let mixed = hash;
  for (let at = 0; at < key.length; at++) mixed = Math.imul(mixed ^ key.charCodeAt(at), 0x01000193);
  return mix(mixed, key.length);
}

function mixNumber(number: number): number {
  return (number | 0) === number ? number : number ^ (number * 1_000_003);
}

function mix(hash: number, part: number): number {
  const product = Math.imul(hash ^ part, 0x9e3779b1);
  return product ^ (product >>> 15);
}
