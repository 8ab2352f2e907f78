import { byName } from "../builtins/type.ts";
import { toReal, toSize } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import { Range } from "../collections/range.ts";
import { List } from "../collections/sequences.ts";
import { sortValues } from "../collections/sorting.ts";
import type { FunctionDefinitions } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { toRatio } from "../dates/duration.ts";
import { decimalSquareRoot, divideDecimals, integerSquareRoot } from "../decimal/arithmetic.ts";
import { DECIMAL_PRECISION, Decimal } from "../decimal/decimal.ts";
import { ExceptionType, exceptions, fail } from "../errors/exception.ts";
import { toArray } from "../iteration/iterator.ts";
import { digitCount, divideRounding, powerOfTen } from "../numbers/digits.ts";
import { Float } from "../numbers/float.ts";
import { bitLength, divideToDouble, fromBig, greatestCommonDivisor } from "../numbers/int.ts";
import { preciseExp, preciseLog } from "../numbers/precise.ts";
import { typeName } from "../operators/access.ts";
import { add, div, mul, sub } from "../operators/arithmetic.ts";
import { repr } from "../text/repr.ts";
import { Counter } from "./collections/counter.ts";
import { exactFloatSum } from "./math.ts";

// Sums are exact fractions, rounded once at the end, so results do not depend on the order of the data.

type Fraction = readonly [numerator: bigint, denominator: bigint];

const statisticsError = new ExceptionType("statistics.StatisticsError", [exceptions.ValueError]);

function toData(source: Value, least: number, complaint: string): Value[] {
  const data = toArray(source);
  if (data.length < least) throw statisticsError.create(complaint);
  return data;
}

function toFraction(value: Value): Fraction {
  if (value instanceof Decimal) return value.toRatio();
  return toRatio(value) ?? fail("TypeError", `can't convert type '${typeName(value)}' to numerator/denominator`);
}

/** The data as numerators over one denominator. */
function onCommonDenominator(data: Value[]): [numerators: bigint[], denominator: bigint] {
  const fractions = data.map(toFraction);
  const common = fractions.reduce((all, [, bottom]) => (all * bottom) / greatestCommonDivisor(all, bottom), 1n);
  return [fractions.map(([top, bottom]) => top * (common / bottom)), common];
}

/** As the kind of number that the data has. */
function toResult([top, bottom]: Fraction, data: Value[]): Value {
  const hasFloats = data.some((value) => value instanceof Float);
  if (!data.some((value) => value instanceof Decimal)) {
    return !hasFloats && top % bottom === 0n ? fromBig(top / bottom) : new Float(divideToDouble(top, bottom));
  }
  if (hasFloats) fail("TypeError", "don't know how to coerce Decimal and float");
  return divideDecimals(Decimal.fromInt(top), Decimal.fromInt(bottom));
}

const total = (numbers: bigint[]): bigint => numbers.reduce((a, b) => a + b, 0n);

function mean(source: Value): Value {
  const data = toData(source, 1, "mean requires at least one data point");
  const special = data.filter((value) => value instanceof Float && !Number.isFinite(value.value));
  if (special.length > 0) return special.reduce((a, b) => add(a, b));
  const [numerators, denominator] = onCommonDenominator(data);
  return toResult([total(numerators), denominator * BigInt(data.length)], data);
}

function fmean(source: Value, weights: Value = null): Value {
  const data = toData(source, 1, "fmean requires at least one data point");
  if (weights === null) return new Float(exactFloatSum(data.map(toReal)) / data.length);
  const factors = toArray(weights);
  if (factors.length !== data.length) throw statisticsError.create("data and weights must be the same length");
  const weight = exactFloatSum(factors.map(toReal));
  if (weight === 0) throw statisticsError.create("sum of weights must be non-zero");
  return new Float(exactFloatSum(data.map((value, at) => toReal(mul(value, factors[at] as Value)))) / weight);
}

