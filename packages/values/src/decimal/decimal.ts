import type { MethodTable } from "../core/definitions.ts";
import { type HashKey, inherit, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import type { Json, Value } from "../core/value.ts";
import {
  type Digits,
  digitCount,
  divideSmall,
  pointedText,
  powerOfTen,
  type Rounding,
  rescale,
  smallPowerOfTen,
  toSignificant,
} from "../numbers/digits.ts";
import { Float } from "../numbers/float.ts";
import { asInt, fromBig, greatestCommonDivisor, type Int, magnitude } from "../numbers/int.ts";
import { holdsOfGap } from "../operators/comparison.ts";
import { toAsciiNumber } from "../text/characters.ts";
import { exactSum, operateOnDecimals } from "./arithmetic.ts";
import { decimalErrors, signalDecimal } from "./errors.ts";
import { decimalMethods } from "./methods.ts";
import { formatDecimal, spellDecimal } from "./text.ts";

/** Significant digits that arithmetic keeps: Python's default context, which Shio does not let a program change. */
export const DECIMAL_PRECISION = 28;
const MAX_EXPONENT = 999_999;
const LARGEST_SMALL = BigInt(Number.MAX_SAFE_INTEGER);

export interface Decimal extends ShioObject {}

/** A finite decimal number that remembers its trailing zeros, as Python's does: `1.50` is not spelled `1.5`. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `inherit` makes it true
export class Decimal {
  /** The coefficient if it is a safe integer, as an amount of money is, and else NaN. Arithmetic tries it first. */
  readonly small: number;
  private big: bigint | undefined;

  constructor(
    readonly negative: boolean,
    coefficient: Int,
    readonly exponent: number,
  ) {
    const isBig = typeof coefficient === "bigint";
    this.small = !isBig ? coefficient : coefficient <= LARGEST_SMALL ? Number(coefficient) : Number.NaN;
    this.big = isBig ? coefficient : undefined;
  }

  static parse(text: string): Decimal | undefined {
    return Decimal.parseShort(text) ?? Decimal.parseAny(text);
  }

  /** Up to fifteen digits, with or without a point among them. */
  private static parseShort(text: string): Decimal | undefined {
    if (text.length === 0 || text.length > 15) return undefined;
    let digits = 0;
    let exponent = 0;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      if (unit >= 48 && unit <= 57) digits = digits * 10 + unit - 48;
      else if (unit === 46 && exponent === 0 && at < text.length - 1) exponent = at + 1 - text.length;
      else return undefined;
    }
    return new Decimal(false, digits, exponent);
  }

  private static parseAny(text: string): Decimal | undefined {
    const parts = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(toAsciiNumber(text).replaceAll("_", ""));
    if (parts === null) return undefined;
    const [, sign, whole = "", fraction = "", power = "0"] = parts;
    const exponent = Number(power) - fraction.length + 0;
    if (Math.abs(exponent) > MAX_EXPONENT + DECIMAL_PRECISION || whole.length > MAX_EXPONENT) return undefined;
    return new Decimal(sign === "-", BigInt(whole + fraction), exponent);
  }

  static fromInt(int: Int): Decimal {
    return new Decimal(int < 0, typeof int === "number" ? Math.abs(int) : magnitude(int), 0);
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

  get qualifiedTypeName(): string {
    return "decimal.Decimal";
  }

  get coefficient(): bigint {
    this.big ??= BigInt(this.small);
    return this.big;
  }

  /** The signed coefficient at an exponent no greater than its own; NaN unless that is a safe integer. */
  smallAt(exponent: number): number {
    const size = this.small * smallPowerOfTen(this.exponent - exponent);
    return size > Number.MAX_SAFE_INTEGER ? Number.NaN : this.negative ? 0 - size : size;
  }

  get signed(): bigint {
    return this.negative ? -this.coefficient : this.coefficient;
  }

  /** The exponent of the first digit. */
  get adjusted(): number {
    return this.exponent + digitCount(this.coefficient) - 1;
  }

  str(): string {
    const isPlain = this.small >= 0 && this.exponent <= 0 && this.exponent >= -6;
    return (this.negative ? "-" : "") + (isPlain ? pointedText(this.small, -this.exponent) : spellDecimal(this, "G"));
  }

  repr(): string {
    return `Decimal('${this.str()}')`;
  }

  formatWith(spec: string): string {
    return formatDecimal(this, spec);
  }

  truthy(): boolean {
    return this.small !== 0;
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
    return new Decimal(negative, this.small >= 0 ? this.small : this.coefficient, this.exponent);
  }

  rescaled(exponent: number, rounding: Rounding): Decimal {
    const small =
      exponent <= this.exponent
        ? Math.abs(this.smallAt(exponent))
        : divideSmall(this.small, smallPowerOfTen(exponent - this.exponent), rounding, this.negative);
    if (small >= 0) return new Decimal(this.negative, small, exponent);
    return Decimal.fromDigits(this.negative, rescale(this, exponent, rounding, this.negative));
  }

  quantize(exponent: number, rounding: Rounding): Decimal {
    if (this.truthy() && this.exponent - exponent > DECIMAL_PRECISION) signalDecimal("InvalidOperation");
    const result = this.rescaled(exponent, rounding);
    return result.isShort ? result : signalDecimal("InvalidOperation");
  }

  private get isShort(): boolean {
    return this.small >= 0 || this.coefficient < powerOfTen(DECIMAL_PRECISION);
  }

  /** Rounded to the precision, as every arithmetic result is. */
  fitted(): Decimal {
    const result = this.isShort ? this : Decimal.fromDigits(this.negative, toSignificant(this, DECIMAL_PRECISION));
    if (Math.abs(result.exponent) < MAX_EXPONENT - DECIMAL_PRECISION) return result;
    if (result.adjusted > MAX_EXPONENT && result.truthy()) signalDecimal("Overflow");
    const least = 1 - MAX_EXPONENT - DECIMAL_PRECISION;
    return this.exponent < least && result.adjusted < -MAX_EXPONENT ? this.rescaled(least, "ROUND_HALF_EVEN") : result;
  }

  /** Without trailing zeros, but with an exponent of at most `limit`. */
  trimmed(limit = Infinity): Decimal {
    if (!this.truthy()) return new Decimal(this.negative, 0n, limit === Infinity ? 0 : limit);
    if (this.coefficient % 10n !== 0n) return this;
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
    const exponent = Math.min(this.exponent, other.exponent);
    const difference = this.smallAt(exponent) - other.smallAt(exponent);
    if (!Number.isNaN(difference)) return Math.sign(difference);
    if (Math.abs(this.exponent - other.exponent) > 99 && this.truthy() && other.truthy()) {
      const gap = this.adjusted - other.adjusted;
      if (gap !== 0) return (gap > 0 ? this.negative : !other.negative) ? -1 : 1;
    }
    return Math.sign(Number(exactSum(this, other.withSign(!other.negative)).signed));
  }

  equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  order(ordering: Ordering, other: Value): boolean | undefined {
    const comparison = this.compare(other);
    if (Number.isNaN(comparison)) signalDecimal("InvalidOperation");
    return comparison === undefined ? undefined : holdsOfGap(ordering, comparison);
  }

  hashKey(): HashKey {
    const shortest = this.trimmed();
    if (shortest.exponent >= 0) return shortest.toInt("ROUND_DOWN");
    const double = this.toNumber();
    return this.equals(new Float(double)) ? double : `decimal ${shortest.str()}`;
  }

  binary(operator: Operator, value: Value, reflected: boolean): Value | undefined {
    const other = Decimal.coerce(value);
    if (other === undefined) return undefined;
    return reflected ? operateOnDecimals(operator, other, this) : operateOnDecimals(operator, this, other);
  }

  unary(operator: "-" | "+" | "abs"): Value {
    return this.withSign(this.truthy() && operator !== "abs" && this.negative === (operator === "+")).fitted();
  }

  get isUniform(): boolean {
    return true;
  }

  methodTable(): MethodTable {
    return decimalMethods;
  }

  toHost(): unknown {
    return this.str();
  }

  encode(): Json {
    return { $decimal: this.str() };
  }
}
inherit(Decimal, ShioObject);

export function refuseNonFinite(): never {
  throw decimalErrors().InvalidOperation.create("a Decimal must be a finite number, not NaN or Infinity");
}
