import { toInteger, toReal } from "../calls/arguments.ts";
import { callOrSuspend } from "../calls/call.ts";
import { entryOf } from "../calls/direct.ts";
import { defineFunctions } from "../calls/function.ts";
import { ONE_ITEM } from "../calls/shape.ts";
import { Dict, dictFromKeys, dictMethods } from "../collections/dict.ts";
import { Range, rangeMethods } from "../collections/range.ts";
import { listMethods, tupleMethods } from "../collections/sequence-methods.ts";
import { List, Tuple } from "../collections/sequences.ts";
import { frozenSetMethods, ShioSet, setMethods } from "../collections/set.ts";
import { Slice } from "../collections/slice.ts";
import { variadic } from "../core/definitions.ts";
import { ShioObject } from "../core/object.ts";
import type { Keywords, Value } from "../core/value.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail, unsupported } from "../errors/exception.ts";
import { iterate, ShioIterator, toArray, toIterator } from "../iteration/iterator.ts";
import { enumerated, filtered, mapped, zipped } from "../iteration/lazy.ts";
import { Float, floatMethods, parseDouble } from "../numbers/float.ts";
import { asInt, intMethods, parseInteger } from "../numbers/int.ts";
import { truncateNumber } from "../numbers/rounding.ts";
import { typeLabel } from "../operators/access.ts";
import { truthy } from "../operators/comparison.ts";
import { makeTranslation, textMethods } from "../text/methods.ts";
import { repr, str } from "../text/repr.ts";
import { BuiltinType, byName, typeOf } from "./type.ts";

function toInt(value: Value = 0, base?: Value): Value {
  if (base !== undefined) {
    const radix = Number(toInteger(base));
    if (radix !== 0 && (radix < 2 || radix > 36)) fail("ValueError", "int() base must be >= 2 and <= 36, or 0");
    if (typeof value === "string") return parseInteger(value, radix);
    fail("TypeError", "int() can't convert non-string with explicit base");
  }
  const int = typeof value === "string" ? parseInteger(value, 10) : truncateNumber(value);
  const wanted = "a string, a bytes-like object or a real number";
  return int ?? fail("TypeError", `int() argument must be ${wanted}, not '${typeLabel(value)}'`);
}

export function toFloat(value: Value = 0): Value {
  if (value instanceof Float) return value;
  if (typeof value === "string") {
    return new Float(parseDouble(value) ?? fail("ValueError", `could not convert string to float: ${repr(value)}`));
  }
  if (value instanceof Decimal || asInt(value) !== undefined) return new Float(toReal(value));
  fail("TypeError", `float() argument must be a string or a real number, not '${typeLabel(value)}'`);
}

function toRange(first: Value, stop?: Value, step: Value = 1): Value {
  return stop === undefined
    ? new Range(0, toInteger(first))
    : new Range(toInteger(first), toInteger(stop), toInteger(step));
}

function toMap([callee = null, ...sources]: Value[]): Value {
  const [only] = sources;
  if (only === undefined) fail("TypeError", "map() must have at least two arguments.");
  const results =
    sources.length === 1
      ? mapped(only, entryOf(callee, ONE_ITEM))
      : mapped(zipped(sources, false), (row) => callOrSuspend(callee, toArray(row)));
  return new ShioIterator("map", results, true);
}

function toReversed(source: Value): Value {
  const items =
    typeof source === "string" ? [...source].reverse() : source instanceof ShioObject && source.reversed?.();
  if (!items) fail("TypeError", `'${typeLabel(source)}' object is not reversible`);
  return new ShioIterator(
    source instanceof List ? "list_reverseiterator" : "reversed",
    items[Symbol.iterator](),
    false,
  );
}

/** What `object()` gives: a value equal only to itself. */
class Sentinel extends ShioObject {
  get typeName(): string {
    return "object";
  }

  override repr(): string {
    return "<object object>";
  }
}

/** No name stands for it, but `type(None)` gives it. */
new BuiltinType("NoneType", { construct: ["", () => null] });

const intType = new BuiltinType("int", { construct: ["x?, /, base?", toInt], methods: intMethods });

export const tupleType = new BuiltinType("tuple", {
  construct: [
    "[iterable]?, /",
    (source = "") => (source instanceof Tuple && source.typeName === "tuple" ? source : new Tuple(toArray(source))),
  ],
  methods: tupleMethods,
});

export const dictType = new BuiltinType("dict", {
  construct: [
    "[iterable]?, /, **keywords",
    variadic((source: Value | undefined, named: Keywords) => new Dict().update(source, named)),
  ],
  methods: dictMethods,
  statics: defineFunctions({ "fromkeys([iterable], value?, /)": dictFromKeys }),
});

export const builtinTypes = byName(
  intType,
  tupleType,
  dictType,
  new BuiltinType("bool", {
    construct: ["x?, /", (value = false) => truthy(value)],
    base: intType,
    methods: intMethods,
  }),
  new BuiltinType("float", {
    construct: ["x?, /", toFloat],
    methods: floatMethods,
    statics: defineFunctions({ "fromhex(string, /)": () => unsupported("float.fromhex()") }),
  }),
  new BuiltinType("str", {
    construct: ["object?", (value = "") => str(value)],
    methods: textMethods,
    statics: defineFunctions({ "maketrans(x, y?, z?, /)": makeTranslation }),
  }),
  new BuiltinType("list", {
    construct: ["[iterable]?, /", (source = "") => new List(toArray(source))],
    methods: listMethods,
  }),
  new BuiltinType("set", {
    construct: ["[iterable]?, /", (source = "") => ShioSet.from(iterate(source))],
    methods: setMethods,
  }),
  new BuiltinType("frozenset", {
    construct: ["[iterable]?, /", (source = "") => ShioSet.from(iterate(source), true)],
    methods: frozenSetMethods,
  }),
  new BuiltinType("range", { construct: ["start, stop?, step?, /", toRange], methods: rangeMethods }),
  new BuiltinType("slice", {
    construct: [
      "start, stop?, step?, /",
      (first, stop, step = null) => (stop === undefined ? new Slice(null, first, null) : new Slice(first, stop, step)),
    ],
  }),
  new BuiltinType("type", { construct: ["object, /", typeOf] }),
  new BuiltinType("object", { construct: ["", () => new Sentinel()] }),
  new BuiltinType("map", { construct: ["*arguments", variadic(toMap)] }),
  new BuiltinType("reversed", { construct: ["sequence, /", toReversed] }),
  new BuiltinType("filter", {
    construct: [
      "function, iterable, /",
      (test, source) => new ShioIterator("filter", filtered(test, toIterator(source), true), true),
    ],
  }),
  new BuiltinType("zip", {
    construct: [
      "*iterables, strict?",
      variadic((sources: Value[], strict: Value = false) => zipped(sources, truthy(strict))),
    ],
  }),
  new BuiltinType("enumerate", {
    construct: ["iterable, start?", (source, start = 0) => enumerated(source, toInteger(start))],
  }),
);
