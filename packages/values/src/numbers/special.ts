import { powerOfTwo } from "./float.ts";
import { exponential, LN2, logarithm, minus, over, type Pair, plus, times } from "./pairs.ts";

// The gamma and error functions, on pairs of doubles. Each gives NaN outside its domain.

const ONE: Pair = [1, 0];
const LOG_PI: Pair = [1.1447298858494002, 1.0265951162707826e-17];
const ROOT_PI: Pair = [1.772453850905516, -7.666586499825799e-17];

export function gamma(x: number): number {
  if (isPole(x) || x === -Infinity) return Number.NaN;
  if (!Number.isFinite(x) || x > 172) return x * Infinity;
  const sign = x < 0 && Math.floor(x) % 2 !== 0 ? -1 : 1;
  return sign * (x < -200 ? 0 : scaledExp(logGammaPair(x)));
}

/** Of the magnitude. */
export function logGamma(x: number): number {
  if (!Number.isFinite(x)) return Math.abs(x);
  if (isPole(x)) return Number.NaN;
  if (x === 1 || x === 2) return 0;
  return x > 1e290 ? x * (logarithm(x)[0] - 1) : logGammaPair(x)[0];
}

export function erf(x: number): number {
  const size = Math.abs(x);
  return Math.sign(x) * (size < 3 ? erfBySeries(size)[0] : 1 - erfcByFraction(size));
}

export function erfc(x: number): number {
  if (Math.abs(x) < 3) return minus(ONE, erfBySeries(x))[0];
  return x > 0 ? erfcByFraction(x) : 2 - erfcByFraction(-x);
}

function isPole(x: number): boolean {
  return x <= 0 && Number.isInteger(x);
}

/** Stirling's series, once the argument has been stepped up far enough. A negative one is reflected first. */
function logGammaPair(x: number): Pair {
  if (x < -25) {
    const sine = Math.abs(x * Math.sin(Math.PI * (x - Math.round(x))));
    return minus(minus(LOG_PI, logarithm(sine)), logGammaPair(-x));
  }
  let z = plus([x, 0], ONE);
  let steps = ONE;
  for (; z[0] < 25; z = plus(z, ONE)) steps = times(steps, z);
  const w = 1 / (z[0] * z[0]);
  const series =
    (1 / 12 - w * (1 / 360 - w * (1 / 1260 - w * (1 / 1680 - w * (1 / 1188 - w * (691 / 360360)))))) / z[0];
  const leading = minus(times(minus(z, [0.5, 0]), logOfSize(z)), z);
  const stirling = plus(plus(leading, times(plus(LN2, LOG_PI), [0.5, 0])), [series, 0]);
  return minus(stirling, plus(logOfSize(steps), logarithm(Math.abs(x))));
}

function logOfSize([high, low]: Pair): Pair {
  return plus(logarithm(Math.abs(high)), [low / high, 0]);
}

/** Scaled last, so that it holds to the very ends of the doubles. */
function scaledExp(x: Pair): number {
  const twos = x[0] > 0 ? 400 : -400;
  return exponential(minus(x, times(LN2, [twos, 0])))[0] * powerOfTwo(twos);
}

/** A series whose terms all have one sign. */
function erfBySeries(x: number): Pair {
  const square = times([x, 0], [x, 0]);
  let sum = ONE;
  for (let odd = 141; odd > 1; odd -= 2) sum = plus(ONE, over(times(sum, square), [odd / 2, 0]));
  return times(over(sum, times(ROOT_PI, exponential(square))), [2 * x, 0]);
}

/** Laplace's continued fraction, which is quick from 3 up. */
function erfcByFraction(x: number): number {
  if (x > 28) return 0;
  let fraction: Pair = [x, 0];
  for (let depth = 80; depth > 0; depth--) fraction = plus([x, 0], over([depth / 2, 0], fraction));
  return scaledExp(minus(times([-x, 0], [x, 0]), logOfSize(times(fraction, ROOT_PI))));
}
