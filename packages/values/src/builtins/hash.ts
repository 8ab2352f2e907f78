import { mixHash } from "../collections/hashing.ts";
import { Tuple } from "../collections/sequences.ts";
import type { Value } from "../core/value.ts";
import { fromBig, magnitude } from "../numbers/int.ts";

const MODULUS = 2n ** 61n - 1n;
const [PRIME_1, PRIME_2, PRIME_5] = [11400714785074694791n, 14029467366897019727n, 2870177450012600261n];

/** CPython's hash for ints, floats and tuples of them. Other values get one that is the same in every run. */
export function hash(value: Value): Value {
  return fromBig(hashOf(value));
}

function hashOf(value: Value): bigint {
  if (value instanceof Tuple) return hashOfItems(value.items);
  const key = typeof value === "object" ? value?.hashKey() : typeof value === "boolean" ? Number(value) : value;
  if (typeof key !== "number" && typeof key !== "bigint")
    return BigInt(mixHash(0, typeof key === "string" ? key : null));
  const size = typeof key === "bigint" ? magnitude(key) % MODULUS : hashOfDouble(Math.abs(key));
  return key >= 0 ? size : size === 1n ? -2n : -size;
}

/** Modulo 2^61 - 1, halving is the same as multiplying by 2^60. */
function hashOfDouble(size: number): bigint {
  if (size === Number.POSITIVE_INFINITY) return 314159n;
  let [whole, halvings] = [size, 0];
  for (; !Number.isInteger(whole); halvings++) whole *= 2;
  return (BigInt(whole) << BigInt((60 * halvings) % 61)) % MODULUS;
}

/** The rounds of xxHash. */
function hashOfItems(items: readonly Value[]): bigint {
  let state = PRIME_5;
  for (const item of items) {
    const sum = BigInt.asUintN(64, state + hashOf(item) * PRIME_2);
    state = BigInt.asUintN(64, ((sum << 31n) | (sum >> 33n)) * PRIME_1);
  }
  return BigInt.asIntN(64, state + (BigInt(items.length) ^ PRIME_5 ^ 3527539n));
}
