import { defineMethods, type MethodTable } from "../core/definitions.ts";
import type { Keyed } from "../core/keyed.ts";
import { type HashKey, type Operator, type Ordering, ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { iterate, toArray } from "../iteration/iterator.ts";
import { length } from "../operators/access.ts";
import { isSameOrEqual } from "../operators/comparison.ts";
import { reprOnce } from "../text/repr.ts";
import { Dict } from "./dict.ts";
import { refuseHash } from "./hashing.ts";
import { List, Tuple } from "./sequences.ts";
import { isSetOperator, orderAsSets, ShioSet } from "./set.ts";

type Part = "keys" | "values" | "items";

/** Iterates a dict or set, and raises if its size changes meanwhile. */
export class KeyedIterator implements IterableIterator<Value> {
  private readonly size: number;
  private left: number;
  private readonly keys: Iterator<Value> | undefined;
  private readonly values: Iterator<Value> | undefined;

  constructor(
    private readonly owner: Keyed,
    part: Part,
  ) {
    this.size = owner.map.size;
    this.left = this.size;
    this.keys = part === "values" ? undefined : owner.map.keys();
    this.values = part === "keys" ? undefined : owner.map.values();
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<Value> {
    if (this.owner.map.size !== this.size) this.refuse("changed size");
    const key = this.keys?.next().value;
    const item = this.values?.next().value;
    const value = key === undefined ? item : item === undefined ? key : new Tuple([key, item]);
    if (value !== undefined && this.left-- === 0) this.refuse("keys changed");
    return { value, done: value === undefined } as IteratorResult<Value>;
  }

  private refuse(what: string): never {
    fail("RuntimeError", `${this.owner instanceof Dict ? "dictionary" : "Set"} ${what} during iteration`);
  }
}

/** What `keys()`, `values()` and `items()` give. The first and last also act as sets. */
export class DictView extends ShioObject {
  constructor(
    private readonly dict: Dict,
    readonly part: Part,
  ) {
    super();
  }

  get typeName(): string {
    return `dict_${this.part}`;
  }

  override repr(): string {
    return reprOnce(this, "...", () => `${this.typeName}(${new List(toArray(this)).repr()})`);
  }

  override len(): number {
    return this.dict.size;
  }

  override truthy(): boolean {
    return this.dict.size > 0;
  }

  override hashKey(): HashKey {
    return this.part === "values" ? this : refuseHash(this);
  }

  override iterate(): Iterable<Value> {
    return new KeyedIterator(this.dict, this.part);
  }

  override reversed(): Iterable<Value> {
    return toArray(this).reverse();
  }

  override contains(item: Value): boolean {
    if (this.part === "keys") return this.dict.contains(item);
    if (this.part === "values") return toArray(this).some((held) => isSameOrEqual(held, item));
    return item instanceof Tuple && item.items.length === 2 && this.dict.hasEntry(...(item.items as [Value, Value]));
  }

  override equals(other: Value): boolean {
    return this === other || (this.order("<=", other) === true && this.len() === length(other));
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    const isSetLike = other instanceof ShioSet || (other instanceof DictView && other.part !== "values");
    return this.part !== "values" && isSetLike ? orderAsSets(ordering, this, other) : undefined;
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (this.part === "values" || !isSetOperator(operator)) return undefined;
    if (operator === "&" && !(other instanceof ShioSet))
      return ShioSet.from(toArray(other).filter((item) => this.contains(item)));
    return ShioSet.from(iterate(reflected ? other : this)).combine(operator, reflected ? this : other);
  }

  override methodTable(): MethodTable | undefined {
    return this.part === "values" ? undefined : viewMethods;
  }
}

const viewMethods = defineMethods<DictView>({
  "isdisjoint([other], /)": (self, other) => !toArray(other).some((item) => self.contains(item)),
});
