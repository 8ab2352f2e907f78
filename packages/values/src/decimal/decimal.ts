import type { MethodTable } from "../core/definitions.ts";
import { type HashKey, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import type { Json, Value } from "../core/value.ts";
import { type Digits, digitCount, powerOfTen, type Rounding, rescale, toSignificant } from "../numbers/digits.ts";
import { Float } from "../numbers/float.ts";
import { asInt, fromBig, greatestCommonDivisor, type Int, magnitude } from "../numbers/int.ts";
import { holds } from "../operators/comparison.ts";
import { toAsciiNumber } from "../text/characters.ts";
import { exactSum, operateOnDecimals } from "./arithmetic.ts";
import { decimalErrors, signalDecimal } from "./errors.ts";
import { decimalMethods } from "./methods.ts";
import { formatDecimal, spellDecimal } from "./text.ts";

/** Significant digits that arithmetic keeps: Python's default context, which Shio does not let a program change. */
export const DECIMAL_PRECISION = 28;
const MAX_EXPONENT = 999_999;

/** A finite decimal number that remembers its trailing zeros, as Python's does: `1.50` is not spelled `1.5`. */
export class Decimal extends ShioObject {
  constructor(
    readonly negative: boolean,
    readonly coefficient: bigint,
    readonly exponent: number,
  ) {
    super();
  }

  static parse(text: string): Decimal | undefined {
    if (/^\d{1,11}\.\d{1,4}$/.test(text)) {
      const places = text.length - text.indexOf(".") - 1;
      let digits = 0;
      for (let at = 0; at < text.length; at++) if (text[at] !== ".") digits = digits * 10 + text.charCodeAt(at) - 48;
      return new Decimal(false, BigInt(digits), -places);
    }
    const parts = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(toAsciiNumber(text).replaceAll("_", ""));
    if (parts === null) return undefined;
    const [, sign, whole = "", fraction = "", power = "0"] = parts;
    const exponent = Number(power) - fraction.length + 0;
    if (Math.abs(exponent) > MAX_EXPONENT + DECIMAL_PRECISION || whole.length > MAX_EXPONENT) return undefined;
    return new Decimal(sign === "-", BigInt(whole + fraction), exponent);
  }

  static fromInt(int: Int): Decimal {
    return new Decimal(int < 0, magnitude(BigInt(int)), 0);
  }

  static fromDigits(negative: boolean, digits: Digits): Decimal {
    return new Decimal(negative, digits.coefficient, digits.exponent);
  }

  /** The other side of an operator. A float counts as its shortest spelling, so `0.85` is exactly 0.85. */
  static coerce(value: Value): Decimal | undefined {
    if (value instanceof Decimal) return value;
    if (value instanceof Float) return Decimal.parse(value.repr()) ?? refuseNonFinite();
    const int = asInt(value);
    return int === undefined ? undefined : Decimal.fromInt(int);
  }

  get typeName(): string {
    return "Decimal";
  }

  override get qualifiedTypeName(): string {
    return "decimal.Decimal";
  }

  get signed(): bigint {
    return this.negative ? -this.coefficient : this.coefficient;
  }

  /** The exponent of the first digit. */
  get adjusted(): number {
    return this.exponent + digitCount(this.coefficient) - 1;
  }

  override str(): string {
    return (this.negative ? "-" : "") + spellDecimal(this, "G");
  }

  override repr(): string {
    return `Decimal('${this.str()}')`;
  }

  override formatWith(spec: string): string {
    return formatDecimal(this, spec);
  }

  override truthy(): boolean {
    return this.coefficient !== 0n;
  }

  toNumber(): number {
    return Number(this.str());
  }

  toInt(rounding: Rounding): Int {
    return fromBig(this.rescaled(0, rounding).signed);
  }

  toRatio(): [numerator: bigint, denominator: bigint] {
    if (this.exponent >= 0) return [this.signed * powerOfTen(this.exponent), 1n];
    const common = greatestCommonDivisor(this.coefficient, powerOfTen(-this.exponent));
    return [this.signed / common, powerOfTen(-this.exponent) / common];
  }

  withSign(negative: boolean): Decimal {
    return Decimal.fromDigits(negative, this);
  }

  rescaled(exponent: number, rounding: Rounding): Decimal {
    return Decimal.fromDigits(this.negative, rescale(this, exponent, rounding, this.negative));
  }

  quantize(exponent: number, rounding: Rounding): Decimal {
    if (this.truthy() && this.exponent - exponent > DECIMAL_PRECISION) signalDecimal("InvalidOperation");
    const result = this.rescaled(exponent, rounding);
    return result.coefficient < powerOfTen(DECIMAL_PRECISION) ? result : signalDecimal("InvalidOperation");
  }

  /** Rounded to the precision, as every arithmetic result is. */
  fitted(): Decimal {
    const isShort = this.coefficient < powerOfTen(DECIMAL_PRECISION);
    const result = isShort ? this : Decimal.fromDigits(this.negative, toSignificant(this, DECIMAL_PRECISION));
    if (Math.abs(result.exponent) < MAX_EXPONENT - DECIMAL_PRECISION) return result;
    if (result.adjusted > MAX_EXPONENT && result.truthy()) signalDecimal("Overflow");
    const least = 1 - MAX_EXPONENT - DECIMAL_PRECISION;
    return this.exponent < least && result.adjusted < -MAX_EXPONENT ? this.rescaled(least, "ROUND_HALF_EVEN") : result;
  }

  /** Without trailing zeros, but with an exponent of at most `limit`. */
  trimmed(limit = Infinity): Decimal {
    if (!this.truthy()) return new Decimal(this.negative, 0n, limit === Infinity ? 0 : limit);
    const text = this.coefficient.toString();
    let zeros = 0;
    while (text[text.length - 1 - zeros] === "0" && this.exponent + zeros < limit) zeros++;
    return this.rescaled(this.exponent + zeros, "ROUND_DOWN");
  }

  /** Negative, zero or positive; undefined for what is not a number, and NaN for NaN. */
  compare(value: Value): number | undefined {
    if (value instanceof Float && !Number.isFinite(value.value)) return -value.value;
    const other = Decimal.coerce(value);
    if (other === undefined) return undefined;
    if (Math.abs(this.exponent - other.exponent) > 99 && this.truthy() && other.truthy()) {
      const gap = this.adjusted - other.adjusted;
      if (gap !== 0) return (gap > 0 ? this.negative : !other.negative) ? -1 : 1;
    }
    return Math.sign(Number(exactSum(this, other.withSign(!other.negative)).signed));
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    const comparison = this.compare(other);
    if (Number.isNaN(comparison)) signalDecimal("InvalidOperation");
    return comparison === undefined ? undefined : holds(ordering, comparison, 0);
  }

  override hashKey(): HashKey {
    const shortest = this.trimmed();
    if (shortest.exponent >= 0) return shortest.toInt("ROUND_DOWN");
    const double = this.toNumber();
    return this.equals(new Float(double)) ? double : `decimal ${shortest.str()}`;
  }

  override binary(operator: Operator, value: Value, reflected: boolean): Value | undefined {
    const other = Decimal.coerce(value);
    if (other === undefined) return undefined;
    return reflected ? operateOnDecimals(operator, other, this) : operateOnDecimals(operator, this, other);
  }

  override unary(operator: "-" | "+" | "abs"): Value {
    return this.withSign(this.truthy() && operator !== "abs" && this.negative === (operator === "+")).fitted();
  }

  override get isUniform(): boolean {
    return true;
  }

  override methodTable(): MethodTable {
    return decimalMethods;
  }

  override toHost(): unknown {
    return this.str();
  }

  override encode(): Json {
    return { $decimal: this.str() };
  }
}

export function refuseNonFinite(): never {
  throw decimalErrors().InvalidOperation.create("a Decimal must be a finite number, not NaN or Infinity");
}
