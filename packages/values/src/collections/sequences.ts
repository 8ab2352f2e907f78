import { toSize } from "../calls/arguments.ts";
import { ambient } from "../core/ambient.ts";
import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { type HashKey, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import { willChange } from "../core/purity.ts";
import type { ShioType } from "../core/type.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { checkItemCount } from "../errors/limits.ts";
import { isIterable, iterate, toArray } from "../iteration/iterator.ts";
import { asInt } from "../numbers/int.ts";
import { typeLabel } from "../operators/access.ts";
import { repeatCount } from "../operators/arithmetic.ts";
import { holds, isOrdered, isSameOrEqual } from "../operators/comparison.ts";
import { repr, reprOnce } from "../text/repr.ts";
import { hashPart, mixHash, refuseHash } from "./hashing.ts";
import { Slice, toPosition } from "./slice.ts";
import { sortThen } from "./sorting.ts";

/** What lists and tuples share. `items` is adopted, and is always changed in place so that loops over it stay live. */
export abstract class Sequence extends ShioObject {
  abstract readonly items: Value[];

  protected abstract withItems(items: Value[]): Sequence;
  protected abstract isSameKind(other: Value): other is Sequence;

  override truthy(): boolean {
    return this.items.length > 0;
  }

  override len(): number {
    return this.items.length;
  }

  override iterate(): Iterable<Value> {
    return this.items;
  }

  override *reversed(): Iterable<Value> {
    for (let at = this.items.length - 1; at >= 0 && at < this.items.length; at--) yield this.items[at] as Value;
  }

  override contains(item: Value): boolean {
    return this.indexOf(item, 0) >= 0;
  }

  indexOf(wanted: Value, from: number): number {
    const { items } = this;
    for (let at = from; at < items.length; at++) if (isSameOrEqual(items[at] as Value, wanted)) return at;
    return -1;
  }

  override equals(other: Value): boolean {
    if (!this.isSameKind(other) || this.items.length !== other.items.length) return false;
    return this.commonLength(other) === this.items.length;
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    if (!this.isSameKind(other)) return undefined;
    const at = this.commonLength(other);
    if (at === this.items.length || at === other.items.length)
      return holds(ordering, this.items.length, other.items.length);
    return isOrdered(ordering, this.items[at] as Value, other.items[at] as Value);
  }

  private commonLength(other: Sequence): number {
    const shorter = Math.min(this.items.length, other.items.length);
    let at = 0;
    while (at < shorter && isSameOrEqual(this.items[at] as Value, other.items[at] as Value)) at++;
    return at;
  }

  override getItem(index: Value): Value {
    if (typeof index === "object" && index instanceof Slice) return this.withItems(index.select(this.items));
    return this.items[this.position(index, "index")] as Value;
  }

  protected position(index: Value, role: string): number {
    const at = toPosition(index, this.items.length);
    if (at !== undefined && at >= 0) return at;
    const kind = this instanceof List ? "list" : "tuple";
    if (at !== undefined) fail("IndexError", `${kind} ${role} out of range`);
    fail("TypeError", `${kind} indices must be integers or slices, not ${typeLabel(index)}`);
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (operator === "*") return this.withItems(repeatItems(this.items, repeatCount(other)));
    if (operator !== "+" || reflected || !this.isSameKind(other)) return undefined;
    checkItemCount(this.items.length + other.items.length);
    const items = this.items.slice();
    for (const item of other.items) items.push(item);
    return this.withItems(items);
  }

  override copyWith(copyItem: (item: Value) => Value): Value {
    return this.withItems(this.items.map(copyItem));
  }
}

function repeatItems(items: Value[], times: number): Value[] {
  checkItemCount(items.length * times);
  const repeated = new Array<Value>(items.length * times);
  if (items.length === 1) return repeated.fill(items[0] as Value);
  for (let at = 0; at < repeated.length; at++) repeated[at] = items[at % items.length] as Value;
  return repeated;
}

export class Tuple extends Sequence {
  constructor(readonly items: Value[]) {
    super();
  }

  get typeName(): string {
    return "tuple";
  }

  protected withItems(items: Value[]): Sequence {
    return new Tuple(items);
  }

  protected isSameKind(other: Value): other is Sequence {
    return other instanceof Tuple;
  }

  override repr(): string {
    return reprOnce(this, "(...)", () => `(${this.items.map(repr).join(", ")}${this.items.length === 1 ? "," : ""})`);
  }

  override hashKey(): HashKey {
    let key = "(";
    for (const item of this.items) key += hashPart(item);
    return key;
  }

  override roughHash(): number {
    let hash = 0;
    for (let at = 0; at < this.items.length; at++) hash = mixHash(hash, this.items[at] as Value);
    return hash >> 2;
  }

  override methodTable(): MethodTable {
    return tupleMethods;
  }
}

/** A tuple whose items also read as fields. */
export class NamedTuple extends Tuple {
  constructor(
    private readonly name: string,
    private readonly fields: readonly string[],
    items: Value[],
    /** Set when a program made it with `namedtuple`. */
    readonly type?: ShioType,
  ) {
    super(items);
  }

  override get typeName(): string {
    return this.type?.name ?? "tuple";
  }

  override repr(): string {
    return `${this.name}(${this.items.map((item, at) => `${this.fields[at]}=${repr(item)}`).join(", ")})`;
  }

  override attribute(name: string): Value | undefined {
    return this.items[this.fields.indexOf(name)];
  }

  override copyWith(copyItem: (item: Value) => Value): Value {
    return new NamedTuple(this.name, this.fields, this.items.map(copyItem), this.type);
  }
}

export class List extends Sequence {
  readonly born = ambient.epoch;

  constructor(readonly items: Value[]) {
    super();
  }

  get typeName(): string {
    return "list";
  }

  protected withItems(items: Value[]): Sequence {
    return new List(items);
  }

  protected isSameKind(other: Value): other is Sequence {
    return other instanceof List;
  }

  override repr(): string {
    return reprOnce(this, "[...]", () => `[${this.items.map(repr).join(", ")}]`);
  }

  override hashKey(): HashKey {
    return refuseHash(this);
  }

  override get isUniform(): boolean {
    return true;
  }

  override methodTable(): MethodTable {
    return listMethods;
  }

  append(item: Value): null {
    willChange(this);
    checkItemCount(this.items.push(item));
    return null;
  }

  extend(source: Value): void {
    willChange(this);
    for (const item of source === this ? this.items.slice() : iterate(source)) checkItemCount(this.items.push(item));
  }

  /** Puts `added` in the place of `count` items. */
  replace(start: number, count: number, added: Value[]): void {
    willChange(this);
    checkItemCount(this.items.length - count + added.length);
    if (added.length < 1000) {
      this.items.splice(start, count, ...added);
      return;
    }
    const after = count === added.length ? [] : this.items.splice(start).slice(count);
    let at = start;
    for (const item of added.concat(after)) this.items[at++] = item;
  }

  override setItem(index: Value, item: Value): void {
    willChange(this);
    if (index instanceof Slice) this.setSlice(index, item);
    else this.items[this.position(index, "assignment index")] = item;
  }

  private setSlice(slice: Slice, source: Value): void {
    const isPlain = slice.resolve(0).step === 1;
    if (!isIterable(source)) {
      fail("TypeError", isPlain ? "can only assign an iterable" : "must assign iterable to extended slice");
    }
    const added = toArray(source);
    const { start, step, count } = slice.resolve(this.items.length);
    if (isPlain) this.replace(start, count, added);
    else if (added.length === count) for (const [at, item] of added.entries()) this.items[start + at * step] = item;
    else fail("ValueError", `attempt to assign sequence of size ${added.length} to extended slice of size ${count}`);
  }

  override deleteItem(index: Value): void {
    if (!(index instanceof Slice)) {
      this.replace(this.position(index, "assignment index"), 1, []);
      return;
    }
    const { start, step, count } = index.resolve(this.items.length);
    const isDeleted = (turn: number): boolean => Number.isInteger(turn) && turn >= 0 && turn < count;
    if (step === 1) this.replace(start, count, []);
    else
      this.replace(
        0,
        this.items.length,
        this.items.filter((_, at) => !isDeleted((at - start) / step)),
      );
  }

  override inPlace(operator: Operator, other: Value): boolean {
    if (operator === "+") this.extend(other);
    if (operator === "*") this.replace(0, this.items.length, repeatItems(this.items, repeatCount(other)));
    return operator === "+" || operator === "*";
  }
}

export const tupleMethods = defineMethods<Sequence>({
  "count(value, /)": (self, wanted) => self.items.filter((item) => isSameOrEqual(item, wanted)).length,
  "index(value, start?, stop?, /)": (self, wanted, start = 0, stop = self.items.length) => {
    if (asInt(start) === undefined || asInt(stop) === undefined)
      fail("TypeError", "slice indices must be integers or have an __index__ method");
    const within = new Slice(start, stop, null).resolve(self.items.length);
    const at = self.indexOf(wanted, within.start);
    if (at >= 0 && at < within.stop) return at;
    fail("ValueError", self instanceof List ? `${repr(wanted)} is not in list` : "tuple.index(x): x not in tuple");
  },
});

export const listMethods = defineMethods<List>(
  {
    "append(object, /)": (self, item) => self.append(item),
    "extend([iterable], /)": (self, source) => {
      self.extend(source);
      return null;
    },
    "insert(index, object, /)": (self, index, item) => {
      self.replace(Math.max(-self.items.length, Math.min(toSize(index), self.items.length)), 0, [item]);
      return null;
    },
    "pop(index?, /)": (self, index = -1) => {
      const { items } = self;
      const at = toPosition(toSize(index), items.length) ?? -1;
      if (at < 0) fail("IndexError", items.length === 0 ? "pop from empty list" : "pop index out of range");
      willChange(self);
      return (at === items.length - 1 ? items.pop() : at === 0 ? items.shift() : items.splice(at, 1)[0]) as Value;
    },
    "remove(value, /)": (self, item) => {
      const at = self.indexOf(item, 0);
      if (at < 0) fail("ValueError", "list.remove(x): x not in list");
      self.replace(at, 1, []);
      return null;
    },
    "clear()": (self) => {
      self.replace(0, self.items.length, []);
      return null;
    },
    "copy()": (self) => new List(self.items.slice()),
    "reverse()": (self) => {
      willChange(self);
      self.items.reverse();
      return null;
    },
    "sort(*, key?, reverse?)": (self, key = null, reverse = false) => {
      willChange(self);
      return sortThen(self.items.slice(), key, reverse, (sorted) => {
        if (sorted.length !== self.items.length) fail("ValueError", "list modified during sort");
        self.replace(0, sorted.length, sorted);
        return null;
      });
    },
  },
  tupleMethods,
);
