import { toInteger, toReal } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import { Tuple } from "../collections/sequences.ts";
import { type FunctionDefinitions, variadic } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { integerSquareRoot } from "../decimal/arithmetic.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail } from "../errors/exception.ts";
import { checkIntBits } from "../errors/limits.ts";
import { toArray } from "../iteration/iterator.ts";
import type { Rounding } from "../numbers/digits.ts";
import { Float, floatPower, hasMinusSign, powerOfTwo, splitDouble } from "../numbers/float.ts";
import {
  asInt,
  bitLength,
  divideToDouble,
  fromBig,
  greatestCommonDivisor,
  type Int,
  magnitude,
  truncateToInt,
} from "../numbers/int.ts";
import { preciseExp, preciseLog, preciseNorm, precisePower } from "../numbers/precise.ts";
import { erf, erfc, gamma, logGamma } from "../numbers/special.ts";
import { div, mul } from "../operators/arithmetic.ts";

type Definition = FunctionDefinitions[string];

function refuseDomain(): never {
  fail("ValueError", "math domain error");
}

/** A function of one or two floats. NaN from numbers is a domain error, and infinity from finite ones is `infinite`. */
function real(
  compute: (...inputs: number[]) => number,
  infinite: "overflow" | "pole" | "allowed" = "overflow",
): Definition {
  return (first, second) => {
    const x = toReal(first);
    const result = second === undefined ? compute(x) : compute(x, toReal(second));
    if (Number.isFinite(result)) return new Float(result);
    const inputs = [x, second === undefined ? x : toReal(second)];
    if (Number.isNaN(result) && !inputs.some(Number.isNaN)) refuseDomain();
    if (inputs.every(Number.isFinite) && infinite !== "allowed") {
      return infinite === "pole" ? refuseDomain() : fail("OverflowError", "math range error");
    }
    return new Float(result);
  };
}

function rounder(round: (double: number) => number, rounding: Rounding): Definition {
  return (value) =>
    value instanceof Decimal ? value.toInt(rounding) : (asInt(value) ?? truncateToInt(round(toReal(value))));
}

function logarithm(value: Value, base: "e" | 2 | 10): number {
  const double = typeof value === "bigint" ? Number(value) : toReal(value);
  if (double <= 0) refuseDomain();
  if (typeof value !== "bigint" || Number.isFinite(double)) return preciseLog(double, base);
  const twos = bitLength(value);
  return preciseLog(divideToDouble(value, 1n << BigInt(twos)), base) + preciseLog(2, base) * twos;
}

function power(base: number, exponent: number): number {
  if (base === 0 && exponent < 0 && exponent > -Infinity) refuseDomain();
  return Number.isFinite(base) && Number.isFinite(exponent) ? precisePower(base, exponent) : floatPower(base, exponent);
}

function toNatural(value: Value, complaint: string): bigint {
  const int = BigInt(toInteger(value));
  return int < 0n ? fail("ValueError", complaint) : int;
}

/** `top * (top - 1) * ...`, for `count` factors. */
function fallingProduct(top: bigint, count: bigint): bigint {
  if (count > top) return 0n;
  if (count < 2n) return count === 1n ? top : 1n;
  if (count > 1000n) checkIntBits(Number(count) * bitLength(top));
  const half = count / 2n;
  return fallingProduct(top, half) * fallingProduct(top - half, count - half);
}

function choose(n: Value, k: Value, ordered: boolean): Int {
  const all = toNatural(n, "n must be a non-negative integer");
  const taken = toNatural(k, "k must be a non-negative integer");
  if (ordered || taken > all) return fromBig(fallingProduct(all, taken));
  const fewer = 2n * taken < all ? taken : all - taken;
  return fromBig(fallingProduct(all, fewer) / fallingProduct(fewer, fewer));
}

