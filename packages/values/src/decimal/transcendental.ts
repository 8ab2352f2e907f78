import { rescale } from "../numbers/digits.ts";
import { magnitude } from "../numbers/int.ts";
import { Decimal, refuseNonFinite } from "./decimal.ts";
import { signalDecimal } from "./errors.ts";

// Logarithms, exponentials and real powers, in fixed point with far more places than are kept.

const PLACES = 100;
const ONE = 10n ** 100n;

export function decimalLn(x: Decimal): Decimal {
  return x.equals(1) ? Decimal.fromInt(0) : fromFixed(fixedLn(x), 0);
}

export function decimalLog10(x: Decimal): Decimal {
  if (!x.negative && x.trimmed().coefficient === 1n) return Decimal.fromInt(x.adjusted);
  return fromFixed((fixedLn(x) * ONE) / lnOfSmall(10n * ONE), 0);
}

export function decimalExp(x: Decimal): Decimal {
  return x.truthy() ? fixedExp(x.rescaled(-PLACES, "ROUND_DOWN").signed) : Decimal.fromInt(1);
}

/** Of the base's magnitude. */
export function realPower(base: Decimal, exponent: Decimal): Decimal {
  return fixedExp((fixedLn(base.withSign(false)) * exponent.rescaled(-PLACES, "ROUND_DOWN").signed) / ONE);
}

function fromFixed(fixed: bigint, tens: number): Decimal {
  return new Decimal(fixed < 0n, magnitude(fixed), tens - PLACES).fitted();
}

function fixedLn(x: Decimal): bigint {
  if (!x.truthy()) refuseNonFinite();
  if (x.negative) signalDecimal("InvalidOperation");
  return lnOfSmall(rescale(x, x.adjusted - PLACES).coefficient) + BigInt(x.adjusted) * lnOfSmall(10n * ONE);
}

/** For 1 to 10, by the series of 2 atanh((x - 1) / (x + 1)). */
function lnOfSmall(x: bigint): bigint {
  const ratio = ((x - ONE) * ONE) / (x + ONE);
  const square = (ratio * ratio) / ONE;
  let sum = 0n;
  for (let term = ratio, odd = 1n; term !== 0n; term = (term * square) / ONE, odd += 2n) sum += term / odd;
  return 2n * sum;
}

function fixedExp(x: bigint): Decimal {
  const ln10 = lnOfSmall(10n * ONE);
  const rest = x % ln10;
  let sum = 0n;
  for (let term = ONE, count = 1n; term !== 0n; term = (term * rest) / ONE / count++) sum += term;
  return fromFixed(sum, Math.max(-1e7, Math.min(Number(x / ln10), 1e7)));
}
