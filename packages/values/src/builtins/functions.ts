import { toInteger, toSize, toText } from "../calls/arguments.ts";
import { callEach, callMethod } from "../calls/call.ts";
import { defineFunctions } from "../calls/function.ts";
import { List, Tuple } from "../collections/sequences.ts";
import { sortThen } from "../collections/sorting.ts";
import { type FunctionDefinitions, variadic } from "../core/definitions.ts";
import { currentWorld } from "../core/purity.ts";
import type { Task } from "../core/suspension.ts";
import { ShioType, TypeUnion } from "../core/type.ts";
import type { Value } from "../core/value.ts";
import { Decimal } from "../decimal/decimal.ts";
import { exceptions, fail, unsupported } from "../errors/exception.ts";
import { format } from "../formatting/format.ts";
import { iterate, ShioIterator, toArray, toIterator } from "../iteration/iterator.ts";
import { calledUntil, findThen } from "../iteration/lazy.ts";
import { Float } from "../numbers/float.ts";
import { asInt, modularPower } from "../numbers/int.ts";
import { roundNumber } from "../numbers/rounding.ts";
import { findAttribute, length, typeLabel, typeName } from "../operators/access.ts";
import { absolute, add, floorDiv, mod, pow } from "../operators/arithmetic.ts";
import { greaterThan, lessThan, truthy } from "../operators/comparison.ts";
import { findDataField, getDataField, isCallable } from "../operators/fields.ts";
import { codePointOf, textLength } from "../text/code-points.ts";
import { ascii, repr, str } from "../text/repr.ts";
import { hash } from "./hash.ts";
import { typeOf } from "./type.ts";

/** As arguments, they take 64 KB of the stack. */
const STACK_FILLER: null[] = Array(8192).fill(null);

function print(values: Value[], separator: Value = null, end: Value = null, file: Value = null): Value {
  const option = (value: Value, name: string): string | null =>
    value === null || typeof value === "string"
      ? value
      : fail("TypeError", `${name} must be None or a string, not ${typeLabel(value)}`);
  const [between, after] = [option(separator, "sep") ?? " ", option(end, "end") ?? "\n"];
  const text = values.map(str).join(between) + after;
  if (file !== null) callMethod(file, "write", [text]);
  else {
    checkStackRoom();
    currentWorld().print(text);
  }
  return null;
}

/** A host's stream that runs out of stack half way can lose all later output, so the RecursionError must come first. */
function checkStackRoom(): void {
  Reflect.apply(() => undefined, undefined, STACK_FILLER);
}

/** `min` or `max`: the first item whose key no later one `beats`. */
function extremeFinder(name: string, beats: (a: Value, b: Value) => boolean): FunctionDefinitions[string] {
  const best = (items: Value[], keys: Value[]): Value => {
    let found = 0;
    for (let at = 1; at < keys.length; at++) if (beats(keys[at] as Value, keys[found] as Value)) found = at;
    return items[found] as Value;
  };
  return variadic((args: Value[], key: Value = null, fallback?: Value) => {
    if (args.length === 0) fail("TypeError", `${name} expected at least 1 argument, got 0`);
    if (args.length > 1 && fallback !== undefined) {
      fail("TypeError", `Cannot specify a default for ${name}() with multiple positional arguments`);
    }
    const items = args.length > 1 ? args : toArray(args[0] as Value);
    if (items.length === 0)
      return fallback === undefined ? fail("ValueError", `${name}() arg is an empty sequence`) : fallback;
    return key === null ? best(items, items) : callEach(key, items, (keys) => best(items, keys));
  });
}

function sum(source: Value, start: Value = 0): Value {
  const items = iterate(source);
  if (typeof start === "string") fail("TypeError", "sum() can't sum strings [use ''.join(seq) instead]");
  let total: Value = start;
  for (const item of items) total = add(total, item);
  return total;
}

function next(iterator: Value, fallback?: Value): Value | Task {
  if (!(iterator instanceof ShioIterator)) fail("TypeError", `'${typeLabel(iterator)}' object is not an iterator`);
  return findThen(
    iterator,
    () => true,
    (item) => {
      if (item === undefined && fallback === undefined) throw exceptions.StopIteration.create();
      return (item === undefined ? fallback : item) as Value;
    },
  );
}

function iter(source: Value, sentinel?: Value): Value {
  if (sentinel === undefined) return toIterator(source);
  if (!isCallable(source)) fail("TypeError", "iter(v, w): v must be callable");
  return new ShioIterator("callable_iterator", calledUntil(source, sentinel), true);
}

function power(base: Value, exponent: Value, modulus: Value = null): Value {
  if (modulus === null) return pow(base, exponent);
  const operands = [base, exponent, modulus];
  if (!operands.some((value) => value instanceof Float) && operands.some((value) => asInt(value) === undefined)) {
    const types = operands.map((value) => `'${typeLabel(value)}'`).join(", ");
    fail("TypeError", `unsupported operand type(s) for ** or pow(): ${types}`);
  }
  const big = (value: Value): bigint =>
    BigInt(asInt(value) ?? fail("TypeError", "pow() 3rd argument not allowed unless all arguments are integers"));
  return modularPower(big(base), big(exponent), big(modulus));
}

