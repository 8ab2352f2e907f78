import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { type HashKey, ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail } from "../errors/exception.ts";
import { Float } from "../numbers/float.ts";
import { asInt, type Int } from "../numbers/int.ts";
import { typeLabel } from "../operators/access.ts";
import { add, floorDiv, mod, mul, neg, sub } from "../operators/arithmetic.ts";
import { greaterThan } from "../operators/comparison.ts";
import { repr } from "../text/repr.ts";
import { Slice } from "./slice.ts";

export class Range extends ShioObject {
  constructor(
    readonly start: Int,
    readonly stop: Int,
    readonly step: Int = 1,
  ) {
    super();
    if (step === 0) fail("ValueError", "range() arg 3 must not be zero");
  }

  get typeName(): string {
    return "range";
  }

  override repr(): string {
    return `range(${this.start}, ${this.stop}${this.step === 1 ? "" : `, ${this.step}`})`;
  }

  get count(): Int {
    const count = neg(floorDiv(sub(this.start, this.stop), this.step)) as Int;
    return greaterThan(count, 0) ? count : 0;
  }

  override len(): number {
    const { count } = this;
    return typeof count === "number" ? count : fail("OverflowError", "Python int too large to convert to C ssize_t");
  }

  override truthy(): boolean {
    return this.count > 0;
  }

  override equals(other: Value): boolean {
    return other instanceof Range && this.hashKey() === other.hashKey();
  }

  override hashKey(): HashKey {
    const { count } = this;
    return `range ${count} ${count > 0 ? this.start : ""} ${count > 1 ? this.step : ""}`;
  }

  override iterate(): Iterable<Value> {
    const { start, stop, step } = this;
    const isSmall = typeof start === "number" && typeof stop === "number" && typeof step === "number";
    return isSmall ? new Counting(start, stop, step) : this.countLarge();
  }

  private *countLarge(): Iterable<Value> {
    for (let at = this.start; this.step > 0 ? at < this.stop : at > this.stop; at = add(at, this.step) as Int) yield at;
  }

  override reversed(): Iterable<Value> {
    return new Range(this.at(sub(this.count, 1)), this.at(-1), neg(this.step) as Int).iterate();
  }

  private at(position: Value): Int {
    return add(this.start, mul(position, this.step)) as Int;
  }

  positionOf(item: Value): Int | undefined {
    const int = item instanceof Float || item instanceof Decimal ? item.hashKey() : asInt(item);
    if (typeof int !== "bigint" && !Number.isInteger(int)) return undefined;
    const offset = sub(int as Int, this.start);
    const position = floorDiv(offset, this.step) as Int;
    return mod(offset, this.step) === 0 && position >= 0 && position < this.count ? position : undefined;
  }

  override contains(item: Value): boolean {
    return this.positionOf(item) !== undefined;
  }

  override getItem(index: Value): Value {
    if (index instanceof Slice) {
      const { start, stop } = index.resolve(this.len());
      return new Range(this.at(start), this.at(stop), mul(this.step, index.step ?? 1) as Int);
    }
    const int = asInt(index) ?? fail("TypeError", `range indices must be integers or slices, not ${typeLabel(index)}`);
    const position = int < 0 ? (add(int, this.count) as Int) : int;
    return position >= 0 && position < this.count
      ? this.at(position)
      : fail("IndexError", "range object index out of range");
  }

  override attribute(name: string): Value | undefined {
    return name === "start" || name === "stop" || name === "step" ? this[name] : undefined;
  }

  override methodTable(): MethodTable {
    return rangeMethods;
  }
}

class Counting implements IterableIterator<Value> {
  constructor(
    private at: number,
    private readonly stop: number,
    private readonly step: number,
  ) {}

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<Value> {
    const value = this.at;
    this.at = value + this.step;
    // One literal for both cases lets the engine avoid allocating it.
    return { value, done: this.step > 0 ? value >= this.stop : value <= this.stop } as IteratorResult<Value>;
  }
}

export const rangeMethods = defineMethods<Range>({
  "count(value, /)": (self, item) => Number(self.contains(item)),
  "index(value, /)": (self, item) => self.positionOf(item) ?? fail("ValueError", `${repr(item)} is not in range`),
});
