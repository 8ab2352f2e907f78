import { toInteger } from "../calls/arguments.ts";
import { Slice } from "../collections/slice.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { plainText, toSignificant } from "../numbers/digits.ts";
import { exactDigits, Float, fixedText, floatRepr, hasMinusSign } from "../numbers/float.ts";
import { type Int, intToDouble, intToText } from "../numbers/int.ts";
import { typeLabel, typeName } from "../operators/access.ts";
import { getTextItem, repeatText } from "../text/code-points.ts";
import { str } from "../text/repr.ts";
import { alignText, layOutNumber, layOutSpelled, parseSpec, type Spec } from "./spec.ts";

/** `format(value, spec)`, and each field of an f-string. */
export function format(value: Value, spec: string): string {
  if (spec === "") return str(value);
  if (typeof value === "string") return formatText(value, parseSpec(spec, value));
  if (value instanceof Float) return formatDouble(value.value, parseSpec(spec, value));
  if (typeof value !== "object") return formatInt(value, parseSpec(spec, value));
  return (
    value?.formatWith?.(spec) ?? fail("TypeError", `unsupported format string passed to ${typeLabel(value)}.__format__`)
  );
}

function refuseCode(spec: Spec, type: string): never {
  fail("ValueError", `Unknown format code '${spec.code}' for object of type '${type}'`);
}

function formatText(text: string, spec: Spec): string {
  const refuse = (what: string): never => fail("ValueError", `${what} not allowed in string format specifier`);
  if (spec.grouping !== "" && spec.code === "") fail("ValueError", `Cannot specify '${spec.grouping}' with 's'.`);
  if (spec.code !== "" && spec.code !== "s") refuseCode(spec, "str");
  if (spec.sign !== "") refuse(spec.sign === " " ? "Space" : "Sign");
  if (spec.noNegativeZero) refuse("Negative zero coercion (z)");
  if (spec.alternate) refuse("Alternate form (#)");
  if (spec.align === "=") refuse("'=' alignment");
  return alignText(spec, "<", "", clipText(text, spec.precision));
}

export function clipText(text: string, most: number | undefined): string {
  return most === undefined ? text : getTextItem(text, new Slice(null, most, null));
}

const radixOfCode: Record<string, number> = { "": 10, d: 10, n: 10, c: 10, b: 2, o: 8, x: 16, X: 16 };

function formatInt(value: Int | boolean, spec: Spec): string {
  if (typeof value === "number" && isPlainDecimal(spec))
    return layOutNumber(spec, value < 0, "", `${Math.abs(value)}`, "");
  const int = toInteger(value);
  if (spec.code !== "" && "eEfFgG%".includes(spec.code)) return formatDouble(intToDouble(int), spec);
  if (radixOfCode[spec.code] === undefined) refuseCode(spec, typeName(value));
  if (spec.precision !== undefined) fail("ValueError", "Precision not allowed in integer format specifier");
  if (spec.noNegativeZero) fail("ValueError", "Negative zero coercion (z) not allowed in integer format specifier");
  if (spec.code !== "c") return layOutInt(int, spec);
  if (spec.sign !== "") fail("ValueError", "Sign not allowed with integer format specifier 'c'");
  if (spec.alternate) fail("ValueError", "Alternate form (#) not allowed with integer format specifier 'c'");
  if (typeof int === "bigint" && BigInt.asIntN(64, int) !== int)
    fail("OverflowError", "Python int too large to convert to C long");
  return layOutNumber(spec, false, "", "", characterOf(int));
}

function isPlainDecimal({ code, precision, noNegativeZero }: Spec): boolean {
  return (code === "d" || code === "") && precision === undefined && !noNegativeZero;
}

export function characterOf(point: Int): string {
  if (point < 0 || point > 0x10ffff) fail("OverflowError", "%c arg not in range(0x110000)");
  return String.fromCodePoint(Number(point));
}

/** A precision is the least number of digits, as `%` has it. */
export function layOutInt(int: Int, spec: Spec): string {
  const radix = radixOfCode[spec.code] ?? 10;
  const size = int < 0 ? -int : int;
  const digits = radix === 10 ? intToText(size) : size.toString(radix);
  const whole =
    repeatText("0", (spec.precision ?? 0) - digits.length) + (spec.code === "X" ? digits.toUpperCase() : digits);
  return layOutNumber(spec, int < 0, spec.alternate && radix !== 10 ? `0${spec.code}` : "", whole, "");
}

export function formatDouble(double: number, spec: Spec): string {
  if (spec.code === "f" && !spec.alternate && Number.isFinite(double))
    return layOutSpelled(spec, hasMinusSign(double), fixedText(Math.abs(double), spec.precision ?? 6));
  if (!"eEfFgGn%".includes(spec.code)) refuseCode(spec, "float");
  const size = Math.abs(spec.code === "%" ? double * 100 : double);
  let spelled = Number.isFinite(size) ? spellDouble(size, spec) : floatRepr(size);
  if (spec.alternate && !spelled.includes(".")) spelled = spelled.replace(/^\d+/, "$&.");
  if (spec.code === "%") spelled += "%";
  return layOutSpelled(spec, hasMinusSign(double), "EFG".includes(spec.code || " ") ? spelled.toUpperCase() : spelled);
}

function spellDouble(size: number, { code, precision, alternate }: Spec): string {
  if (code === "" && precision === undefined) return floatRepr(size);
  if (code === "f" || code === "F" || code === "%") return fixedText(size, precision ?? 6);
  const isScientific = code === "e" || code === "E";
  const count = isScientific ? (precision ?? 6) + 1 : Math.max(precision ?? 6, 1);
  const digits = toSignificant(exactDigits(size), count);
  const power = digits.exponent + count - 1;
  const trimmed = (text: string): string =>
    alternate || isScientific || !text.includes(".") ? text : text.replace(/\.?0*$/, "");
  if (isScientific || power < -4 || power >= (code === "" ? count - 1 : count)) {
    const mantissa = trimmed(plainText({ coefficient: digits.coefficient, exponent: 1 - count }));
    return `${mantissa}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
  }
  const plain = trimmed(plainText(digits));
  return code === "" && !plain.includes(".") ? `${plain}.0` : plain;
}
