import { toInteger, toText } from "../calls/arguments.ts";
import { Dict } from "../collections/dict.ts";
import { Range } from "../collections/range.ts";
import { List, Tuple } from "../collections/sequences.ts";
import { ShioSet } from "../collections/set.ts";
import { sortByKeys } from "../collections/sorting.ts";
import { ShioObject } from "../core/object.ts";
import type { Json, Value } from "../core/value.ts";
import { Duration } from "../dates/duration.ts";
import { CivilDate, DateTime, decodeMoment, TimeOfDay } from "../dates/moments.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail } from "../errors/exception.ts";
import { checkDepth } from "../errors/limits.ts";
import { toArray } from "../iteration/iterator.ts";
import { Float, parseDouble } from "../numbers/float.ts";
import { fromBig, type Int } from "../numbers/int.ts";
import { isCollection } from "./host.ts";

// The lossless encoding of records. Ordinary values stay plain JSON; the rest are an object with one `$` marker.
// A dict with a key that starts with `$` is itself marked, so data can never forge a marker.

const LONE_SURROGATE = /([\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff])/;

/** With `ordered`, the order of dicts and sets survives canonical JSON; without, equal ones encode alike. */
export function encode(value: Value, ordered: boolean): Json {
  return encodeAt(value, ordered, 0);
}

function encodeAt(value: Value, ordered: boolean, depth: number): Json {
  if (typeof value === "string") return LONE_SURROGATE.test(value) ? encodeBrokenText(value) : value;
  if (typeof value === "bigint") return { $int: value.toString() };
  if (typeof value !== "object" || value === null) return value;
  if (value.encode) return value.encode(ordered);
  checkDepth(depth);
  const convert = (item: Value): Json => encodeAt(item, ordered, depth + 1);
  if (value instanceof Dict) return encodeDict(value, ordered, convert);
  if (value instanceof Tuple) return { $tuple: value.items.map(convert) };
  if (value instanceof Range) return { $range: [value.start, value.stop, value.step].map(convert) };
  if (value instanceof ShioSet) {
    const items = toArray(value).map(convert);
    return { [`$${value.typeName}`]: ordered ? items : sortedByText(items, (item) => item) };
  }
  return isCollection(value) ? toArray(value).map(convert) : { $opaque: value.typeName };
}

/** Whole stretches as strings, and each lone surrogate as its number. */
function encodeBrokenText(text: string): Json {
  const parts = text.split(LONE_SURROGATE).map((part, at) => (at % 2 === 1 ? part.charCodeAt(0) : part));
  return { $str: parts.filter((part) => part !== "") };
}

function encodeDict(dict: Dict, ordered: boolean, convert: (item: Value) => Json): Json {
  const keys = dict.keyList();
  if (!keys.every(isPlainKey)) {
    const pairs = Array.from(dict.entries(), ([key, item]): [Json, Json] => [convert(key), convert(item)]);
    return { $dict: ordered ? pairs : sortedByText(pairs, ([key]) => key) };
  }
  const object: Record<string, Json> = {};
  for (const key of keys) object[key] = convert(dict.get(key) as Value);
  if (ordered && keys.some((key, at) => at > 0 && key < (keys[at - 1] as string))) object.$order = [...keys];
  return object;
}

function isPlainKey(key: Value): key is string {
  return (
    typeof key === "string" && key[0] !== "$" && key !== "toJSON" && key !== "__proto__" && !LONE_SURROGATE.test(key)
  );
}

function sortedByText<Item>(items: Item[], keyOf: (item: Item) => Json): Item[] {
  return sortByKeys(
    items,
    items.map((item) => JSON.stringify(keyOf(item))),
    false,
  );
}

/** The inverse of `encode`. A dict without `$order` comes back with its keys sorted. Throws ValueError on anything else. */
export function decode(json: Json): Value {
  return decodeAt(json, 0);
}

function decodeAt(json: Json, depth: number): Value {
  if (typeof json === "number") return Number.isSafeInteger(json) ? json + 0 : new Float(json);
  if (typeof json !== "object" || json === null) return json;
  checkDepth(depth);
  const convert = (item: Json): Value => decodeAt(item, depth + 1);
  if (Array.isArray(json)) return new List(json.map(convert));
  const keys = Object.keys(json).filter((key) => key !== "$order");
  const marker = keys.find((key) => key[0] === "$");
  const value =
    marker === undefined
      ? decodeObject(json, keys, convert)
      : keys.length === 1 && decodeMarked(marker, json[marker] as Json, convert);
  return value === undefined || value === false
    ? fail("ValueError", `the encoded value has a malformed ${marker ?? "$order"}`)
    : value;
}

function decodeObject(object: Record<string, Json>, keys: string[], convert: (item: Json) => Value): Dict | undefined {
  const order = object.$order ?? keys.sort();
  if (!Array.isArray(order)) return undefined;
  const dict = new Dict();
  for (const key of order) {
    if (typeof key !== "string" || key === "$order" || !Object.hasOwn(object, key)) return undefined;
    dict.set(key, convert(object[key] as Json));
  }
  return dict.size === keys.length ? dict : undefined;
}

function decodeMarked(marker: string, body: Json, convert: (item: Json) => Value): Value | undefined {
  if (typeof body === "string") return decodeSpelled(marker, body);
  if (!Array.isArray(body)) return undefined;
  switch (marker) {
    case "$tuple":
      return new Tuple(body.map(convert));
    case "$set":
    case "$frozenset":
      return ShioSet.from(body.map(convert), marker === "$frozenset");
    case "$dict":
      if (!body.every((pair) => Array.isArray(pair) && pair.length === 2)) return undefined;
      return Dict.from((body as [Json, Json][]).map(([key, item]) => [convert(key), convert(item)]));
    case "$str":
      return body
        .map((part) => (typeof part === "number" ? String.fromCharCode(part) : toText(convert(part))))
        .join("");
    case "$range":
      return body.length === 3 ? new Range(...(body.map(convert).map(toInteger) as [Int, Int, Int])) : undefined;
    default:
      return undefined;
  }
}

function decodeSpelled(marker: string, text: string): Value | undefined {
  switch (marker) {
    case "$int":
      return /^-?\d+$/.test(text) ? fromBig(BigInt(text)) : undefined;
    case "$float": {
      const double = parseDouble(text);
      return double === undefined ? undefined : new Float(double);
    }
    case "$decimal":
      return Decimal.parse(text);
    case "$date":
      return CivilDate.parse(text);
    case "$datetime":
    case "$time":
      return decodeMoment(marker === "$time" ? TimeOfDay : DateTime, text);
    case "$timedelta":
      return /^-?\d+$/.test(text) ? Duration.of(BigInt(text)) : undefined;
    case "$opaque":
      return new Opaque(text);
    default:
      return undefined;
  }
}

/** Stands for a value that had no encoding. */
export class Opaque extends ShioObject {
  constructor(private readonly name: string) {
    super();
  }

  get typeName(): string {
    return this.name;
  }
}
