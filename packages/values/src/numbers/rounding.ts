import { toInteger, toSize } from "../calls/arguments.ts";
import type { Value } from "../core/value.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail } from "../errors/exception.ts";
import { typeLabel } from "../operators/access.ts";
import { rescale } from "./digits.ts";
import { Float, roundDouble, roundHalfEven } from "./float.ts";
import { asInt, fromBig, type Int, magnitude, truncateToInt } from "./int.ts";

/** Any number as an int, without its fraction; undefined for what is not a number. */
export function truncateNumber(value: Value): Int | undefined {
  if (value instanceof Float) return truncateToInt(value.value);
  return value instanceof Decimal ? value.toInt("ROUND_DOWN") : asInt(value);
}

/** `round(value, places)` */
export function roundNumber(value: Value, places: Value = null): Value {
  if (value instanceof Float) {
    if (places === null) return truncateToInt(roundHalfEven(value.value));
    return new Float(roundDouble(value.value, Number(toInteger(places))));
  }
  if (value instanceof Decimal) {
    return places === null ? value.toInt("ROUND_HALF_EVEN") : value.quantize(0 - toSize(places), "ROUND_HALF_EVEN");
  }
  const int = asInt(value) ?? fail("TypeError", `type ${typeLabel(value)} doesn't define __round__ method`);
  if (places === null || toInteger(places) >= 0) return int;
  const rounded = rescale(
    rescale({ coefficient: magnitude(BigInt(int)), exponent: 0 }, -toSize(places)),
    0,
  ).coefficient;
  return fromBig(int < 0 ? -rounded : rounded);
}
