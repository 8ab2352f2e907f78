import { NamedTuple, Tuple } from "../collections/sequences.ts";
import { defineMethods } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { type Rounding, roundings } from "../numbers/digits.ts";
import { fromBig } from "../numbers/int.ts";
import { typeLabel } from "../operators/access.ts";
import { decimalSquareRoot, exactProduct, exactSum } from "./arithmetic.ts";
import { Decimal } from "./decimal.ts";
import { signalDecimal } from "./errors.ts";
import { decimalExp, decimalLn, decimalLog10 } from "./transcendental.ts";

export function toDecimal(value: Value): Decimal {
  return Decimal.coerce(value) ?? fail("TypeError", `conversion from ${typeLabel(value)} to Decimal is not supported`);
}

function toRounding(value: Value = null): Rounding {
  if (value === null) return "ROUND_HALF_EVEN";
  for (const rounding of roundings) if (rounding === value) return rounding;
  fail("TypeError", `valid values for rounding are: ${roundings.join(", ")}`);
}

function toIntegral(self: Decimal, rounding?: Value): Decimal {
  const mode = toRounding(rounding);
  return self.exponent >= 0 ? self : self.rescaled(0, mode);
}

/** The greater (`sign` 1) or lesser (-1); between equal values, by sign and then by exponent. */
function extreme(a: Decimal, b: Decimal, sign: number): Decimal {
  const comparison = a.compare(b) || +b.negative - +a.negative || (a.exponent - b.exponent) * (a.negative ? -1 : 1);
  return (comparison * sign >= 0 ? a : b).fitted();
}

export const decimalMethods = defineMethods<Decimal>({
  "quantize(exp, rounding?)": (self, like, rounding) => self.quantize(toDecimal(like).exponent, toRounding(rounding)),
  "to_integral_value(rounding?)": toIntegral,
  "to_integral_exact(rounding?)": toIntegral,
  "to_integral(rounding?)": toIntegral,
  "normalize()": (self) => self.fitted().trimmed(),
  "adjusted()": (self) => self.adjusted,
  "scaleb(other)": (self, shift) => {
    if (toDecimal(shift).exponent !== 0) signalDecimal("InvalidOperation");
    return new Decimal(self.negative, self.coefficient, self.exponent + toDecimal(shift).toNumber()).fitted();
  },
  "sqrt()": (self) => decimalSquareRoot(self),
  "ln()": (self) => decimalLn(self),
  "log10()": (self) => decimalLog10(self),
  "exp()": (self) => decimalExp(self),
  "fma(other, third)": (self, factor, term) =>
    exactSum(exactProduct(self, toDecimal(factor)), toDecimal(term)).fitted(),
  "compare(other)": (self, other) => Decimal.fromInt(self.compare(toDecimal(other)) ?? 0),
  "max(other)": (self, other) => extreme(self, toDecimal(other), 1),
  "min(other)": (self, other) => extreme(self, toDecimal(other), -1),
  "same_quantum(other)": (self, other) => self.exponent === toDecimal(other).exponent,
  "copy_abs()": (self) => self.withSign(false),
  "copy_negate()": (self) => self.withSign(!self.negative),
  "copy_sign(other)": (self, other) => self.withSign(toDecimal(other).negative),
  "is_zero()": (self) => !self.truthy(),
  "is_signed()": (self) => self.negative,
  "is_finite()": () => true,
  "is_infinite()": () => false,
  "is_nan()": () => false,
  "as_integer_ratio()": (self) => new Tuple(self.toRatio().map(fromBig)),
  "as_tuple()": (self) => {
    const digits = new Tuple(Array.from(self.coefficient.toString(), Number));
    return new NamedTuple("DecimalTuple", ["sign", "digits", "exponent"], [+self.negative, digits, self.exponent]);
  },
});
