import { fail } from "../errors/exception.ts";
import { alignText, layOutSpelled, parseSpec } from "../formatting/spec.ts";
import { type Digits, digitCount, plainText, pointedText, rescale, toSignificant } from "../numbers/digits.ts";
import type { Decimal } from "./decimal.ts";

/** The magnitude, with an exponent where Python would show one: always for `e`, never for `f`, as needed for `g`. */
export function spellDecimal(digits: Digits, code: string, leastPlaces = 0): string {
  const isGeneral = code === "g" || code === "G";
  if (!isGeneral && code !== "e" && code !== "E") return plainText(digits);
  const places = Math.max(digitCount(digits.coefficient) - 1, leastPlaces);
  const power = digits.exponent + places;
  if (isGeneral && digits.exponent <= 0 && power >= -6) return plainText(digits);
  const mantissa = plainText({ coefficient: digits.coefficient, exponent: -places });
  return `${mantissa}${code < "a" ? "E" : "e"}${power < 0 ? "" : "+"}${power}`;
}

export function formatDecimal(value: Decimal, text: string): string {
  const spec = parseSpec(text, value);
  const { precision } = spec;
  const code = spec.code === "n" ? "g" : spec.code || "G";
  const isRefused = spec.alternate || spec.grouping === "_" || (spec.align !== "" && /^.?[<>=^][-+ ]?z?0/su.test(text));
  if (isRefused || !"eEfFgG%".includes(code)) fail("ValueError", "invalid format string");
  const units =
    code === "f" && precision !== undefined && precision < 16 ? value.rescaled(0 - precision, "ROUND_HALF_EVEN") : null;
  if (units && units.small >= 0 && spec.align !== "=")
    return layOutSpelled(spec, value.negative, pointedText(units.small, 0 - units.exponent));
  let digits: Digits = code === "%" ? { coefficient: value.coefficient, exponent: value.exponent + 2 } : value;
  const isScientific = code === "e" || code === "E";
  if (precision !== undefined) {
    if ("fF%".includes(code)) digits = rescale(digits, -precision);
    else if (isScientific && value.truthy()) digits = toSignificant(digits, precision + 1);
    else if (digitCount(digits.coefficient) > (precision || 1)) digits = toSignificant(digits, precision || 1);
  }
  const spelled = spellDecimal(digits, code, isScientific ? precision : 0);
  const signed = code === "%" ? `${spelled}%` : spelled;
  if (spec.align !== "=") return layOutSpelled(spec, value.negative, signed);
  // Unlike a float's, an explicit fill of zeros is not grouped.
  const [, sign = "", body = ""] =
    /^([-+ ]?)(.*)$/.exec(layOutSpelled({ ...spec, width: 0 }, value.negative, signed)) ?? [];
  return alignText(spec, "=", sign, body);
}
