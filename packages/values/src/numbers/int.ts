import { toInteger } from "../calls/arguments.ts";
import { Tuple } from "../collections/sequences.ts";
import { defineMethods } from "../core/definitions.ts";
import type { Operator } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { checkIntBits } from "../errors/limits.ts";
import { toAsciiNumber } from "../text/characters.ts";
import { repr } from "../text/repr.ts";
import { divideRounding } from "./digits.ts";
import { Float, floatPower, powerOfTwo } from "./float.ts";

/** A `number` while it is a safe integer, a `bigint` only beyond that. */
export type Int = number | bigint;

const MAX_DIGITS = 4300;
const LEAST_TOO_LONG = 10n ** BigInt(MAX_DIGITS);
const TOO_MANY_DIGITS = `Exceeds the limit (${MAX_DIGITS} digits) for integer string conversion`;

export function isInt(value: Value): value is Int {
  return typeof value === "number" || typeof value === "bigint";
}

/** An int or bool as an int. */
export function asInt(value: Value): Int | undefined {
  if (isInt(value)) return value;
  return typeof value === "boolean" ? +value : undefined;
}

export function fromBig(big: bigint): Int {
  return big >= -9007199254740991n && big <= 9007199254740991n ? Number(big) : big;
}

/** Drops the fraction. */
export function truncateToInt(double: number): Int {
  const whole = Math.trunc(double) + 0;
  if (Number.isSafeInteger(whole)) return whole;
  if (Number.isNaN(whole)) fail("ValueError", "cannot convert float NaN to integer");
  return Number.isFinite(whole) ? BigInt(whole) : fail("OverflowError", "cannot convert float infinity to integer");
}

export function magnitude(big: bigint): bigint {
  return big < 0n ? -big : big;
}

export function bitLength(int: Int): number {
  const hex = magnitude(BigInt(int)).toString(16);
  return hex.length * 4 + 28 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

export function greatestCommonDivisor(a: bigint, b: bigint): bigint {
  while (b !== 0n) [a, b] = [b, a % b];
  return magnitude(a);
}

export function intToText(int: Int): string {
  const isTooLong = typeof int === "bigint" && magnitude(int) >= LEAST_TOO_LONG;
  return isTooLong ? fail("ValueError", TOO_MANY_DIGITS) : String(int);
}

export function operateOnInts(operator: Operator, left: Int, right: Int): Value {
  if (operator === "/") return new Float(divideToDouble(BigInt(left), BigInt(right)));
  if (operator === "**" && right < 0) return new Float(floatPower(intToDouble(left), intToDouble(right)));
  return fromBig(operateOnBig(operator, BigInt(left), BigInt(right)));
}

function operateOnBig(operator: Exclude<Operator, "/">, a: bigint, b: bigint): bigint {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return multiplyBig(a, b);
    case "//":
      if (b === 0n) fail("ZeroDivisionError", "integer division or modulo by zero");
      return a < 0n !== b < 0n && a % b !== 0n ? a / b - 1n : a / b;
    case "%":
      return moduloBig(a, b);
    case "**":
      if (magnitude(a) <= 1n) return a ** (b > 2n ? 2n + (b & 1n) : b);
      checkIntBits(Math.min(Math.log2(Math.abs(Number(a))), bitLength(a)) * Number(b));
      return a ** b;
    case "<<":
    case ">>":
      if (b < 0n) fail("ValueError", "negative shift count");
      if (operator === ">>" || a === 0n) return a >> b;
      checkIntBits(bitLength(a) + Number(b));
      return a << b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
  }
}

const HUGE = 1n << 65536n;

function multiplyBig(a: bigint, b: bigint): bigint {
  if (magnitude(a) > HUGE && magnitude(b) > HUGE) checkIntBits(bitLength(a) + bitLength(b));
  return a * b;
}

function moduloBig(a: bigint, b: bigint): bigint {
  if (b === 0n) fail("ZeroDivisionError", "integer modulo by zero");
  const remainder = a % b;
  return remainder !== 0n && remainder < 0n !== b < 0n ? remainder + b : remainder;
}

