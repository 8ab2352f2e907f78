import { powerOfTwo } from "./float.ts";
import { exponential, logarithm, type Pair, productError, sumError, times } from "./pairs.ts";

// A table and a short series give about 60 bits. Nearly always that settles how the result rounds; where it does not,
// or the argument is extreme, these give NaN and the caller computes with pairs. So the answer is the same either way.

const STEPS = 256;
/** ln 2, split so that whole multiples of the first part are exact. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;
const EXP_ERROR = 1e-18;
const LOG_ERROR = 4e-21;

/** `2 ** (step / STEPS)` and `ln(step / STEPS)`, as each is first needed. */
const powers = new Array<Pair | undefined>(STEPS);
const logarithms = new Array<Pair | undefined>(2 * STEPS);
const bits = new DataView(new ArrayBuffer(8));

/** Of `high + low`, which may be off by `error`. */
export function quickExp(high: number, low: number, error: number): number {
  if (!(Math.abs(high) < 600)) return Number.NaN;
  const steps = Math.floor(high * (STEPS / Math.LN2) + 0.5) | 0;
  const restHigh = high - steps * (LN2_HIGH / STEPS);
  const restLow = low - steps * (LN2_LOW / STEPS);
  const r = restHigh + restLow;
  const series = restLow + r * r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r / 720))));
  const power = powerAt(steps & (STEPS - 1));
  const tail = power[0] * restHigh + (power[1] + power[1] * r + power[0] * series);
  return rounded(power[0], tail, (EXP_ERROR + error) * power[0]) * powerOfTwo(steps >> 8);
}

/** Of a positive number. */
export function quickLog(x: number): number {
  const log = roughLogarithm(x);
  return rounded(log[0], log[1], LOG_ERROR);
}

/** Of a positive base. */
export function quickPower(base: number, exponent: number): number {
  const log = roughLogarithm(base);
  const high = log[0] + log[1];
  const low = productError(high, exponent) + sumError(log[0], log[1]) * exponent;
  return quickExp(high * exponent, low, Math.abs(exponent) * LOG_ERROR);
}

/** An exact part, and a small one that is within `LOG_ERROR` of the rest. */
function roughLogarithm(x: number): Pair {
  bits.setFloat64(0, x * Math.SQRT2);
  const twos = x > 1e-290 && x < 1e290 ? (bits.getUint16(0) >> 4) - 1023 : 0;
  const near = x > 1e-290 && x < 1e290 ? x * powerOfTwo(-twos) : Number.NaN;
  const step = Math.floor(near * STEPS + 0.5) || STEPS;
  const centre = step / STEPS;
  const q = (near - centre) / centre;
  const qHigh = coarse(q);
  const qLow = (near - centre - qHigh * centre) / centre;
  const series = q * q * (-1 / 2 + q * (1 / 3 + q * (-1 / 4 + q * (1 / 5 + q * (-1 / 6 + q * (1 / 7 - q / 8))))));
  const log = logarithmAt(step);
  return [twos * LN2_HIGH + log[0] + qHigh, series + (twos * LN2_LOW + log[1] + qLow)];
}

/** `high + low`, if all within `error` of it rounds the same way. */
function rounded(high: number, low: number, error: number): number {
  const above = high + (low + error);
  return above === high + (low - error) ? above : Number.NaN;
}

/** To 40 binary places, so that sums of these are exact. */
function coarse(x: number): number {
  return x + 6144 - 6144;
}

function powerAt(step: number): Pair {
  powers[step] ??= exponential(times(logarithm(2), [step / STEPS, 0]));
  return powers[step];
}

function logarithmAt(step: number): Pair {
  logarithms[step] ??= coarsened(logarithm(step / STEPS));
  return logarithms[step];
}

function coarsened([high, low]: Pair): Pair {
  return [coarse(high), high - coarse(high) + low];
}
