import { powerOfTwo } from "./float.ts";

// Arithmetic to about 100 bits, on pairs of doubles.

/** An unevaluated sum of two doubles, the second far smaller. */
export type Pair = readonly [high: number, low: number];

export const LN2: Pair = [Math.LN2, 2.3190468138462996e-17];

export function exponential(x: Pair): Pair {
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
export function logarithm(x: number): Pair {
  const twos = Math.min(Math.round(Math.log2(x)), 1023);
  const near = x / powerOfTwo(twos);
  const guess = Math.log(near);
  const error = plus(times(expMinusOne([-guess, 0]), [near, 0]), [near - 1, 0]);
  return plus(plus([guess, 0], error), times(LN2, [twos, 0]));
}

export function plus(a: Pair, b: Pair): Pair {
  return normalized(a[0] + b[0], sumError(a[0], b[0]) + a[1] + b[1]);
}

export function times(a: Pair, b: Pair): Pair {
  return normalized(a[0] * b[0], productError(a[0], b[0]) + (a[0] * b[1] + a[1] * b[0]));
}

export function minus(a: Pair, b: Pair): Pair {
  return plus(a, [-b[0], -b[1]]);
}

export function over(a: Pair, b: Pair): Pair {
  const quotient = a[0] / b[0];
  return normalized(quotient, minus(a, times(b, [quotient, 0]))[0] / b[0]);
}

/** What rounding takes from `a + b`. */
export function sumError(a: number, b: number): number {
  const sum = a + b;
  const part = sum - a;
  return a - (sum - part) + (b - part);
}

/** What rounding takes from `a * b`. */
export function productError(a: number, b: number): number {
  const aTop = topBits(a);
  const bTop = topBits(b);
  const aRest = a - aTop;
  const bRest = b - bTop;
  return aTop * bTop - a * b + aTop * bRest + aRest * bTop + aRest * bRest;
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
