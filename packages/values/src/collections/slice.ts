import { toSize } from "../calls/arguments.ts";
import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { type HashKey, ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { asInt, truncateToInt } from "../numbers/int.ts";
import { refuseHash } from "./hashing.ts";
import { Tuple } from "./sequences.ts";

export class Slice extends ShioObject {
  constructor(
    readonly lower: Value,
    readonly upper: Value,
    readonly step: Value,
  ) {
    super();
  }

  get typeName(): string {
    return "slice";
  }

  override repr(): string {
    return `slice${this.parts().repr()}`;
  }

  override equals(other: Value): boolean {
    return other instanceof Slice && this.parts().equals(other.parts());
  }

  override hashKey(): HashKey {
    return refuseHash(this);
  }

  override attribute(name: string): Value | undefined {
    return this.parts().items[["start", "stop", "step"].indexOf(name)];
  }

  override methodTable(): MethodTable {
    return sliceMethods;
  }

  /** The positions that this selects from `size` items. */
  resolve(size: number): { start: number; stop: number; step: number; count: number } {
    const step = toBound(this.step) ?? 1;
    if (step === 0) fail("ValueError", "slice step cannot be zero");
    const least = step < 0 ? -1 : 0;
    const most = size + least;
    const start = clamp(toBound(this.lower), size, least) ?? (step < 0 ? most : least);
    const stop = clamp(toBound(this.upper), size, least) ?? (step < 0 ? least : most);
    return { start, stop, step, count: Math.max(0, Math.ceil((stop - start) / step)) };
  }

  select<Item>(items: readonly Item[]): Item[] {
    const { start, step, count } = this.resolve(items.length);
    if (step === 1) return items.slice(start, start + count);
    const selected: Item[] = [];
    for (let taken = 0; taken < count; taken++) selected.push(items[start + taken * step] as Item);
    return selected;
  }

  private parts(): Tuple {
    return new Tuple([this.lower, this.upper, this.step]);
  }
}

function clamp(bound: number | undefined, size: number, least: number): number | undefined {
  if (bound === undefined) return undefined;
  return bound < 0 ? Math.max(bound + size, least) : Math.min(bound, size + least);
}

/** One end of a slice; undefined for None. */
export function toBound(value: Value): number | undefined {
  if (typeof value === "number") return value;
  if (value === null) return undefined;
  const int = asInt(value) ?? fail("TypeError", "slice indices must be integers or None or have an __index__ method");
  return Math.max(-(2 ** 63), Math.min(Number(int), 2 ** 63));
}

/** Where `index` points among `size` items; -1 when outside them, undefined when it is not an int. */
export function toPosition(index: Value, size: number): number | undefined {
  const int = asInt(index);
  if (typeof int !== "bigint") {
    if (int === undefined) return undefined;
    return int >= size || int < -size ? -1 : int < 0 ? int + size : int;
  }
  return BigInt.asIntN(64, int) === int ? -1 : fail("IndexError", "cannot fit 'int' into an index-sized integer");
}

const sliceMethods = defineMethods<Slice>({
  "indices(length, /)": (self, size) => {
    if (toSize(size) < 0) fail("ValueError", "length should not be negative");
    const { start, stop, step } = self.resolve(toSize(size));
    return new Tuple([start, stop, step].map(truncateToInt));
  },
});
