import { toInteger, toText } from "../calls/arguments.ts";
import { defineFunctions, Fn } from "../calls/function.ts";
import { Tuple } from "../collections/sequences.ts";
import { type FunctionDefinitions, variadic } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { getItem } from "../operators/access.ts";
import * as arithmetic from "../operators/arithmetic.ts";
import * as comparison from "../operators/comparison.ts";
import { getDataField } from "../operators/fields.ts";

function getter(name: string, get: (value: Value, key: Value) => Value): FunctionDefinitions[string] {
  return variadic(
    (first: Value, more: Value[]) =>
      new Fn(name, "obj, /", (value: Value) =>
        more.length === 0 ? get(value, first) : new Tuple([first, ...more].map((key) => get(value, key))),
      ),
  );
}

export const members = defineFunctions({
  "itemgetter(item, /, *items)": getter("itemgetter", getItem),
  "attrgetter(attr, /, *attrs)": getter("attrgetter", (value, path) =>
    toText(path).split(".").reduce(getDataField, value),
  ),
  "add(a, b, /)": arithmetic.add,
  "sub(a, b, /)": arithmetic.sub,
  "mul(a, b, /)": arithmetic.mul,
  "truediv(a, b, /)": arithmetic.div,
  "floordiv(a, b, /)": arithmetic.floorDiv,
  "mod(a, b, /)": arithmetic.mod,
  "pow(a, b, /)": arithmetic.pow,
  "lshift(a, b, /)": arithmetic.shiftLeft,
  "rshift(a, b, /)": arithmetic.shiftRight,
  "and_(a, b, /)": arithmetic.bitAnd,
  "or_(a, b, /)": arithmetic.bitOr,
  "xor(a, b, /)": arithmetic.bitXor,
  "neg(a, /)": arithmetic.neg,
  "pos(a, /)": arithmetic.pos,
  "abs(a, /)": arithmetic.absolute,
  "invert(a, /)": arithmetic.invert,
  "index(a, /)": toInteger,
  "lt(a, b, /)": comparison.lessThan,
  "le(a, b, /)": comparison.lessEqual,
  "gt(a, b, /)": comparison.greaterThan,
  "ge(a, b, /)": comparison.greaterEqual,
  "eq(a, b, /)": comparison.equals,
  "ne(a, b, /)": (a, b) => !comparison.equals(a, b),
  "is_(a, b, /)": comparison.identical,
  "is_not(a, b, /)": (a, b) => !comparison.identical(a, b),
  "truth(a, /)": comparison.truthy,
  "not_(a, /)": (a) => !comparison.truthy(a),
  "contains([a], b, /)": comparison.contains,
  "getitem(a, b, /)": getItem,
});
