import { defineMethods, type MethodTable } from "../core/definitions.ts";
import type { Keys } from "../core/key-index.ts";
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
  private keys: Keys;
  private place = 0;

  constructor(
    private readonly owner: Keyed,
    private readonly part: Part,
  ) {
    this.size = owner.size;
    this.left = this.size;
    this.keys = owner.keySlots;
  }

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<Value> {
    const value = this.step();
    return { value, done: value === undefined } as IteratorResult<Value>;
  }

  private step(): Value | undefined {
    if (this.owner.size !== this.size) this.refuse("changed size");
    if (this.owner.keySlots !== this.keys) this.follow();
    while (this.place < this.keys.length) {
      const key = this.keys[this.place++];
      if (key === undefined) continue;
      if (this.left-- === 0) this.refuse("keys changed");
      if (this.part === "keys") return key;
      const item = this.owner.itemSlots[this.place - 1] as Value;
      return this.part === "values" ? item : new Tuple([key, item]);
    }
    return undefined;
  }

  /** The owner has copied its keys, without their holes. */
  private follow(): void {
    this.place = this.keys.slice(0, this.place).filter((key) => key !== undefined).length;
    this.keys = this.owner.keySlots;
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
