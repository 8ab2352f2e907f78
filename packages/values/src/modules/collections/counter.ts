import { toInteger, toSize } from "../../calls/arguments.ts";
import { Dict, dictMethods } from "../../collections/dict.ts";
import { List, Tuple } from "../../collections/sequences.ts";
import { ShioSet } from "../../collections/set.ts";
import { sortByKeys } from "../../collections/sorting.ts";
import { defineMethods, type MethodTable, variadic } from "../../core/definitions.ts";
import type { Operator, Ordering } from "../../core/object.ts";
import type { Keywords, Value } from "../../core/value.ts";
import { type Flow, iterate, ShioIterator, toArray } from "../../iteration/iterator.ts";
import { add, sub } from "../../operators/arithmetic.ts";
import { equals, greaterEqual, greaterThan, isOrdered, lessThan } from "../../operators/comparison.ts";

export class Counter extends Dict {
  override get typeName(): string {
    return "Counter";
  }

  override get qualifiedTypeName(): string {
    return "collections.Counter";
  }

  override blank(): Dict {
    return new Counter();
  }

  protected override missing(): Value {
    return 0;
  }

  override deleteItem(key: Value): void {
    this.delete(key);
  }

  override repr(): string {
    return this.size === 0 ? "Counter()" : `Counter(${Dict.from(this.mostCommon()).repr()})`;
  }

  mostCommon(): [Value, Value][] {
    return sortByKeys(this.entries(), this.itemList(), true);
  }

  override update(source: Value | undefined, keywords?: Keywords): this {
    if (this.size === 0 && source instanceof Dict) super.update(source);
    else this.tally(source, undefined, add);
    return keywords?.size ? this.update(Dict.from(keywords)) : this;
  }

  tally(
    source: Value | undefined,
    keywords: Keywords | undefined,
    combine: (count: Value, change: Value) => Value,
  ): this {
    const count = (key: Value, change: Value): void => this.set(key, combine(this.getItem(key), change));
    if (source instanceof Dict) for (const [key, change] of source.entries()) count(key, change);
    else if (source !== undefined && source !== null) for (const key of iterate(source)) count(key, 1);
    for (const [key, change] of keywords ?? []) count(key, change);
    return this;
  }

  /** Each key of either, with its count in both. */
  private pairedWith(other: Counter): [key: Value, mine: Value, theirs: Value][] {
    const keys = toArray(ShioSet.from([...this.keyList(), ...other.keyList()]));
    return keys.map((key) => [key, this.getItem(key), other.getItem(key)]);
  }

  override equals(other: Value): boolean {
    return other instanceof Counter ? this.pairedWith(other).every(([, a, b]) => equals(a, b)) : super.equals(other);
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    if (!(other instanceof Counter)) return undefined;
    const within = this.pairedWith(other).every(([, a, b]) => isOrdered(ordering.startsWith("<") ? "<=" : ">=", a, b));
    return within && (ordering.endsWith("=") || !this.equals(other));
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    const combine = combiners[operator];
    if (!(other instanceof Counter) || combine === undefined)
      return new Dict().update(this).binary(operator, other, reflected);
    const counts = this.pairedWith(other).map(([key, a, b]): [Value, Value] => [key, combine(a, b)]);
    return new Counter().setAll(counts.filter(([, count]) => greaterThan(count, 0)));
  }

  override inPlace(operator: Operator, other: Value): boolean {
    const result = other instanceof Dict ? this.binary(operator, new Counter().update(other), false) : undefined;
    if (result === undefined) return false;
    this.clear();
    this.update(result);
    return true;
  }

  override unary(operator: "-" | "+" | "abs"): Value | undefined {
    return operator === "abs" ? undefined : new Counter().binary(operator, this, false);
  }

  override methodTable(): MethodTable {
    return counterMethods;
  }
}

const combiners: Partial<Record<Operator, (a: Value, b: Value) => Value>> = {
  "+": add,
  "-": sub,
  "|": (a, b) => (lessThan(a, b) ? b : a),
  "&": (a, b) => (lessThan(a, b) ? a : b),
};

function* elements(counter: Counter): Flow {
  for (const [key, count] of counter.entries()) for (let left = toSize(count); left > 0; left--) yield key;
}

const methods = defineMethods<Counter>(
  {
    "most_common(n?)": (self, count = null) => {
      const wantsAll = count === null || greaterEqual(count, self.size);
      const top = self.mostCommon().slice(0, wantsAll ? undefined : Math.max(0, Number(toInteger(count))));
      return new List(top.map((entry) => new Tuple(entry)));
    },
    "elements()": (self) => new ShioIterator("chain", elements(self), false),
    "total()": (self) => self.itemList().reduce<Value>((a, b) => add(a, b), 0),
    "update([iterable]?, /, **keywords)": variadic((self: Counter, source: Value | undefined, keywords: Keywords) => {
      self.update(source, keywords);
      return null;
    }),
    "subtract([iterable]?, /, **keywords)": variadic((self: Counter, source: Value | undefined, keywords: Keywords) => {
      self.tally(source, keywords, sub);
      return null;
    }),
  },
  dictMethods,
);

export const counterMethods: MethodTable = { ...methods, className: "Counter" };
