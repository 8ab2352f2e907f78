import { ambient } from "./ambient.ts";
import { type HashKey, ShioObject } from "./object.ts";
import { willChange } from "./purity.ts";
import type { Value } from "./value.ts";

/**
 * The table under dicts and sets. `map` is keyed by each key as it was first given, so strings and ints cost one native
 * look-up. Any other key (`True`, `1.0`, a tuple) is found through `aliases`, by its hash key.
 */
export abstract class Keyed extends ShioObject {
  readonly born = ambient.epoch;
  readonly map = new Map<Value, Value>();
  private aliases: Map<HashKey, Value> | undefined = undefined;
  /** The first key with each rough hash, which needs no alias. */
  private firstByHash: Map<number, ShioObject> | undefined = undefined;

  get size(): number {
    return this.map.size;
  }

  override len(): number {
    return this.map.size;
  }

  override truthy(): boolean {
    return this.map.size > 0;
  }

  get(key: Value): Value | undefined {
    return this.map.get(this.isDirect(key) ? key : this.storedKey(key, false));
  }

  set(key: Value, item: Value): void {
    willChange(this);
    this.map.set(this.isDirect(key) ? key : this.storedKey(key, true), item);
  }

  override contains(key: Value): boolean {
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