/** The sum with no rounding but the last. */
export function exactFloatSum(doubles: number[]): number {
  const special = doubles.filter((double) => !Number.isFinite(double));
  if (special.includes(Infinity) && special.includes(-Infinity)) fail("ValueError", "-inf + inf in fsum");
  if (special.length > 0) return special.reduce((a, b) => a + b);
  const parts = doubles.filter((double) => double !== 0).map((double) => [double < 0, ...splitDouble(double)] as const);
  const least = parts.reduce((low, [, , exponent]) => Math.min(low, exponent), 0);
  let total = 0n;
  for (const [negative, mantissa, exponent] of parts)
    total += (negative ? -mantissa : mantissa) << BigInt(exponent - least);
  return divideToDouble(total, 1n << BigInt(-least));
}

function isClose(first: Value, second: Value, relative: Value = new Float(1e-9), absolute: Value = 0): boolean {
  const [a, b] = [toReal(first), toReal(second)];
  if (toReal(relative) < 0 || toReal(absolute) < 0) fail("ValueError", "tolerances must be non-negative");
  if (a === b || !Number.isFinite(a) || !Number.isFinite(b)) return a === b;
  return Math.abs(a - b) <= Math.max(toReal(relative) * Math.max(Math.abs(a), Math.abs(b)), toReal(absolute));
}

function norm(sides: number[]): Float {
  return new Float(sides.every(Number.isFinite) ? preciseNorm(sides) : Math.hypot(...sides));
}

function distance(p: Value, q: Value): Float {
  const [from, to] = [toArray(p).map(toReal), toArray(q).map(toReal)];
  if (from.length !== to.length) fail("ValueError", "both points must have the same number of dimensions");
  return norm(from.map((side, at) => side - (to[at] as number)));
}

function frexp(value: Value): Tuple {
  const double = toReal(value);
  if (double === 0 || !Number.isFinite(double)) return new Tuple([new Float(double), 0]);
  const [mantissa, exponent] = splitDouble(double);
  const size = bitLength(mantissa);
  return new Tuple([new Float((Math.sign(double) * Number(mantissa)) / powerOfTwo(size)), exponent + size]);
}

function ldexp(value: Value, twos: Value): Float {
  const double = toReal(value);
  const shift = asInt(twos) ?? fail("TypeError", "Expected an int as second argument to ldexp.");
  if (double === 0 || !Number.isFinite(double)) return new Float(double);
  const [mantissa, exponent] = splitDouble(double);
  const scale = Math.max(exponent + Number(shift), -1200);
  if (scale + bitLength(mantissa) > 1024) fail("OverflowError", "math range error");
  const size = scale < 0 ? divideToDouble(mantissa, 1n << BigInt(-scale)) : Number(mantissa) * powerOfTwo(scale);
  return new Float(Math.sign(double) * size);
}

function ulp(x: number): number {
  return Number.isFinite(x) ? powerOfTwo(splitDouble(x)[1]) : Math.abs(x);
}

function nextAfter(from: Value, towards: Value): Float {
  const [x, y] = [toReal(from), toReal(towards)];
  if (x === y || Number.isNaN(x) || Number.isNaN(y)) return new Float(x === y ? y : Number.NaN);
  if (x === 0) return new Float(Math.sign(y) * Number.MIN_VALUE);
  const bits = new DataView(new ArrayBuffer(8));
  bits.setFloat64(0, x);
  bits.setBigUint64(0, bits.getBigUint64(0) + (x < y === x > 0 ? 1n : -1n));
  return new Float(bits.getFloat64(0));
}

/** What is left after the nearest multiple of `y`, or the even one at a tie. Every step is exact. */
function remainder(x: number, y: number): number {
  const [size, step] = [Math.abs(x), Math.abs(y)];
  const over = size % step;
  const goesUp = over > step - over || (over === step - over && size % (2 * step) > step);
  return (hasMinusSign(x) ? -1 : 1) * (goesUp ? over - step : over);
}

const toBigs = (values: Value[]): bigint[] => values.map((value) => magnitude(BigInt(toInteger(value))));
const native = [
  "sqrt",
  "cbrt",
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "sinh",
  "cosh",
  "tanh",
  "asinh",
  "acosh",
  "expm1",
] as const;

