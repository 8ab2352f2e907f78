import { checkIntBits, checkTextLength } from "../errors/limits.ts";
import { repeatText } from "../text/code-points.ts";

export const roundings = [
  "ROUND_HALF_EVEN",
  "ROUND_HALF_UP",
  "ROUND_HALF_DOWN",
  "ROUND_UP",
  "ROUND_DOWN",
  "ROUND_CEILING",
  "ROUND_FLOOR",
  "ROUND_05UP",
] as const;

export type Rounding = (typeof roundings)[number];

/** An unsigned number, exactly: `coefficient * 10 ** exponent`. */
export interface Digits {
  readonly coefficient: bigint;
  readonly exponent: number;
}

const powersOfTen: bigint[] = [];

export function powerOfTen(exponent: number): bigint {
  if (exponent > 99) {
    checkIntBits(exponent * Math.log2(10));
    return 10n ** BigInt(exponent);
  }
  powersOfTen[exponent] ??= 10n ** BigInt(exponent);
  return powersOfTen[exponent];
}

const SMALL_POWERS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/** NaN unless it is a safe integer. */
export function smallPowerOfTen(exponent: number): number {
  return exponent >= 0 && exponent < 16 ? (SMALL_POWERS[exponent] as number) : Number.NaN;
}

/** The rounded quotient of two magnitudes. `negative` is the sign that the quotient will get. */
export function divideRounding(top: bigint, bottom: bigint, rounding: Rounding, negative: boolean): bigint {
  const quotient = top / bottom;
  const twiceRest = (top - quotient * bottom) * 2n;
  if (twiceRest === 0n) return quotient;
  const pastHalf = twiceRest > bottom ? 1 : twiceRest < bottom ? -1 : 0;
  const lastDigit = pastHalf === 0 || rounding === "ROUND_05UP" ? Number(quotient % 10n) : 0;
  return roundsAway(rounding, lastDigit, pastHalf, negative) ? quotient + 1n : quotient;
}

/** The same for safe integers. */
export function divideSmall(top: number, bottom: number, rounding: Rounding, negative: boolean): number {
  const quotient = Math.floor(top / bottom);
  const twiceRest = (top - quotient * bottom) * 2;
  return twiceRest !== 0 && roundsAway(rounding, quotient, twiceRest - bottom, negative) ? quotient + 1 : quotient;
}

/** Only the last digit of `kept` and the sign of `pastHalf` matter. */
function roundsAway(rounding: Rounding, kept: number, pastHalf: number, negative: boolean): boolean {
  switch (rounding) {
    case "ROUND_HALF_EVEN":
      return pastHalf > 0 || (pastHalf === 0 && kept % 2 === 1);
    case "ROUND_HALF_UP":
      return pastHalf >= 0;
    case "ROUND_HALF_DOWN":
      return pastHalf > 0;
    case "ROUND_UP":
      return true;
    case "ROUND_DOWN":
      return false;
    case "ROUND_CEILING":
      return !negative;
    case "ROUND_FLOOR":
      return negative;
    case "ROUND_05UP":
      return kept % 5 === 0;
  }
}

export function digitCount(coefficient: bigint): number {
  if (coefficient >= powerOfTen(64)) return coefficient.toString().length;
  // Near a power of ten, the logarithm may fall on either side of it.
  const nearest = Math.round(Math.log10(Number(coefficient) || 1));
  return nearest > 0 && coefficient < powerOfTen(nearest) ? nearest : nearest + 1;
}

/** The same number with another exponent, rounded if that drops digits. */
export function rescale(
  from: Digits,
  exponent: number,
  rounding: Rounding = "ROUND_HALF_EVEN",
  negative = false,
): Digits {
  const dropped = exponent - from.exponent;
  if (from.coefficient === 0n || dropped === 0) return { coefficient: from.coefficient, exponent };
  if (dropped < 0) return { coefficient: from.coefficient * powerOfTen(-dropped), exponent };
  const divisor = powerOfTen(dropped > 99 ? Math.min(dropped, digitCount(from.coefficient) + 1) : dropped);
  return { coefficient: divideRounding(from.coefficient, divisor, rounding, negative), exponent };
}

/** Rounded, or padded with zeros, to exactly `count` significant digits. */
export function toSignificant(from: Digits, count: number): Digits {
  const rounded = rescale(from, from.exponent + digitCount(from.coefficient) - count);
  return digitCount(rounded.coefficient) > count ? rescale(rounded, rounded.exponent + 1) : rounded;
}

/** Without an exponent: `1200`, `0.012`. */
export function plainText({ coefficient, exponent }: Digits): string {
  if (exponent >= 0) return coefficient === 0n ? "0" : coefficient + repeatText("0", exponent);
  checkTextLength(-exponent);
  const text = coefficient.toString().padStart(1 - exponent, "0");
  return `${text.slice(0, exponent)}.${text.slice(exponent)}`;
}

/** The same for a safe integer, with a point before its last few digits. */
export function pointedText(units: number, places: number): string {
  if (places === 0) return `${units}`;
  const unit = smallPowerOfTen(places);
  const whole = Math.floor(units / unit);
  return `${whole}.${`${units - whole * unit}`.padStart(places, "0")}`;
}
