import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { type HashKey, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import type { Json, Value } from "../core/value.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail } from "../errors/exception.ts";
import { divideRounding, plainText } from "../numbers/digits.ts";
import { doubleToRatio, Float } from "../numbers/float.ts";
import { asInt, divideToDouble, fromBig, type Int, magnitude, operateOnInts } from "../numbers/int.ts";
import { floorDiv, mod } from "../operators/arithmetic.ts";
import { holdsOfGap } from "../operators/comparison.ts";
import { clockOfMicros } from "./calendar.ts";
import { isoClockText } from "./iso.ts";

export const MICROS_PER_DAY = 86_400_000_000n;

/** `datetime.timedelta` */
export class Duration extends ShioObject {
  private constructor(
    readonly days: number,
    /** Microseconds past `days`, never negative. */
    private readonly rest: number,
  ) {
    super();
    if (Math.abs(days) > 999_999_999) fail("OverflowError", `days=${days}; must have magnitude <= 999999999`);
  }

  static ofDays(days: number): Duration {
    return new Duration(days, 0);
  }

  /** A `number` must be a safe integer. */
  static of(micros: Int): Duration {
    const exact = typeof micros === "number" ? micros : fromBig(micros);
    return new Duration(Number(floorDiv(exact, 86_400e6)), Number(mod(exact, 86_400e6)));
  }

  /** `numerator / denominator` microseconds, ties to even. */
  static ofRatio(numerator: bigint, denominator: bigint): Duration {
    if (denominator === 0n) fail("ZeroDivisionError", "integer division or modulo by zero");
    const size = divideRounding(magnitude(numerator), magnitude(denominator), "ROUND_HALF_EVEN", false);
    return Duration.of(numerator < 0n === denominator < 0n ? size : -size);
  }

  get micros(): bigint {
    return BigInt(this.days) * MICROS_PER_DAY + BigInt(this.rest);
  }

  get typeName(): string {
    return "timedelta";
  }

  override get qualifiedTypeName(): string {
    return "datetime.timedelta";
  }

  private parts(): [string, number][] {
    return Object.entries({ days: this.days, seconds: Math.floor(this.rest / 1e6), microseconds: this.rest % 1e6 });
  }

  override repr(): string {
    const given = this.parts().filter(([, amount]) => amount !== 0);
    return `datetime.timedelta(${given.map((part) => part.join("=")).join(", ") || 0})`;
  }

  override str(): string {
    const clock = isoClockText(clockOfMicros(this.rest)).replace(/^0/, "");
    return this.days === 0 ? clock : `${this.days} day${Math.abs(this.days) === 1 ? "" : "s"}, ${clock}`;
  }

  override attribute(name: string): Value | undefined {
    return name === "days" ? this.days : this.parts().find(([part]) => part === name)?.[1];
  }

  override truthy(): boolean {
    return this.micros !== 0n;
  }

  override equals(other: Value): boolean {
    return other instanceof Duration && other.micros === this.micros;
  }

  override hashKey(): HashKey {
    return `timedelta ${this.micros}`;
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    return other instanceof Duration
      ? holdsOfGap(ordering, this.days - other.days || this.rest - other.rest)
      : undefined;
  }

  override unary(operator: "-" | "+" | "abs"): Value {
    return operator === "+" ? this : Duration.of(operator === "-" ? -this.micros : magnitude(this.micros));
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (other instanceof Duration) {
      if (operator === "/" || operator === "//") return operateOnInts(operator, this.micros, other.micros);
      const isDuration = operator === "+" || operator === "-" || operator === "%";
      return isDuration ? Duration.of(BigInt(operateOnInts(operator, this.micros, other.micros) as Int)) : undefined;
    }
    const ratio = toRatio(other);
    if (ratio === undefined) return undefined;
    if (operator === "*") return Duration.ofRatio(this.micros * ratio[0], ratio[1]);
    if (reflected) return undefined;
    if (operator === "/") return Duration.ofRatio(this.micros * ratio[1], ratio[0]);
    return operator === "//" && !(other instanceof Float)
      ? Duration.of(BigInt(floorDiv(this.micros, other) as Int))
      : undefined;
  }

  override methodTable(): MethodTable {
    return durationMethods;
  }

  /** As an ISO 8601 duration in seconds, which `Temporal.Duration` reads. */
  override toHost(): unknown {
    const seconds = new Decimal(false, magnitude(this.micros), -6).trimmed(0);
    return `${this.micros < 0n ? "-" : ""}PT${plainText(seconds)}S`;
  }

  override encode(): Json {
    return { $timedelta: this.micros.toString() };
  }
}

/** An int or float as an exact fraction. */
export function toRatio(value: Value): [numerator: bigint, denominator: bigint] | undefined {
  if (value instanceof Float) return doubleToRatio(value.value);
  const int = asInt(value);
  return int === undefined ? undefined : [BigInt(int), 1n];
}

export const durationMethods = defineMethods<Duration>({
  "total_seconds()": (self) => new Float(divideToDouble(self.micros, 1_000_000n)),
});
