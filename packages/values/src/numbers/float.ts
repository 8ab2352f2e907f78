import { Tuple } from "../collections/sequences.ts";
import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { type HashKey, inherit, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import type { Json, Value } from "../core/value.ts";
import { exceptions, fail, unsupported } from "../errors/exception.ts";
import { holds } from "../operators/comparison.ts";
import { toAsciiNumber } from "../text/characters.ts";
import { type Digits, plainText, pointedText, rescale, smallPowerOfTen } from "./digits.ts";
import { asInt, bitLength, fromBig, intToDouble, truncateToInt } from "./int.ts";
import { precisePower } from "./precise.ts";

export interface Float extends ShioObject {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `inherit` makes it true
export class Float {
  constructor(readonly value: number) {}

  get typeName(): string {
    return "float";
  }

  repr(): string {
    return floatRepr(this.value);
  }

  truthy(): boolean {
    return this.value !== 0;
  }

  equals(other: Value): boolean {
    if (other instanceof Float) return this.value === other.value;
    return this.order("<=", other) === true && this.order(">=", other) === true;
  }

  hashKey(): HashKey {
    if (Number.isInteger(this.value)) return truncateToInt(this.value);
    return Number.isNaN(this.value) ? this : this.value;
  }

  order(ordering: Ordering, other: Value): boolean | undefined {
    const number = other instanceof Float ? other.value : asInt(other);
    return number === undefined ? undefined : holds(ordering, this.value, number);
  }

  binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    const number = asDouble(other);
    if (number === undefined) return undefined;
    const result = reflected
      ? operateOnDoubles(operator, number, this.value)
      : operateOnDoubles(operator, this.value, number);
    return result === undefined ? undefined : new Float(result);
  }

  unary(operator: "-" | "+" | "abs"): Value {
    return operator === "+" ? this : new Float(operator === "-" ? -this.value : Math.abs(this.value));
  }

  attribute(name: string): Value | undefined {
    if (name === "real") return this;
    return name === "imag" ? new Float(0) : undefined;
  }

  methodTable(): MethodTable {
    return floatMethods;
  }

  toHost(): unknown {
    return this.value;
  }

  encode(): Json {
    return Number.isFinite(this.value) && !Number.isInteger(this.value) ? this.value : { $float: this.repr() };
  }
}
inherit(Float, ShioObject);

/** A float, int or bool as a JavaScript number. */
export function asDouble(value: Value): number | undefined {
  if (typeof value === "number") return value;
  if (value instanceof Float) return value.value;
  const int = asInt(value);
  return int === undefined ? undefined : intToDouble(int);
}

/** A float or a small int as a JavaScript number, and NaN for all else, so that a fast path needs only one test. */
export function quickDouble(value: Value): number {
  return typeof value === "number" ? value : value instanceof Float ? value.value : Number.NaN;
}

export function hasMinusSign(double: number): boolean {
  return double < 0 || Object.is(double, -0);
}

function operateOnDoubles(operator: Operator, a: number, b: number): number | undefined {
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return b === 0 ? fail("ZeroDivisionError", "float division by zero") : a / b;
    case "//":
      return b === 0 ? fail("ZeroDivisionError", "float floor division by zero") : floorQuotient(a, b);
    case "%":
      return b === 0 ? fail("ZeroDivisionError", "float modulo") : floorRemainder(a, b);
    case "**":
      return floatPower(a, b);
    default:
      return undefined;
  }
}

function floorRemainder(a: number, b: number): number {
  const rest = a % b;
  if (rest === 0) return b < 0 ? -0 : 0;
  return rest < 0 !== b < 0 ? rest + b : rest;
}

function floorQuotient(a: number, b: number): number {
  const rest = a % b;
  const quotient = (a - rest) / b - (rest !== 0 && rest < 0 !== b < 0 ? 1 : 0);
  if (quotient === 0) return hasMinusSign(a / b) ? -0 : 0;
  const floor = Math.floor(quotient);
  return quotient - floor > 0.5 ? floor + 1 : floor;
}

export function floatPower(base: number, exponent: number): number {
  if (base === 1 || (base === -1 && Math.abs(exponent) === Infinity)) return 1;
  if (!Number.isFinite(base) || !Number.isFinite(exponent)) return base ** exponent;
  if (base === 0 && exponent < 0) fail("ZeroDivisionError", "0.0 cannot be raised to a negative power");
  if (base < 0 && !Number.isInteger(exponent)) unsupported("complex numbers, which this power would give");
  const result = precisePower(base, exponent);
  if (!Number.isFinite(result)) throw exceptions.OverflowError.create(34, "Numerical result out of range");
  return result;
}

