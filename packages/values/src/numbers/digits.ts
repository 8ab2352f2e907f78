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

/** The rounded quotient of two magnitudes. `negative` is the sign that the quotient will get. */
export function divideRounding(top: bigint, bottom: bigint, rounding: Rounding, negative: boolean): bigint {
  const quotient = top / bottom;
  const twiceRest = (top - quotient * bottom) * 2n;
  return twiceRest !== 0n && roundsAway(rounding, quotient, twiceRest - bottom, negative) ? quotient + 1n : quotient;
}

function roundsAway(rounding: Rounding, kept: bigint, pastHalf: bigint, negative: boolean): boolean {
  switch (rounding) {
    case "ROUND_HALF_EVEN":
      return pastHalf > 0n || (pastHalf === 0n && (kept & 1n) === 1n);
    case "ROUND_HALF_UP":
      return pastHalf >= 0n;
    case "ROUND_HALF_DOWN":
      return pastHalf > 0n;
    case "ROUND_UP":
      return true;
    case "ROUND_DOWN":
      return false;
    case "ROUND_CEILING":
      return !negative;
    case "ROUND_FLOOR":
      return negative;
    case "ROUND_05UP":
      return kept % 5n === 0n;
  }
}

export function digitCount(coefficient: bigint): number {
  return coefficient.toString().length;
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
