import { defineMethods, type MethodDefinitions, type MethodTable, variadic } from "../core/definitions.ts";
import { Keyed } from "../core/keyed.ts";
import type { HashKey, Operator, Ordering } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { exceptions, fail } from "../errors/exception.ts";
import { iterate, toArray } from "../iteration/iterator.ts";
import { length } from "../operators/access.ts";
import { contains, holds } from "../operators/comparison.ts";
import { repr } from "../text/repr.ts";
import { hashPart, refuseHash } from "./hashing.ts";
import { KeyedIterator } from "./views.ts";

type SetOperator = "|" | "&" | "-" | "^";

export function isSetOperator(operator: Operator): operator is SetOperator {
  return operator === "|" || operator === "&" || operator === "-" || operator === "^";
}

/** A set or frozenset, in insertion order. */
export class ShioSet extends Keyed {
  constructor(readonly frozen = false) {
    super();
  }

  static from(items: Iterable<Value>, frozen = false): ShioSet {
    const made = new ShioSet(frozen);
    for (const item of items) made.add(item);
    return made;
  }

  get typeName(): string {
    return this.frozen ? "frozenset" : "set";
  }

  add(item: Value): null {
    this.set(item, null);
    return null;
  }

  override repr(): string {
    if (this.size === 0) return `${this.typeName}()`;
    const body = `{${this.keyList().map(repr).join(", ")}}`;
    return this.frozen ? `frozenset(${body})` : body;
  }

  override hashKey(): HashKey {
    return this.frozen ? `{${this.keyList().map(hashPart).sort().join("")}` : refuseHash(this);
  }

  override iterate(): Iterable<Value> {
    return new KeyedIterator(this, "keys");
  }

  override contains(item: Value): boolean {
    return super.contains(asMember(item));
  }

  override equals(other: Value): boolean {
    return other instanceof ShioSet && this.size === other.size && orderAsSets("<=", this, other);
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    return other instanceof ShioSet ? orderAsSets(ordering, this, other) : undefined;
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    return !reflected && other instanceof ShioSet && isSetOperator(operator)
      ? this.combined(operator, [other])
      : undefined;
  }

  override inPlace(operator: Operator, other: Value): boolean {
    if (this.frozen || !(other instanceof ShioSet) || !isSetOperator(operator)) return false;
    this.combine(operator, other);
    return true;
  }

  /** Changes this set by the items of any iterable. */
  combine(operator: SetOperator, other: Value): this {
    if (operator === "|") for (const item of iterate(other)) this.add(item);
    else if (operator === "-") for (const item of toArray(other)) this.delete(item);
    else if (operator === "^") for (const item of toArray(toSet(other))) this.delete(item) || this.add(item);
    else {
      const kept = toSet(other);
      for (const item of toArray(this)) if (!kept.contains(item)) this.delete(item);
    }
    return this;
  }

  combined(operator: SetOperator, others: Value[]): ShioSet {
    const [first] = others;
    const [shorter, longer] = first instanceof ShioSet && first.size <= this.size ? [first, this] : [this, first];
    if (operator === "&" && others.length === 1 && longer instanceof ShioSet) {
      return ShioSet.from(
        toArray(shorter).filter((item) => longer.contains(item)),
        this.frozen,
      );
    }
    return others.reduce<ShioSet>(
      (made, other) => made.combine(operator, other),
      ShioSet.from(this.keyList(), this.frozen),
    );
  }

  override copyWith(): Value {
    return this.combined("|", []);
  }

  override methodTable(): MethodTable {
    return this.frozen ? frozenSetMethods : setMethods;
  }
}

function toSet(source: Value): ShioSet {
  return source instanceof ShioSet ? source : ShioSet.from(iterate(source));
}

/** A set is looked for as the frozenset that equals it. */
function asMember(item: Value): Value {
  return typeof item === "object" && item instanceof ShioSet && !item.frozen
    ? ShioSet.from(item.keyList(), true)
    : item;
}

export function orderAsSets(ordering: Ordering, a: Value, b: Value): boolean {
  if (!holds(ordering, length(a), length(b))) return false;
  const [inner, outer] = ordering.startsWith("<") ? [a, b] : [b, a];
  return toArray(inner).every((item) => contains(outer, item));
}

function updater(operator: SetOperator): MethodDefinitions<ShioSet>[string] {
  return variadic((self: ShioSet, others: Value | Value[]) => {
    for (const other of [others].flat()) self.combine(operator, other);
    return null;
  });
}

export const frozenSetMethods = defineMethods<ShioSet>({
  "copy()": (self) => self.combined("|", []),
  "union(*[others])": variadic((self: ShioSet, others: Value[]) => self.combined("|", others)),
  "intersection(*[others])": variadic((self: ShioSet, others: Value[]) => self.combined("&", others)),
  "difference(*[others])": variadic((self: ShioSet, others: Value[]) => self.combined("-", others)),
  "symmetric_difference([other], /)": (self, other) => self.combined("^", [other]),
  "issubset([other], /)": (self, other) => orderAsSets("<=", self, toSet(other)),
  "issuperset([other], /)": (self, other) => toArray(other).every((item) => self.get(item) !== undefined),
  "isdisjoint([other], /)": (self, other) => toArray(other).every((item) => self.get(item) === undefined),
});

export const setMethods = defineMethods<ShioSet>(
  {
    "add(element, /)": (self, item) => self.add(item),
    "discard(element, /)": (self, item) => {
      self.delete(asMember(item));
      return null;
    },
    "remove(element, /)": (self, item) => {
      if (!self.delete(asMember(item))) throw exceptions.KeyError.create(item);
      return null;
    },
    "pop()": (self) => {
      const first = self.firstKey();
      if (first === undefined) fail("KeyError", "pop from an empty set");
      self.delete(first);
      return first;
    },
    "clear()": (self) => {
      self.clear();
      return null;
    },
    "update(*[others])": updater("|"),
    "intersection_update(*[others])": updater("&"),
    "difference_update(*[others])": updater("-"),
    "symmetric_difference_update([other], /)": updater("^"),
  },
  frozenSetMethods,
);
