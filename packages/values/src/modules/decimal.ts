import { BuiltinType, byName } from "../builtins/type.ts";
import { toInteger } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import { Sequence } from "../collections/sequences.ts";
import type { Value } from "../core/value.ts";
import { DECIMAL_PRECISION, Decimal, refuseNonFinite } from "../decimal/decimal.ts";
import { decimalErrors, signalDecimal } from "../decimal/errors.ts";
import { decimalMethods, toDecimal } from "../decimal/methods.ts";
import { fail, unsupported } from "../errors/exception.ts";
import { toArray, unpack } from "../iteration/iterator.ts";
import { roundings } from "../numbers/digits.ts";
import { exactDigits, Float, hasMinusSign } from "../numbers/float.ts";
import { repr } from "../text/repr.ts";

function construct(value: Value = 0): Decimal {
  if (typeof value === "string") {
    const parsed = Decimal.parse(value);
    if (parsed === undefined && /^\s*[+-]?(inf(inity)?|s?nan\d*)\s*$/i.test(value)) refuseNonFinite();
    return parsed ?? signalDecimal("InvalidOperation", "ConversionSyntax");
  }
  if (value instanceof Sequence) return fromParts(unpack(value, 3));
  if (!(value instanceof Float)) return toDecimal(value);
  return Number.isFinite(value.value)
    ? Decimal.fromDigits(hasMinusSign(value.value), exactDigits(value.value))
    : refuseNonFinite();
}

function fromParts([sign = null, digits = null, exponent = null]: Value[]): Decimal {
  const spelled = toArray(digits).map(repr);
  const isValid = (sign === 0 || sign === 1) && spelled.every((digit) => digit.length === 1);
  const parsed = isValid ? Decimal.parse(`${sign ? "-" : ""}0${spelled.join("")}e${repr(exponent)}`) : undefined;
  return parsed ?? fail("ValueError", "a Decimal's parts are a sign (0 or 1), a tuple of digits and an exponent");
}

const refuseContext = (): never =>
  unsupported(
    `decimal contexts: arithmetic keeps ${DECIMAL_PRECISION} digits, so round with quantize(exp, rounding=...)`,
  );

export const members: [string, Value][] = [
  ...roundings.map((rounding): [string, Value] => [rounding, rounding]),
  ...Object.entries(decimalErrors()),
  ...defineFunctions({ "getcontext()": refuseContext, "localcontext(ctx?)": refuseContext }),
  ...byName(
    new BuiltinType("decimal.Decimal", {
      construct: ["value?", construct],
      methods: decimalMethods,
      statics: defineFunctions({
        "from_float(f, /)": (value) => construct(value instanceof Float ? value : toInteger(value)),
      }),
    }),
  ),
];