function divmod(a: Value, b: Value): Value {
  const isNumber = (value: Value): boolean => value instanceof Float || asInt(value) !== undefined;
  const divides = (value: Value): boolean => isNumber(value) || value instanceof Decimal;
  if (!(divides(a) && divides(b)) && !(typeName(a) === "timedelta" && typeName(b) === "timedelta")) {
    fail("TypeError", `unsupported operand type(s) for divmod(): '${typeLabel(a)}' and '${typeLabel(b)}'`);
  }
  if (isNumber(a) && isNumber(b) && !truthy(b) && (a instanceof Float || b instanceof Float)) {
    fail("ZeroDivisionError", "float divmod()");
  }
  return new Tuple([floorDiv(a, b), mod(a, b)]);
}

function ord(character: Value): Value {
  if (typeof character !== "string")
    fail("TypeError", `ord() expected string of length 1, but ${typeLabel(character)} found`);
  if (textLength(character) === 1) return codePointOf(character);
  fail("TypeError", `ord() expected a character, but string of length ${textLength(character)} found`);
}

function chr(value: Value): Value {
  const point = toSize(value);
  if ((point | 0) !== point) fail("OverflowError", "Python int too large to convert to C int");
  return point >= 0 && point <= 0x10ffff
    ? String.fromCodePoint(point)
    : fail("ValueError", "chr() arg not in range(0x110000)");
}

/** Whether `test` holds for any type in a type, a union or nested tuples of them. */
function anyType(types: Value, test: (type: ShioType) => boolean, complaint: string): boolean {
  if (types instanceof ShioType) return test(types);
  if (types instanceof TypeUnion) return types.choices.some((choice) => test(choice ?? typeOf(null)));
  return types instanceof Tuple
    ? types.items.some((item) => anyType(item, test, complaint))
    : fail("TypeError", complaint);
}

function issubclass(child: Value, types: Value): Value {
  if (!(child instanceof ShioType)) fail("TypeError", "issubclass() arg 1 must be a class");
  const complaint = "issubclass() arg 2 must be a class, a tuple of classes, or a union";
  return anyType(types, (type) => type.name === "object" || child.isSubtypeOf(type), complaint);
}

function toAttributeName(name: Value): string {
  return typeof name === "string" ? name : fail("TypeError", `attribute name must be string, not '${typeLabel(name)}'`);
}

function getattr(value: Value, name: Value, fallback?: Value): Value {
  const field = toAttributeName(name);
  return fallback !== undefined && findDataField(value, field) === undefined ? fallback : getDataField(value, field);
}

function hasattr(value: Value, name: Value): Value {
  const field = toAttributeName(name);
  if (field.startsWith("__") && field !== "__name__") unsupported("dunder attributes; use isinstance() or callable()");
  return (field.startsWith("_") ? findDataField(value, field) : findAttribute(value, field)) !== undefined;
}

export const builtinFunctions = defineFunctions({
  "print(*values, sep?, end?, file?, flush?)": variadic(print),
  "len(obj, /)": length,
  "hash(obj, /)": hash,
  "repr(obj, /)": repr,
  "ascii(obj, /)": ascii,
  "format(value, format_spec?, /)": (value, spec = "") => format(value, toText(spec, "format() argument 2")),
  "abs(x, /)": absolute,
  "round(number, ndigits?)": roundNumber,
  "pow(base, exp, mod?)": power,
  "divmod(x, y, /)": divmod,
  "bin(number, /)": (value) => format(toInteger(value), "#b"),
  "oct(number, /)": (value) => format(toInteger(value), "#o"),
  "hex(number, /)": (value) => format(toInteger(value), "#x"),
  "ord(c, /)": ord,
  "chr(i, /)": chr,
  "min(*[args], key?, default?)": extremeFinder("min", lessThan),
  "max(*[args], key?, default?)": extremeFinder("max", greaterThan),
  "sum([iterable], /, start?)": sum,
  "sorted([iterable], /, *, key?, reverse?)": (source, key = null, reverse = false) =>
    sortThen(toArray(source), key, reverse, (sorted) => new List(sorted)),
  "any(iterable, /)": (source) => findThen(source, truthy, (found) => found !== undefined),
  "all(iterable, /)": (source) =>
    findThen(
      source,
      (item) => !truthy(item),
      (found) => found === undefined,
    ),
  "iter(object, sentinel?, /)": iter,
  "next(iterator, default?, /)": next,
  "callable(obj, /)": isCallable,
  "isinstance(obj, class_or_tuple, /)": (value, types) =>
    anyType(types, (type) => type.isInstance(value), "isinstance() arg 2 must be a type, a tuple of types, or a union"),
  "issubclass(cls, class_or_tuple, /)": issubclass,
  "getattr(object, name, default?, /)": getattr,
  "hasattr(obj, name, /)": hasattr,
});
