import { powerOfTwo, splitDouble } from "./float.ts";
import { bitLength } from "./int.ts";

// Powers, exponentials and logarithms to about 100 bits, rounded once. JavaScript's own are often off in the last bit
// and differ between engines; these give the correctly rounded answer everywhere, as Python's C library nearly always does.

/** An unevaluated sum of two doubles, the second far smaller. */
type Pair = readonly [high: number, low: number];

const LN2: Pair = [Math.LN2, 2.3190468138462996e-17];
const LOG2E: Pair = [Math.LOG2E, 2.0355273740931033e-17];
const LOG10_OF_2: Pair = [0.30102999566361177, 3.694239077158931e-13];

export function precisePower(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent === 0.5) return Math.sqrt(base) + 0;
  const rough = base ** exponent;
  if (!isComfortable(rough) || !isComfortable(base) || Math.abs(exponent) > 1e18) return rough;
  if (Number.isInteger(exponent) && exponent >= 0 && exponent <= 1024) return wholePower(base, exponent)[0];
  return Math.sign(rough) * exponential(times(logarithm(Math.abs(base)), [exponent, 0]))[0];
}

export function preciseExp(x: number): number {
  const rough = Math.exp(x);
  return isComfortable(rough) ? exponential([x, 0])[0] : rough;
}

/** Of a positive number. */
export function preciseLog(x: number, base: "e" | 2 | 10 = "e"): number {
  if (!Number.isFinite(x)) return x;
  if (base === 10) return logOfBaseTen(x);
  return (base === 2 ? times(logarithm(x), LOG2E) : logarithm(x))[0];
}

/** The C library rounds this one in steps, so the same steps are taken here. */
function logOfBaseTen(x: number): number {
  const [mantissa, exponent] = splitDouble(x);
  const twos = exponent + bitLength(mantissa) - (x < 1 ? 0 : 1);
  return twos * LOG10_OF_2[1] + Math.LOG10E * preciseLog(x / powerOfTwo(twos)) + twos * LOG10_OF_2[0];
}

/** The square root of a sum of squares, of finite numbers. */
export function preciseNorm(sides: number[]): number {
  const longest = sides.reduce((most, side) => Math.max(most, Math.abs(side)), 0);
  if (longest === 0) return 0;
  const unit = powerOfTwo(Math.min(Math.floor(Math.log2(longest)), 1023));
  const squares = sides.reduce<Pair>((sum, side) => plus(sum, times([side / unit, 0], [side / unit, 0])), [0, 0]);
  const root = Math.sqrt(squares[0]);
  return (root + plus(squares, times([-root, 0], [root, 0]))[0] / (2 * root)) * unit;
}

/** Far enough from overflow and underflow for a pair's low half to be exact. */
function isComfortable(x: number): boolean {
  return Math.abs(x) > 1e-290 && Math.abs(x) < 1e299;
}

function wholePower(base: number, exponent: number): Pair {
  if (exponent === 0) return [1, 0];
  const half = wholePower(base, exponent >> 1);
  const square = times(half, half);
  return exponent & 1 ? times(square, [base, 0]) : square;
}

function exponential(x: Pair): Pair {
  const twos = Math.round(x[0] / Math.LN2);
  const [high, low] = plus(expMinusOne(plus(x, times(LN2, [-twos, 0]))), [1, 0]);
  return [high * powerOfTwo(twos), low * powerOfTwo(twos)];
}

/** For |x| below 1: a short series on x / 512, then doubled nine times. */
function expMinusOne(x: Pair): Pair {
  const small: Pair = [x[0] / 512, x[1] / 512];
  const [s] = small;
  const tail = s * s * s * (1 / 6 + s * (1 / 24 + s * (1 / 120 + s * (1 / 720 + s / 5040))));
  let result = plus(plus(small, times(small, [s / 2, small[1] / 2])), [tail, 0]);
  for (let doubling = 0; doubling < 9; doubling++) result = times(result, plus(result, [2, 0]));
  return result;
}

/** One Newton step from the engine's own logarithm. */
function logarithm(x: number): Pair {
  const twos = Math.min(Math.round(Math.log2(x)), 1023);
  const near = x / powerOfTwo(twos);
  const guess = Math.log(near);
  const error = plus(times(expMinusOne([-guess, 0]), [near, 0]), [near - 1, 0]);
  return plus(plus([guess, 0], error), times(LN2, [twos, 0]));
}

function plus(a: Pair, b: Pair): Pair {
  const sum = a[0] + b[0];
  const part = sum - a[0];
  return normalized(sum, a[0] - (sum - part) + (b[0] - part) + a[1] + b[1]);
}

function times(a: Pair, b: Pair): Pair {
  const product = a[0] * b[0];
  const aTop = topBits(a[0]);
  const bTop = topBits(b[0]);
  const aRest = a[0] - aTop;
  const bRest = b[0] - bTop;
  const error = aTop * bTop - product + aTop * bRest + aRest * bTop + aRest * bRest;
  return normalized(product, error + (a[0] * b[1] + a[1] * b[0]));
}

/** Dekker's split: the upper 26 bits, whose products are exact. */
function topBits(x: number): number {
  const spread = 134217729 * x;
  return spread - (spread - x);
}

function normalized(high: number, low: number): Pair {
  const sum = high + low;
  return [sum, low - (sum - high)];
}
