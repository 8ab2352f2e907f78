import type { Operator } from "../core/object.ts";
import { digitCount, divideRounding, powerOfTen, rescale } from "../numbers/digits.ts";
import { bitLength, magnitude } from "../numbers/int.ts";
import { DECIMAL_PRECISION, Decimal, refuseNonFinite } from "./decimal.ts";
import { signalDecimal } from "./errors.ts";
import { realPower } from "./transcendental.ts";

export function operateOnDecimals(operator: Operator, a: Decimal, b: Decimal): Decimal | undefined {
  switch (operator) {
    case "+":
      return exactSum(a, b).fitted();
    case "-":
      return exactSum(a, b.withSign(!b.negative)).fitted();
    case "*":
      return exactProduct(a, b).fitted();
    case "/":
      return divideDecimals(a, b);
    case "//":
      return wholeQuotient(a, b);
    case "%":
      if (a.truthy() && !b.truthy()) signalDecimal("InvalidOperation");
      return exactSum(a, exactProduct(wholeQuotient(a, b), b.withSign(!b.negative)))
        .withSign(a.negative)
        .fitted();
    case "**":
      return decimalPower(a, b);
    default:
      return undefined;
  }
}

export function exactSum(a: Decimal, b: Decimal): Decimal {
  const exponent = Math.min(a.exponent, b.exponent);
  const small = a.smallAt(exponent) + b.smallAt(exponent);
  if (Number.isSafeInteger(small))
    return new Decimal(small < 0 || (a.negative && b.negative), Math.abs(small), exponent);
  const aligned = (x: Decimal): bigint => (x.exponent === exponent ? x : x.rescaled(exponent, "ROUND_DOWN")).signed;
  const sum = aligned(a) + aligned(b);
  return new Decimal(sum < 0n || (a.negative && b.negative), magnitude(sum), exponent);
}

export function exactProduct(a: Decimal, b: Decimal): Decimal {
  const small = a.small * b.small;
  const product = small <= Number.MAX_SAFE_INTEGER ? small : a.coefficient * b.coefficient;
  return new Decimal(a.negative !== b.negative, product, a.exponent + b.exponent);
}

function checkDivisor(a: Decimal, b: Decimal): void {
  if (b.truthy()) return;
  if (a.truthy()) signalDecimal("DivisionByZero");
  signalDecimal("InvalidOperation", "DivisionUndefined");
}

export function divideDecimals(a: Decimal, b: Decimal): Decimal {
  checkDivisor(a, b);
  const ideal = a.exponent - b.exponent;
  if (a.small >= 0 && b.small >= 0 && Math.abs(ideal) < 1000) return divideShort(a, b, ideal);
  const shift = Math.max(0, digitCount(b.coefficient) - digitCount(a.coefficient) + DECIMAL_PRECISION + 1);
  const top = a.coefficient * powerOfTen(shift);
  // Rounding an inexact quotient away from a last digit of 0 or 5 keeps the second rounding right.
  const coefficient = divideRounding(top, b.coefficient, "ROUND_05UP", false);
  return new Decimal(a.negative !== b.negative, coefficient, ideal - shift).trimmed(ideal).fitted();
}

/** With short coefficients it is cheap to tell how long the quotient is, so it is rounded only once. */
function divideShort(a: Decimal, b: Decimal, ideal: number): Decimal {
  const negative = a.negative !== b.negative;
  for (let places = 0, top = a.small; top <= Number.MAX_SAFE_INTEGER && places < 7; places++, top *= 10) {
    if (Math.floor(top / b.small) * b.small === top) return new Decimal(negative, top / b.small, ideal - places);
  }
  const [top, bottom] = [`${a.small}`, `${b.small}`];
  const leads = top.padEnd(bottom.length, "0") >= bottom;
  const shift = bottom.length - top.length + DECIMAL_PRECISION - (leads ? 1 : 0);
  const scaled = a.coefficient * powerOfTen(shift);
  const quotient = divideRounding(scaled, b.coefficient, "ROUND_HALF_EVEN", false);
  const result = new Decimal(negative, quotient, ideal - shift);
  return (quotient * b.coefficient === scaled ? result.trimmed(ideal) : result).fitted();
}

/** Towards zero, unlike `//` on ints. */
function wholeQuotient(a: Decimal, b: Decimal): Decimal {
  checkDivisor(a, b);
  const exponent = Math.min(a.exponent, b.exponent);
  const quotient = rescale(a, exponent).coefficient / rescale(b, exponent).coefficient;
  if (quotient >= powerOfTen(DECIMAL_PRECISION)) signalDecimal("InvalidOperation", "DivisionImpossible");
  return new Decimal(a.negative !== b.negative, quotient, 0);
}

function decimalPower(base: Decimal, exponent: Decimal): Decimal {
  const isWhole = exponent.trimmed().exponent >= 0;
  if (!base.truthy() && !exponent.truthy()) signalDecimal("InvalidOperation");
  if (base.negative && base.truthy() && !isWhole) signalDecimal("InvalidOperation");
  const times = BigInt(exponent.toInt("ROUND_DOWN"));
  const negative = base.negative && isWhole && (times & 1n) === 1n;
  if (!base.truthy()) return exponent.negative ? refuseNonFinite() : new Decimal(negative, 0n, 0);
  const count = Math.abs(Number(times));
  if (!isWhole || count * digitCount(base.coefficient) > 50_000) return realPower(base, exponent).withSign(negative);
  const power = new Decimal(negative, base.coefficient ** BigInt(count), base.exponent * count + 0);
  return times < 0n ? divideDecimals(Decimal.fromInt(1), power) : power.fitted();
}

export function integerSquareRoot(square: bigint): bigint {
  if (square < 2n) return square;
  let root = 1n << BigInt((bitLength(square) + 1) >> 1);
  for (let next = (root + square / root) >> 1n; next < root; next = (root + square / root) >> 1n) root = next;
  return root;
}

export function decimalSquareRoot(x: Decimal): Decimal {
  if (x.negative && x.truthy()) signalDecimal("InvalidOperation");
  const ideal = x.exponent >> 1;
  const exponent = ideal - DECIMAL_PRECISION - 1;
  const square = rescale(x, 2 * exponent).coefficient;
  const root = integerSquareRoot(square);
  const sticky = root * root !== square && root % 5n === 0n ? root + 1n : root;
  return new Decimal(x.negative, sticky, exponent).trimmed(ideal).fitted();
}