export const members: [string, Value][] = [
  ...Object.entries({ pi: Math.PI, e: Math.E, tau: 2 * Math.PI, inf: Infinity, nan: Number.NaN }).map(
    ([name, value]): [string, Value] => [name, new Float(value)],
  ),
  ...defineFunctions({
    ...Object.fromEntries(native.map((name) => [`${name}(x, /)`, real(Math[name])])),
    "atanh(x, /)": real(Math.atanh, "pole"),
    "log1p(x, /)": real(Math.log1p, "pole"),
    "gamma(x, /)": real(gamma),
    "lgamma(x, /)": real(logGamma),
    "erf(x, /)": real(erf),
    "erfc(x, /)": real(erfc),
    "atan2(y, x, /)": real(Math.atan2),
    "fabs(x, /)": real(Math.abs),
    "exp(x, /)": real(preciseExp),
    "exp2(x, /)": real((x) => power(2, x)),
    "pow(x, y, /)": real(power),
    "fmod(x, y, /)": real((x, y) => x % y),
    "copysign(x, y, /)": real((x, y) => (hasMinusSign(y) ? -Math.abs(x) : Math.abs(x))),
    "degrees(x, /)": real((x) => x * (180 / Math.PI), "allowed"),
    "radians(x, /)": real((x) => x * (Math.PI / 180)),
    "log(x, base?, /)": (x, base) =>
      base === undefined
        ? new Float(logarithm(x, "e"))
        : div(new Float(logarithm(x, "e")), new Float(logarithm(base, "e"))),
    "log2(x, /)": (x) => new Float(logarithm(x, 2)),
    "log10(x, /)": (x) => new Float(logarithm(x, 10)),
    "floor(x, /)": rounder(Math.floor, "ROUND_FLOOR"),
    "ceil(x, /)": rounder(Math.ceil, "ROUND_CEILING"),
    "trunc(x, /)": rounder(Math.trunc, "ROUND_DOWN"),
    "modf(x, /)": (value) => {
      const x = toReal(value);
      return new Tuple([new Float(Math.abs(x) === Infinity ? Math.sign(x) * 0 : x % 1), new Float(Math.trunc(x))]);
    },
    "frexp(x, /)": frexp,
    "ldexp(x, i, /)": ldexp,
    "ulp(x, /)": real(ulp),
    "nextafter(x, y, /)": nextAfter,
    "remainder(x, y, /)": real(remainder),
    "isfinite(x, /)": (x) => Number.isFinite(toReal(x)),
    "isinf(x, /)": (x) => Math.abs(toReal(x)) === Infinity,
    "isnan(x, /)": (x) => Number.isNaN(toReal(x)),
    "isclose(a, b, *, rel_tol?, abs_tol?)": isClose,
    "hypot(*coordinates)": variadic((sides: Value[]) => norm(sides.map(toReal))),
    "dist([p], [q], /)": distance,
    "fsum([seq], /)": (source) => new Float(exactFloatSum(toArray(source).map(toReal))),
    "prod([iterable], /, *, start?)": (source, start = 1) => toArray(source).reduce((a, b) => mul(a, b), start),
    "isqrt(n, /)": (n) => fromBig(integerSquareRoot(toNatural(n, "isqrt() argument must be nonnegative"))),
    "factorial(n, /)": (n) => choose(toNatural(n, "factorial() not defined for negative values"), n, true),
    "comb(n, k, /)": (n, k) => choose(n, k, false),
    "perm(n, k?, /)": (n, k = null) => choose(n, k ?? n, true),
    "gcd(*integers)": variadic((values: Value[]) => fromBig(toBigs(values).reduce(greatestCommonDivisor, 0n))),
    "lcm(*integers)": variadic((values: Value[]) =>
      fromBig(toBigs(values).reduce((a, b) => (a * b === 0n ? 0n : (a * b) / greatestCommonDivisor(a, b)), 1n)),
    ),
  }),
];
