import { Dict } from "../collections/dict.ts";
import { Range } from "../collections/range.ts";
import { List, Sequence, Tuple } from "../collections/sequences.ts";
import { ShioSet } from "../collections/set.ts";
import { DictView } from "../collections/views.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { DateTime } from "../dates/moments.ts";
import { FixedZone } from "../dates/zone.ts";
import { fail } from "../errors/exception.ts";
import { checkDepth } from "../errors/limits.ts";
import { ShioIterator, toArray } from "../iteration/iterator.ts";
import { Float } from "../numbers/float.ts";
import { fromBig } from "../numbers/int.ts";
import { typeLabel } from "../operators/access.ts";

/** A copy as plain JavaScript data. */
export function toHost(value: Value): unknown {
  return toHostAt(value, 0);
}

function toHostAt(value: Value, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value.toHost) return value.toHost();
  checkDepth(depth);
  const convert = (item: Value): unknown => toHostAt(item, depth + 1);
  if (value instanceof Dict) return dictToHost(value, convert);
  if (value instanceof ShioSet) return new Set(toArray(value).map(convert));
  if (isCollection(value)) return toArray(value).map(convert);
  const hint = value instanceof ShioIterator ? "; make a list of it first" : "";
  fail("TypeError", `a '${typeLabel(value)}' object cannot be passed to JavaScript${hint}`);
}

function dictToHost(dict: Dict, convert: (item: Value) => unknown): object {
  const entries = (): [unknown, unknown][] => dict.entries().map(([key, item]) => [convert(key), convert(item)]);
  const record: Record<string, unknown> = {};
  const keys = dict.keyList();
  if (!keys.every((key) => typeof key === "string")) return new Map(entries());
  for (const key of keys) {
    const item = dict.get(key) as Value;
    // A key that every object inherits, such as `__proto__`, is defined rather than assigned, so it is ordinary data.
    if (!(key in record)) record[key] = convert(item);
    else
      Object.defineProperty(record, key, {
        value: convert(item),
        enumerable: true,
        writable: true,
        configurable: true,
      });
  }
  return record;
}

/** What reads as an array from outside. */
export function isCollection(value: Value): boolean {
  return value instanceof Sequence || value instanceof ShioSet || value instanceof Range || value instanceof DictView;
}

/** A copy of plain JavaScript data. Functions, class instances and objects that hold functions go to `wrap`. */
export function fromHost(data: unknown, wrap: (opaque: object) => Value): Value {
  return fromHostAt(data, wrap, 0);
}

function fromHostAt(data: unknown, wrap: (opaque: object) => Value, depth: number): Value {
  switch (typeof data) {
    case "string":
    case "boolean":
      return data;
    case "number":
      return Number.isSafeInteger(data) ? data + 0 : new Float(data);
    case "bigint":
      return fromBig(data);
    case "function":
      return wrap(data);
    case "symbol":
      return fail("TypeError", "a JavaScript symbol cannot be passed to Shio");
    default:
      return data === undefined || data === null ? null : objectFromHost(data, wrap, depth);
  }
}

function objectFromHost(data: object, wrap: (opaque: object) => Value, depth: number): Value {
  checkDepth(depth);
  const convert = (item: unknown): Value => fromHostAt(item, wrap, depth + 1);
  const toKey = (key: unknown): Value => (Array.isArray(key) ? new Tuple(toArray(convert(key))) : convert(key));
  if (Array.isArray(data)) return new List(Array.from(data, convert));
  const prototype = Object.getPrototypeOf(data);
  if (prototype === Object.prototype || prototype === null) return recordFromHost(data, convert) ?? wrap(data);
  if (data instanceof ShioObject) return copy(data);
  if (data instanceof Date) return dateFromHost(data.getTime());
  if (data instanceof Map) return Dict.from(Array.from(data, ([key, item]) => [toKey(key), convert(item)]));
  if (data instanceof Set) return ShioSet.from(Array.from(data, toKey));
  return wrap(data);
}

function dateFromHost(milliseconds: number): DateTime {
  if (Number.isNaN(milliseconds)) fail("ValueError", "an invalid JavaScript Date cannot be passed to Shio");
  return DateTime.atInstant(BigInt(milliseconds) * 1000n, FixedZone.utc);
}

/** Undefined when the object holds a function. */
function recordFromHost(data: object, convert: (item: unknown) => Value): Dict | undefined {
  const entries = Object.entries(data);
  if (entries.some((entry) => typeof entry[1] === "function")) return undefined;
  return Dict.ofDistinct(
    entries.map((entry) => entry[0]),
    entries.map((entry) => convert(entry[1])),
  );
}

/** A deep copy of containers, born now. Any other value is returned as it is. */
export function copy(value: Value): Value {
  return copyAt(value, 0);
}

function copyAt(value: Value, depth: number): Value {
  if (typeof value !== "object" || !value?.copyWith) return value;
  checkDepth(depth);
  return value.copyWith((item) => copyAt(item, depth + 1));
}