/** A variance or its root. A sample loses one degree of freedom; a population none. */
function spread(
  name: string,
  lost: 0 | 1,
  finish: (variance: Fraction, data: Value[]) => Value,
): FunctionDefinitions[string] {
  return (source, centre = null) => {
    const data = toData(source, lost + 1, `${name} requires at least ${lost ? "two data points" : "one data point"}`);
    const count = BigInt(data.length);
    const freedom = count - BigInt(lost);
    if (centre !== null) {
      const squares = data.map((value) => mul(sub(value, centre), sub(value, centre)));
      const [numerators, denominator] = onCommonDenominator(squares);
      return finish([total(numerators), denominator * freedom], squares);
    }
    const [numerators, denominator] = onCommonDenominator(data);
    const top = count * total(numerators.map((x) => x * x)) - total(numerators) ** 2n;
    return finish([top, denominator * denominator * count * freedom], data);
  };
}

function toRoot([top, bottom]: Fraction, data: Value[]): Value {
  if (toResult([0n, 1n], data) instanceof Decimal) {
    if (top === 0n) return new Decimal(false, 0n, -1);
    const shift = DECIMAL_PRECISION * 3 + digitCount(bottom);
    const square = divideRounding(top * powerOfTen(shift), bottom, "ROUND_05UP", false);
    return decimalSquareRoot(new Decimal(false, square, -shift).trimmed(0));
  }
  const shift = BigInt(bitLength(bottom) + 64);
  const root = integerSquareRoot((top << (2n * shift)) / bottom);
  const isExact = root * root * bottom === top << (2n * shift);
  return new Float(divideToDouble(isExact ? root : root | 1n, 1n << shift));
}

function middle(choose: (low: Value, high: Value) => Value): FunctionDefinitions[string] {
  return (source) => {
    const sorted = sortValues(toData(source, 1, "no median for empty data"));
    const high = sorted[sorted.length >> 1] as Value;
    return sorted.length % 2 === 1 ? high : choose(sorted[sorted.length / 2 - 1] as Value, high);
  };
}

function modes(data: Value[]): Value[] {
  const counts = new Counter().update(new List(data));
  const most = counts.itemList().reduce<number>((best, count) => Math.max(best, count as number), 0);
  return toArray(counts).filter((value) => counts.get(value) === most);
}

function quantiles(source: Value, parts: Value = 4, method: Value = "exclusive"): Value {
  const n = toSize(parts);
  if (n < 1) throw statisticsError.create("n must be at least 1");
  const data = sortValues(toData(source, 2, "must have at least two data points"));
  if (method !== "exclusive" && method !== "inclusive") fail("ValueError", `Unknown method: ${repr(method)}`);
  const cuts = toArray(new Range(1, n)).map((cut) => {
    const scaled = method === "inclusive" ? Number(cut) * (data.length - 1) : Number(cut) * (data.length + 1) - n;
    const at = Math.max(0, Math.min(Math.floor(scaled / n), data.length - 2));
    const weight = scaled - at * n;
    return div(add(mul(data[at] as Value, n - weight), mul(data[at + 1] as Value, weight)), n);
  });
  return new List(cuts);
}

function geometricMean(source: Value): Value {
  const data = toArray(source).map(toReal);
  if (data.length === 0 || data.some((value) => value <= 0)) {
    throw statisticsError.create("geometric mean requires a non-empty dataset containing positive numbers");
  }
  return new Float(preciseExp(exactFloatSum(data.map((value) => preciseLog(value))) / data.length));
}

export const members = [
  ...byName(statisticsError),
  ...defineFunctions({
    "mean([data])": mean,
    "fmean([data], [weights]?)": fmean,
    "geometric_mean([data])": geometricMean,
    "median([data])": middle((low, high) => div(add(low, high), 2)),
    "median_low([data])": middle((low) => low),
    "median_high([data])": middle((_, high) => high),
    "mode([data])": (source) => modes(toData(source, 1, "no mode for empty data"))[0] as Value,
    "multimode([data])": (source) => new List(modes(toArray(source))),
    "variance([data], xbar?)": spread("variance", 1, toResult),
    "pvariance([data], mu?)": spread("pvariance", 0, toResult),
    "stdev([data], xbar?)": spread("stdev", 1, toRoot),
    "pstdev([data], mu?)": spread("pstdev", 0, toRoot),
    "quantiles([data], *, n?, method?)": quantiles,
  }),
];
