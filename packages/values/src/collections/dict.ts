import { defineMethods, type MethodTable, variadic } from "../core/definitions.ts";
import { Keyed } from "../core/keyed.ts";
import type { HashKey, Operator } from "../core/object.ts";
import type { Keywords, Value } from "../core/value.ts";
import { exceptions, fail } from "../errors/exception.ts";
import { isIterable, iterate, toArray } from "../iteration/iterator.ts";
import { typeLabel } from "../operators/access.ts";
import { isSameOrEqual } from "../operators/comparison.ts";
import { repr, reprOnce } from "../text/repr.ts";
import { refuseHash } from "./hashing.ts";
import { Tuple } from "./sequences.ts";
import { DictView, KeyedIterator } from "./views.ts";

export class Dict extends Keyed {
  static from(entries: Iterable<readonly [Value, Value]>): Dict {
    return new Dict().setAll(entries);
  }

  /** It keeps both arrays, and never changes `keys`. */
  static ofDistinct(keys: readonly string[], items: Value[]): Dict {
    return new Dict(keys, items);
  }

  get typeName(): string {
    return "dict";
  }

  /** As they are now. */
  entries(): [Value, Value][] {
    const items = this.itemList();
    return this.keyList().map((key, place) => [key, items[place] as Value]);
  }

  getOr(key: Value, fallback: Value): Value {
    const item = this.get(key);
    return item === undefined ? fallback : item;
  }

  setAll(entries: Iterable<readonly [Value, Value]>): this {
    for (const entry of entries) this.set(entry[0], entry[1]);
    return this;
  }

  /** An empty dict of the same kind. */
  blank(): Dict {
    return new Dict();
  }

  override repr(): string {
    const pair = ([key, item]: [Value, Value]): string => `${repr(key)}: ${repr(item)}`;
    return reprOnce(this, "{...}", () => `{${this.entries().map(pair).join(", ")}}`);
  }

  override hashKey(): HashKey {
    return refuseHash(this);
  }

  override equals(other: Value): boolean {
    if (!(other instanceof Dict) || other.size !== this.size) return false;
    const items = this.itemList();
    return this.keyList().every((key, place) => other.hasEntry(key, items[place] as Value));
  }

  hasEntry(key: Value, item: Value): boolean {
    const found = this.get(key);
    return found !== undefined && isSameOrEqual(found, item);
  }

  override iterate(): Iterable<Value> {
    return new KeyedIterator(this, "keys");
  }

  override reversed(): Iterable<Value> {
    return this.keyList().toReversed();
  }

  override getItem(key: Value): Value {
    const item = this.get(key);
    return item === undefined ? this.missing(key) : item;
  }

  protected missing(key: Value): Value {
    throw exceptions.KeyError.create(key);
  }

  override setItem(key: Value, item: Value): void {
    this.set(key, item);
  }

  override deleteItem(key: Value): void {
    if (!this.delete(key)) throw exceptions.KeyError.create(key);
  }

  popLast(): Tuple {
    if (this.size === 0) fail("KeyError", "popitem(): dictionary is empty");
    const key = this.lastKey() as Value;
    const entry = new Tuple([key, this.getItem(key)]);
    this.delete(key);
    return entry;
  }

  /** Takes in a mapping or pairs, then keywords, as `dict(...)` does. */
  update(source: Value | undefined, keywords?: Keywords): this {
    if (source instanceof Dict) this.absorb(source);
    else if (source !== undefined) this.setAll(pairsOf(source));
    return keywords ? this.setAll(keywords) : this;
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (operator !== "|" || !(other instanceof Dict)) return undefined;
    return this.blank()
      .update(reflected ? other : this)
      .update(reflected ? this : other);
  }

  override inPlace(operator: Operator, other: Value): boolean {
    if (operator === "|") this.update(other);
    return operator === "|";
  }

  override copyWith(copyItem: (item: Value) => Value): Value {
    const copied = this.blank();
    copied.absorb(this);
    copied.itemSlots = copied.itemSlots.map((item) => copyItem(item));
    return copied;
  }

  override get isUniform(): boolean {
    return true;
  }

  override methodTable(): MethodTable {
    return dictMethods;
  }
}

/** A value of a declared `type`: a dict whose keys also read as attributes. */
export class Struct extends Dict {
  constructor(readonly declaredTypeName: string) {
    super();
  }

  override blank(): Dict {
    return new Struct(this.declaredTypeName);
  }

  override get isUniform(): boolean {
    return false;
  }

  override attribute(name: string): Value | undefined {
    return this.get(name);
  }
}

function* pairsOf(source: Value): Iterable<[Value, Value]> {
  let count = 0;
  for (const element of iterate(source)) {
    const subject = (): string => `dictionary update sequence element #${count}`;
    if (!isIterable(element)) fail("TypeError", `cannot convert ${subject()} to a sequence`);
    const pair = toArray(element);
    if (pair.length !== 2) fail("ValueError", `${subject()} has length ${pair.length}; 2 is required`);
    yield pair as [Value, Value];
    count++;
  }
}

/** `{**mapping}` */
export function mergeInto(dict: Dict, mapping: Value): void {
  if (!(mapping instanceof Dict)) fail("TypeError", `'${typeLabel(mapping)}' object is not a mapping`);
  dict.update(mapping);
}

export const dictMethods = defineMethods<Dict>({
  "get(key, default?, /)": (self, key, fallback = null) => self.getOr(key, fallback),
  "keys()": (self) => new DictView(self, "keys"),
  "values()": (self) => new DictView(self, "values"),
  "items()": (self) => new DictView(self, "items"),
  "setdefault(key, default?, /)": (self, key, fallback = null) => {
    const item = self.get(key);
    if (item !== undefined) return item;
    self.set(key, fallback);
    return fallback;
  },
  "pop(key, default?, /)": (self, key, fallback) => {
    const item = self.size === 0 ? undefined : self.get(key);
    if (item === undefined && fallback !== undefined) return fallback;
    if (item === undefined) throw exceptions.KeyError.create(key);
    self.delete(key);
    return item;
  },
  "popitem()": (self) => self.popLast(),
  "update([other]?, /, **keywords)": variadic((self: Dict, source: Value | undefined, keywords: Keywords) => {
    self.update(source, keywords);
    return null;
  }),
  "clear()": (self) => {
    self.clear();
    return null;
  },
  "copy()": (self) => self.blank().update(self),
  "fromkeys([iterable], value?, /)": (_, keys, item) => dictFromKeys(keys, item),
});

export function dictFromKeys(keys: Value, item: Value = null): Dict {
  return Dict.from(toArray(keys).map((key) => [key, item]));
}