export function floatRepr(double: number): string {
  const size = Math.abs(double);
  if (size >= 1e-4 && size < 1e16) return Number.isInteger(double) ? `${double}.0` : String(double);
  if (Number.isNaN(double)) return "nan";
  const sign = hasMinusSign(double) ? "-" : "";
  if (size === 0 || size === Infinity) return sign + (size === 0 ? "0.0" : "inf");
  return double.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}

/** `float(text)`; undefined when it is not a number. */
export function parseDouble(text: string): number | undefined {
  if (/^-?\d+(\.\d+)?$/.test(text)) return Number(text);
  const spelled = toAsciiNumber(text).replace(/(?<=\d)_(?=\d)/g, "");
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(spelled)) return Number(spelled);
  if (/^[+-]?inf(inity)?$/i.test(spelled)) return spelled.startsWith("-") ? -Infinity : Infinity;
  return /^[+-]?nan$/i.test(spelled) ? Number.NaN : undefined;
}

const bits = new DataView(new ArrayBuffer(8));

/** The magnitude of a finite double, as `mantissa * 2 ** exponent`. */
export function splitDouble(double: number): [mantissa: bigint, exponent: number] {
  bits.setFloat64(0, Math.abs(double));
  const biased = bits.getUint16(0) >> 4;
  const fraction = BigInt.asUintN(52, bits.getBigUint64(0));
  return biased === 0 ? [fraction, -1074] : [fraction | (1n << 52n), biased - 1075];
}

/** Exact on every engine, which `2 ** exponent` is not. */
export function powerOfTwo(exponent: number): number {
  if (exponent > 1023) return Infinity;
  if (exponent < -1022) return exponent < -1074 ? 0 : powerOfTwo(exponent + 60) * powerOfTwo(-60);
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** In lowest terms. */
export function doubleToRatio(double: number): [numerator: bigint, denominator: bigint] {
  if (Number.isNaN(double)) fail("ValueError", "cannot convert NaN to integer ratio");
  if (!Number.isFinite(double)) fail("OverflowError", "cannot convert Infinity to integer ratio");
  if (Number.isInteger(double)) return [BigInt(double), 1n];
  const [mantissa, exponent] = splitDouble(double);
  const lowestBit = mantissa & -mantissa;
  return [(double < 0 ? -mantissa : mantissa) / lowestBit, (1n << BigInt(-exponent)) / lowestBit];
}

/** Every digit of a finite double's magnitude. */
export function exactDigits(double: number): Digits {
  const [numerator, denominator] = doubleToRatio(Math.abs(double));
  const places = bitLength(denominator) - 1;
  return { coefficient: numerator * 5n ** BigInt(places), exponent: 0 - places };
}

/** A finite magnitude to so many decimal places, ties to even. */
export function fixedText(size: number, places: number): string {
  const units = toUnits(size, places);
  if (units !== undefined) return pointedText(units, places);
  // `toFixed` is exact but for ties, and only a short binary fraction can be one.
  const isEasy = size < 1e21 && places < 30 && (size * (2 << places)) % 2 !== 1;
  return isEasy ? size.toFixed(places) : plainText(rescale(exactDigits(size), -places));
}

/** A magnitude as a whole number of its last decimal place; undefined where doubles cannot be sure of the rounding. */
function toUnits(size: number, places: number): number | undefined {
  const scaled = size * smallPowerOfTen(places);
  const units = Math.floor(scaled + 0.5);
  return scaled < 1e13 && Math.abs(scaled - units) < 0.49 ? units : undefined;
}

/** `round(double, places)` */
export function roundDouble(double: number, places: number): number {
  if (!Number.isFinite(double) || places > 323) return double;
  const size = Math.abs(double);
  const units = toUnits(size, places);
  if (units !== undefined) return (hasMinusSign(double) ? -units : units) / smallPowerOfTen(places);
  const rounded = Number(
    places >= 0 ? fixedText(size, places) : plainText(rescale(exactDigits(size), Math.min(-places, 400))),
  );
  if (!Number.isFinite(rounded)) fail("OverflowError", "rounded value too large to represent");
  return hasMinusSign(double) ? -rounded : rounded;
}

export function roundHalfEven(double: number): number {
  const rounded = Math.round(double);
  return rounded - double === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

function floatHex(double: number): string {
  if (!Number.isFinite(double)) return floatRepr(double);
  const sign = hasMinusSign(double) ? "-" : "";
  if (double === 0) return `${sign}0x0.0p+0`;
  const [mantissa, exponent] = splitDouble(double);
  const hex = mantissa.toString(16).padStart(14, "0");
  return `${sign}0x${hex[0]}.${hex.slice(1)}p${exponent < -52 ? "" : "+"}${exponent + 52}`;
}

export const floatMethods = defineMethods<Float>({
  "is_integer()": (self) => Number.isInteger(self.value),
  "as_integer_ratio()": (self) => new Tuple(doubleToRatio(self.value).map(fromBig)),
  "conjugate()": (self) => self,
  "hex()": (self) => floatHex(self.value),
});
