import { call } from "../../calls/call.ts";
import { Dict, dictMethods } from "../../collections/dict.ts";
import { List, Tuple } from "../../collections/sequences.ts";
import { ambient } from "../../core/ambient.ts";
import { defineMethods, type MethodTable } from "../../core/definitions.ts";
import type { Value } from "../../core/value.ts";
import { fail } from "../../errors/exception.ts";
import { toArray } from "../../iteration/iterator.ts";
import { truthy } from "../../operators/comparison.ts";
import { isCallable } from "../../operators/fields.ts";
import { repr, reprOnce } from "../../text/repr.ts";

export class DefaultDict extends Dict {
  constructor(private readonly factory: Value) {
    super();
    if (factory !== null && !isCallable(factory)) fail("TypeError", "first argument must be callable or None");
  }

  override get typeName(): string {
    return "defaultdict";
  }

  override get qualifiedTypeName(): string {
    return "collections.defaultdict";
  }

  override blank(): Dict {
    return new DefaultDict(this.factory);
  }

  /** Reading is not a change that a check or a frozen module could be blamed for, so there the default is not kept. */
  protected override missing(key: Value): Value {
    if (this.factory === null) return super.missing(key);
    const made = call(this.factory, []);
    if (this.born >= ambient.floor) this.set(key, made);
    return made;
  }

  override repr(): string {
    return `defaultdict(${repr(this.factory)}, ${super.repr()})`;
  }

  override attribute(name: string): Value | undefined {
    return name === "default_factory" ? this.factory : undefined;
  }
}

export class OrderedDict extends Dict {
  override get typeName(): string {
    return "OrderedDict";
  }

  override get qualifiedTypeName(): string {
    return "collections.OrderedDict";
  }

  override blank(): Dict {
    return new OrderedDict();
  }

  override repr(): string {
    const pairs = this.entries().map((entry) => new Tuple(entry));
    return reprOnce(this, "...", () => `OrderedDict(${this.size === 0 ? "" : new List(pairs).repr()})`);
  }

  override equals(other: Value): boolean {
    const isInOrder = !(other instanceof OrderedDict) || new List(toArray(this)).equals(new List(toArray(other)));
    return isInOrder && super.equals(other);
  }

  override methodTable(): MethodTable {
    return orderedDictMethods;
  }

  popFirst(): Tuple {
    const key = this.firstKey();
    if (key === undefined) fail("KeyError", "dictionary is empty");
    const entry = new Tuple([key, this.getItem(key)]);
    this.delete(key);
    return entry;
  }

  moveToEnd(key: Value, last: boolean): null {
    const item = this.getItem(key);
    this.delete(key);
    const others = last ? [] : this.entries();
    if (!last) this.clear();
    this.set(key, item);
    this.setAll(others);
    return null;
  }
}

export const orderedDictMethods = defineMethods<OrderedDict>(
  {
    "popitem(last?)": (self, last = true) => (truthy(last) && self.size > 0 ? self.popLast() : self.popFirst()),
    "move_to_end(key, last?)": (self, key, last = true) => self.moveToEnd(key, truthy(last)),
  },
  dictMethods,
);
