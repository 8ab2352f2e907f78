import { ambient } from "../core/ambient.ts";
import type { MethodTable } from "../core/definitions.ts";
import { type HashKey, inherit, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import { willChange } from "../core/purity.ts";
import type { ShioType } from "../core/type.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { checkItemCount } from "../errors/limits.ts";
import { isIterable, iterate, toArray } from "../iteration/iterator.ts";
import { typeLabel } from "../operators/access.ts";
import { repeatCount } from "../operators/arithmetic.ts";
import { holds, isOrdered, isSameOrEqual } from "../operators/comparison.ts";
import { repr, reprOnce } from "../text/repr.ts";
import { hashPart, mixHash, refuseHash } from "./hashing.ts";
import { listMethods, tupleMethods } from "./sequence-methods.ts";
import { Slice, toPosition } from "./slice.ts";

/** What lists and tuples share. `items` is adopted, and is always changed in place so that loops over it stay live. */
export abstract class Sequence extends ShioObject {
  abstract readonly items: Value[];

  abstract withItems(items: Value[]): Sequence;
  abstract isSameKind(other: Value): other is Sequence;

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
    if (!this.isSameKind(other)) return false;
    return this.items.length === other.items.length && commonLength(this.items, other.items) === this.items.length;
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    if (!this.isSameKind(other)) return undefined;
    const at = commonLength(this.items, other.items);
    if (at === this.items.length || at === other.items.length)
      return holds(ordering, this.items.length, other.items.length);
    return isOrdered(ordering, this.items[at] as Value, other.items[at] as Value);
  }

  override getItem(index: Value): Value {
    const { items } = this;
    if (typeof index === "number" && index >= 0 && index < items.length) return items[index] as Value;
    return this.getOtherItem(index);
  }

  private getOtherItem(index: Value): Value {
    if (index === -1 && this.items.length > 0) return this.items[this.items.length - 1] as Value;
    if (typeof index === "object" && index instanceof Slice) return this.withItems(index.select(this.items));
    return this.items[this.position(index, "index")] as Value;
  }

  position(index: Value, role: string): number {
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
    return this.withItems(joinItems(this.items, other.items));
  }

  override copyWith(copyItem: (item: Value) => Value): Value {
    return this.withItems(this.items.map(copyItem));
  }
}

function commonLength(first: Value[], second: Value[]): number {
  let at = 0;
  while (at < first.length && at < second.length && isSameOrEqual(first[at] as Value, second[at] as Value)) at++;
  return at;
}

/** The engine's own `concat` is slow to start. */
function joinItems(first: Value[], second: Value[]): Value[] {
  if (first.length + second.length > 64) return first.concat(second);
  const joined = new Array<Value>(first.length + second.length);
  for (let at = 0; at < first.length; at++) joined[at] = first[at] as Value;
  for (let at = 0; at < second.length; at++) joined[first.length + at] = second[at] as Value;
  return joined;
}

function repeatItems(items: Value[], times: number): Value[] {
  checkItemCount(items.length * times);
  const repeated = new Array<Value>(items.length * times);
  if (items.length === 1) return repeated.fill(items[0] as Value);
  for (let at = 0; at < repeated.length; at++) repeated[at] = items[at % items.length] as Value;
  return repeated;
}

export interface Tuple extends Sequence {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `inherit` makes it true
export class Tuple {
  constructor(readonly items: Value[]) {}

  get typeName(): string {
    return "tuple";
  }

  withItems(items: Value[]): Sequence {
    return new Tuple(items);
  }

  isSameKind(other: Value): other is Sequence {
    return other instanceof Tuple;
  }

  repr(): string {
    return reprOnce(this, "(...)", () => `(${this.items.map(repr).join(", ")}${this.items.length === 1 ? "," : ""})`);
  }

  hashKey(): HashKey {
    let key = "(";
    for (const item of this.items) key += hashPart(item);
    return key;
  }

  roughHash(): number {
    let hash = 0;
    for (let at = 0; at < this.items.length; at++) hash = mixHash(hash, this.items[at] as Value);
    return hash >> 2;
  }

  methodTable(): MethodTable {
    return tupleMethods;
  }
}
inherit(Tuple, Sequence);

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

export interface List extends Sequence {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: `inherit` makes it true
export class List {
  readonly born = ambient.epoch;

  constructor(readonly items: Value[]) {}

  get typeName(): string {
    return "list";
  }

  withItems(items: Value[]): Sequence {
    return new List(items);
  }

  isSameKind(other: Value): other is Sequence {
    return other instanceof List;
  }

  repr(): string {
    return reprOnce(this, "[...]", () => `[${this.items.map(repr).join(", ")}]`);
  }

  hashKey(): HashKey {
    return refuseHash(this);
  }

  get isUniform(): boolean {
    return true;
  }

  methodTable(): MethodTable {
    return listMethods;
  }

  append(item: Value): null {
    willChange(this);
    const { items } = this;
    checkItemCount(items.length + 1);
    items[items.length] = item;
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

  setItem(index: Value, item: Value): void {
    willChange(this);
    if (typeof index === "number" && index >= 0 && index < this.items.length) this.items[index] = item;
    else if (index instanceof Slice) this.setSlice(index, item);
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

  deleteItem(index: Value): void {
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

  inPlace(operator: Operator, other: Value): boolean {
    if (operator === "+") this.extend(other);
    if (operator === "*") this.replace(0, this.items.length, repeatItems(this.items, repeatCount(other)));
    return operator === "+" || operator === "*";
  }
}
inherit(List, Sequence);