/** `a / b`, correctly rounded whatever their size. */
export function divideToDouble(a: bigint, b: bigint): number {
  if (b === 0n) fail("ZeroDivisionError", "division by zero");
  const [top, bottom] = [magnitude(a), magnitude(b)];
  const scaled = (shift: number): [bigint, bigint] =>
    shift > 0 ? [top, bottom << BigInt(shift)] : [top << BigInt(-shift), bottom];
  const gap = bitLength(top) - bitLength(bottom);
  const [high, low] = scaled(gap);
  const unit = Math.max(gap - (high < low ? 53 : 52), -1074);
  const quotient = Number(divideRounding(...scaled(unit), "ROUND_HALF_EVEN", false)) * powerOfTwo(unit);
  if (!Number.isFinite(quotient)) fail("OverflowError", "integer division result too large for a float");
  return a < 0n !== b < 0n ? -quotient : quotient;
}

export function intToDouble(int: Int): number {
  const double = Number(int);
  return Number.isFinite(double) ? double : fail("OverflowError", "int too large to convert to float");
}

/** `pow(base, exponent, modulus)` */
export function modularPower(base: bigint, exponent: bigint, modulus: bigint): Int {
  if (modulus === 0n) fail("ValueError", "pow() 3rd argument cannot be 0");
  let square = exponent < 0n ? modularInverse(base, magnitude(modulus)) : base;
  let result = 1n;
  for (let rest = magnitude(exponent); rest > 0n; rest >>= 1n) {
    if (rest & 1n) result = (result * square) % modulus;
    square = (square * square) % modulus;
  }
  return fromBig(moduloBig(result, modulus));
}

function modularInverse(base: bigint, modulus: bigint): bigint {
  let [a, b, x, y] = [moduloBig(base, modulus), modulus, 1n, 0n];
  while (b !== 0n) [a, b, x, y] = [b, a % b, y, x - (a / b) * y];
  return a === 1n ? x : fail("ValueError", "base is not invertible for the given modulus");
}

const radixOfPrefix = new Map([
  ["0x", 16],
  ["0o", 8],
  ["0b", 2],
]);

/** `int(text, base)` */
export function parseInteger(text: string, base: number): Int {
  if (base === 10 && /^-?\d{1,15}$/.test(text)) return Number(text) + 0;

  const spelled = toAsciiNumber(text).toLowerCase();
  let digits = spelled.replace(/^[+-]/, "");
  const prefixed = radixOfPrefix.get(digits.slice(0, 2));
  const radix = base === 0 ? (prefixed ?? 10) : base;
  if (prefixed === radix) digits = digits.slice(digits[2] === "_" ? 3 : 2);
  const isWellFormed = /^[0-9a-z_]+$/.test(digits) && !/^_|__|_$/.test(digits);
  digits = digits.replaceAll("_", "");
  const hasLeadingZero = base === 0 && prefixed === undefined && /^0+[1-9]/.test(digits);
  if (!isWellFormed || hasLeadingZero || [...digits].some((digit) => Number.parseInt(digit, 36) >= radix)) {
    fail("ValueError", `invalid literal for int() with base ${base}: ${repr(text).slice(0, 200)}`);
  }
  if (digits.length > MAX_DIGITS && (radix & (radix - 1)) !== 0) {
    fail("ValueError", `${TOO_MANY_DIGITS}: value has ${digits.length} digits`);
  }
  const big = digitsToBig(digits, radix);
  return fromBig(spelled.startsWith("-") ? -big : big);
}

function digitsToBig(digits: string, radix: number): bigint {
  if (radix === 10) return BigInt(digits);
  if (digits.length <= 10) return BigInt(Number.parseInt(digits, radix));
  const half = digits.length >> 1;
  return (
    digitsToBig(digits.slice(0, -half), radix) * BigInt(radix) ** BigInt(half) + digitsToBig(digits.slice(-half), radix)
  );
}

export function intAttribute(value: Value, name: string): Value | undefined {
  const int = asInt(value);
  if (int === undefined) return undefined;
  if (name === "real" || name === "numerator") return int;
  if (name === "denominator") return 1;
  return name === "imag" ? 0 : undefined;
}

export const intMethods = defineMethods<Int | boolean>({
  "bit_length()": (self) => bitLength(BigInt(self)),
  "bit_count()": (self) => magnitude(BigInt(self)).toString(2).replaceAll("0", "").length,
  "conjugate()": (self) => toInteger(self),
  "as_integer_ratio()": (self) => new Tuple([toInteger(self), 1]),
});
