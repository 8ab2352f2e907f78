import { ambient } from "./ambient.ts";
import { type HashKey, ShioObject } from "./object.ts";
import { willChange } from "./purity.ts";
import type { Value } from "./value.ts";

/** Past this many keys, a table is quicker than a search. */
export const WIDEST_ROW = 12;

const NO_KEYS: readonly string[] = [];
const NO_ITEMS: Value[] = [];

/**
 * The table under dicts and sets. `map` is keyed by each key as it was first given, so strings and ints cost one native
 * look-up. Any other key (`True`, `1.0`, a tuple) is found through `aliases`, by its hash key.
 */
export abstract class Keyed extends ShioObject {
  readonly born = ambient.epoch;
  private table: Map<Value, Value> | undefined = undefined;
  private aliases: Map<HashKey, Value> | undefined = undefined;
  /** The first key with each rough hash, which needs no alias. */
  private firstByHash: Map<number, ShioObject> | undefined = undefined;

  /**
   * A row of data needs no table. It shares its few string keys with its like, and keeps its items in the same order,
   * until it gains or loses a key or is asked for its `map`.
   */
  constructor(
    protected rowKeys: readonly string[] = NO_KEYS,
    protected rowItems: Value[] = NO_ITEMS,
  ) {
    super();
  }

  get map(): Map<Value, Value> {
    return this.table ?? this.makeTable();
  }

  get size(): number {
    return this.table === undefined ? this.rowKeys.length : this.table.size;
  }

  override len(): number {
    return this.size;
  }

  override truthy(): boolean {
    return this.size > 0;
  }

  /** Only for reading, and only until the next change. */
  keyList(): readonly Value[] {
    return this.table === undefined ? this.rowKeys : [...this.table.keys()];
  }

  get(key: Value): Value | undefined {
    if (this.table === undefined && typeof key === "string") {
      const place = this.placeOf(key);
      return place < 0 ? undefined : this.rowItems[place];
    }
    return this.map.get(this.isDirect(key) ? key : this.storedKey(key, false));
  }

  set(key: Value, item: Value): void {
    willChange(this);
    const place = this.table === undefined && typeof key === "string" ? this.placeOf(key) : -1;
    if (place >= 0) this.rowItems[place] = item;
    else this.map.set(this.isDirect(key) ? key : this.storedKey(key, true), item);
  }

  override contains(key: Value): boolean {
    if (this.table === undefined && typeof key === "string") return this.placeOf(key) >= 0;
    return this.map.has(this.isDirect(key) ? key : this.storedKey(key, false));
  }

  delete(key: Value): boolean {
    willChange(this);
    const stored = this.storedKey(key, false);
    const hash = stored instanceof ShioObject ? stored.roughHash?.() : undefined;
    if (hash !== undefined && this.firstByHash?.get(hash) === stored) this.firstByHash.delete(hash);
    else if (typeof stored === "boolean" || stored instanceof ShioObject) this.aliases?.delete(aliasOf(stored));
    return this.map.delete(stored);
  }

  clear(): void {
    willChange(this);
    this.map.clear();
    this.firstByHash = undefined;
    this.aliases = undefined;
  }

  private placeOf(key: string): number {
    const keys = this.rowKeys;
    for (let place = 0; place < keys.length; place++) if (keys[place] === key) return place;
    return -1;
  }

  private makeTable(): Map<Value, Value> {
    const table = new Map<Value, Value>();
    for (let place = 0; place < this.rowKeys.length; place++)
      table.set(this.rowKeys[place] as string, this.rowItems[place] as Value);
    [this.table, this.rowKeys, this.rowItems] = [table, NO_KEYS, NO_ITEMS];
    return table;
  }

  private isDirect(key: Value): boolean {
    return typeof key === "string" || (typeof key === "number" && this.aliases === undefined);
  }

  /** The key in `map` that equals `key`, else `key` itself. */
  private storedKey(key: Value, adding: boolean): Value {
    if (key === null || typeof key === "string") return key;
    if (typeof key === "number" || typeof key === "bigint") return this.aliases?.get(key) ?? key;
    const hash = typeof key === "boolean" ? undefined : key.roughHash?.();
    if (hash === undefined) return this.aliasedKey(key, adding);
    const first = this.firstByHash?.get(hash);
    if (first !== undefined) return first.equals(key) ? first : this.aliasedKey(key, adding);
    const stored = this.aliases === undefined ? key : this.aliasedKey(key, false);
    if (adding && !this.map.has(stored)) {
      this.firstByHash ??= new Map();
      this.firstByHash.set(hash, key as ShioObject);
    }
    return stored;
  }

  private aliasedKey(key: boolean | ShioObject, adding: boolean): Value {
    const alias = aliasOf(key);
    const stored = this.aliases?.get(alias);
    if (stored !== undefined) return stored;
    if (typeof alias !== "string" && this.map.has(alias)) return alias;
    if (adding) {
      this.aliases ??= new Map();
      this.aliases.set(alias, key);
    }
    return key;
  }
}

function aliasOf(key: boolean | ShioObject): HashKey {
  return typeof key === "boolean" ? Number(key) : key.hashKey();
}
