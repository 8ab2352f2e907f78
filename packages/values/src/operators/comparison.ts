import { finishNow } from "../calls/call.ts";
import { Tuple } from "../collections/sequences.ts";
import { type Ordering, ShioObject } from "../core/object.ts";
import { type Steps, Wait } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { iterateOrSuspend, ShioIterator } from "../iteration/iterator.ts";
import { quickDouble } from "../numbers/float.ts";
import { asInt } from "../numbers/int.ts";
import { compareText } from "../text/code-points.ts";
import { typeLabel } from "./access.ts";

export function truthy(value: Value): boolean {
  if (typeof value === "boolean") return value;
  return typeof value === "object" && value !== null ? value.truthy() : Boolean(value);
}

export function identical(a: Value, b: Value): boolean {
  return a === b;
}

export function equals(a: Value, b: Value): boolean {
  if (typeof a === "number" && typeof b === "number") return a === b;
  if (typeof a === "string" && typeof b === "string") return a === b;
  return equalsOthers(a, b);
}

function equalsOthers(a: Value, b: Value): boolean {
  if (a instanceof ShioObject) {
    return a.equals(b) || (b instanceof ShioObject && a.constructor !== b.constructor && b.equals(a));
  }
  if (b instanceof ShioObject) return b.equals(a);
  return (typeof a === "boolean" ? +a : a) === (typeof b === "boolean" ? +b : b);
}

/** Equality as containers see it: a value is always itself, even a NaN. */
export function isSameOrEqual(a: Value, b: Value): boolean {
  if (typeof a === "number" && typeof b === "number") return a === b;
  if (typeof a === "string" && typeof b === "string") return a === b;
  return a === b || equalsOthers(a, b);
}

export function lessThan(a: Value, b: Value): boolean {
  return typeof a === "number" && typeof b === "number" ? a < b : isOrdered("<", a, b);
}

export function lessEqual(a: Value, b: Value): boolean {
  return typeof a === "number" && typeof b === "number" ? a <= b : isOrdered("<=", a, b);
}

export function greaterThan(a: Value, b: Value): boolean {
  return typeof a === "number" && typeof b === "number" ? a > b : isOrdered(">", a, b);
}

export function greaterEqual(a: Value, b: Value): boolean {
  return typeof a === "number" && typeof b === "number" ? a >= b : isOrdered(">=", a, b);
}

const mirrored = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" } as const;

export function isOrdered(ordering: Ordering, a: Value, b: Value): boolean {
  const gap = a instanceof Tuple && b instanceof Tuple ? gapOfItems(a.items, b.items) : gapOf(a, b);
  return Number.isNaN(gap) ? areOthersOrdered(ordering, a, b) : holdsOfGap(ordering, gap);
}

/** Negative, zero or positive for two strings or two plain numbers, and else NaN. */
function gapOf(a: Value, b: Value): number {
  return typeof a === "string" && typeof b === "string" ? compareText(a, b) : quickDouble(a) - quickDouble(b);
}

function gapOfItems(a: Value[], b: Value[]): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const gap = gapOf(a[at] as Value, b[at] as Value);
    if (gap !== 0) return gap;
  }
  return a.length - b.length;
}

function areOthersOrdered(ordering: Ordering, a: Value, b: Value): boolean {
  const left = asInt(a);
  const right = asInt(b);
  if (left !== undefined && right !== undefined) return holds(ordering, left, right);
  return (
    (a instanceof ShioObject ? a.order?.(ordering, b) : undefined) ??
    (b instanceof ShioObject ? b.order?.(mirrored[ordering], a) : undefined) ??
    fail("TypeError", `'${ordering}' not supported between instances of '${typeLabel(a)}' and '${typeLabel(b)}'`)
  );
}

/** Whether the ordering holds between two values, given their difference. */
export function holdsOfGap(ordering: Ordering, gap: number): boolean {
  if (ordering === "<") return gap < 0;
  if (ordering === ">") return gap > 0;
  return ordering === "<=" ? gap <= 0 : gap >= 0;
}

export function holds(ordering: Ordering, a: number | bigint, b: number | bigint): boolean {
  return holdsOfGap(ordering, a < b ? -1 : a > b ? 1 : a <= b ? 0 : Number.NaN);
}

export function contains(container: Value, item: Value): boolean {
  if (typeof container === "string") {
    if (typeof item === "string") return container.includes(item);
    fail("TypeError", `'in <string>' requires string as left operand, not ${typeLabel(item)}`);
  }
  if (container instanceof ShioObject) {
    if (container.contains) return container.contains(item);
    if (container.iterate) return finishNow(search(container, item));
  }
  fail("TypeError", `argument of type '${typeLabel(container)}' is not iterable`);
}

export function* containsOrSuspend(container: Value, item: Value): Steps<boolean> {
  return container instanceof ShioIterator ? yield* search(container, item) : contains(container, item);
}

function* search(container: Value, wanted: Value): Steps<boolean> {
  for (const item of iterateOrSuspend(container)) {
    if (item instanceof Wait) yield item;
    else if (isSameOrEqual(item, wanted)) return true;
  }
  return false;
}
