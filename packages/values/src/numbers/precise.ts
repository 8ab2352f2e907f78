import { powerOfTwo, splitDouble } from "./float.ts";
import { bitLength } from "./int.ts";
import { exponential, logarithm, type Pair, productError, sumError, times } from "./pairs.ts";
import { quickExp, quickLog, quickPower } from "./quick.ts";

// Powers, exponentials and logarithms to about 100 bits, rounded once. JavaScript's own are often off in the last bit
// and differ between engines; these give the correctly rounded answer everywhere, as Python's C library nearly always does.

const LOG2E: Pair = [Math.LOG2E, 2.0355273740931033e-17];
const LOG10_OF_2: Pair = [0.30102999566361177, 3.694239077158931e-13];

export function precisePower(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (exponent === 0.5) return Math.sqrt(base) + 0;
  const quick = base > 0 ? quickPower(base, exponent) : Number.NaN;
  if (!Number.isNaN(quick)) return quick;
  const rough = base ** exponent;
  if (!isComfortable(rough) || !isComfortable(base) || Math.abs(exponent) > 1e18) return rough;
  if (Number.isInteger(exponent) && exponent >= 0 && exponent <= 1024) return wholePower(base, exponent)[0];
  return Math.sign(rough) * exponential(times(logarithm(Math.abs(base)), [exponent, 0]))[0];
}

export function preciseExp(x: number): number {
  const quick = quickExp(x, 0, 0);
  if (!Number.isNaN(quick)) return quick;
  const rough = Math.exp(x);
  return isComfortable(rough) ? exponential([x, 0])[0] : rough;
}

/** Of a positive number. */
export function preciseLog(x: number, base: "e" | 2 | 10 = "e"): number {
  if (!Number.isFinite(x)) return x;
  if (base === 10) return logOfBaseTen(x);
  if (base === 2) return times(logarithm(x), LOG2E)[0];
  const quick = quickLog(x);
  return Number.isNaN(quick) ? logarithm(x)[0] : quick;
}

/** The C library rounds this one in steps, so the same steps are taken here. */
function logOfBaseTen(x: number): number {
  const [mantissa, exponent] = splitDouble(x);
  const twos = exponent + bitLength(mantissa) - (x < 1 ? 0 : 1);
  return twos * LOG10_OF_2[1] + Math.LOG10E * preciseLog(x / powerOfTwo(twos)) + twos * LOG10_OF_2[0];
}

/** The square root of a sum of squares, of finite numbers. */
export function preciseNorm(sides: number[]): number {
  let longest = 0;
  for (const side of sides) longest = Math.max(longest, Math.abs(side));
  if (longest === 0) return 0;
  const unit = longest > 1e-100 && longest < 1e100 ? 1 : powerOfTwo(Math.min(Math.floor(Math.log2(longest)), 1023));
  let high = 0;
  let low = 0;
  for (const length of sides) {
    const side = length / unit;
    low += productError(side, side) + sumError(high, side * side);
    high += side * side;
  }
  const root = Math.sqrt(high + low);
  return (root + (high - root * root + (low - productError(root, root))) / (2 * root)) * unit;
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
