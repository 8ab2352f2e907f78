import { ambient } from "./ambient.ts";
import { KeyIndex, type Keys } from "./key-index.ts";
import { ShioObject } from "./object.ts";
import { willChange } from "./purity.ts";
import type { Value } from "./value.ts";

/** Past this many keys, an index is quicker than a search. */
const WIDEST_ROW = 12;

const NO_KEYS: Keys = [];
const NO_ITEMS: Value[] = [];

/**
 * The table under dicts and sets: keys and items side by side, in the order that they came. A row of data, which has a
 * few strings or ints as keys and has lost none, needs no index, and shares its keys with its like until it gains one.
 */
export abstract class Keyed extends ShioObject {
  readonly born = ambient.epoch;
  private index: KeyIndex | undefined = undefined;
  private ownsKeys = false;

  /** Outside this class both arrays are only for reading. */
  constructor(
    public keySlots: Keys = NO_KEYS,
    public itemSlots: Value[] = NO_ITEMS,
  ) {
    super();
  }

  get size(): number {
    return this.keySlots.length - this.holes;
  }

  private get holes(): number {
    return this.index === undefined ? 0 : this.index.holes;
  }

  override len(): number {
    return this.size;
  }

  override truthy(): boolean {
    return this.size > 0;
  }

  /** Only for reading, and only until the next change. */
  keyList(): readonly Value[] {
    return this.holes === 0 ? (this.keySlots as Value[]) : this.keySlots.filter((key) => key !== undefined);
  }

  /** Only for reading, and only until the next change. */
  itemList(): readonly Value[] {
    return this.holes === 0 ? this.itemSlots : this.itemSlots.filter((_, place) => this.keySlots[place] !== undefined);
  }

  firstKey(): Value | undefined {
    return this.keySlots[this.index?.firstPlace(this.keySlots) ?? 0];
  }

  lastKey(): Value | undefined {
    if (this.holes > 0) this.itemSlots.length = this.index?.trim(this.ownKeys()) ?? 0;
    return this.keySlots.at(-1);
  }

  get(key: Value): Value | undefined {
    const place = this.placeOf(key);
    return place < 0 ? undefined : this.itemSlots[place];
  }

  set(key: Value, item: Value): void {
    willChange(this);
    const place = this.placeOf(key);
    if (place < 0) this.append(key, item);
    else this.itemSlots[place] = item;
  }

  override contains(key: Value): boolean {
    return this.placeOf(key) >= 0;
  }

  delete(key: Value): boolean {
    willChange(this);
    const place = this.placeOf(key);
    if (place < 0) return false;
    (this.index ?? this.makeIndex()).remove(key, place);
    this.ownKeys()[place] = undefined;
    this.itemSlots[place] = null;
    return true;
  }

  clear(): void {
    willChange(this);
    this.replaceSlots(NO_KEYS, NO_ITEMS);
  }

  /** Sets each of the other's keys to its item. */
  protected absorb(other: Keyed): void {
    if (other.size === 0) return;
    if (this.size === 0 && other.index === undefined) {
      willChange(this);
      other.ownsKeys = false;
      this.replaceSlots(other.keySlots, other.itemSlots.slice());
      return;
    }
    const [keys, items] = [other.keyList(), other.itemList()];
    for (let place = 0; place < keys.length; place++) this.set(keys[place] as Value, items[place] as Value);
  }

  /** -1 when there is no such key. */
  private placeOf(key: Value): number {
    const keys = this.keySlots;
    if (this.index !== undefined) return this.index.find(key, keys);
    if (typeof key !== "string" || keys.length > WIDEST_ROW) return this.placeOfOther(key);
    for (let place = 0; place < keys.length; place++) {
      const held = keys[place];
      if (typeof held === "string" && held === key) return place;
    }
    return -1;
  }

  private placeOfOther(key: Value): number {
    const keys = this.keySlots;
    return typeof key === "number" && keys.length <= WIDEST_ROW ? keys.indexOf(key) : this.makeIndex().find(key, keys);
  }

  private append(key: Value, item: Value): void {
    const place = this.keySlots.length;
    this.index?.add(key, place, this.keySlots);
    if (this.itemSlots === NO_ITEMS) this.itemSlots = [];
    this.ownKeys()[place] = key;
    this.itemSlots[place] = item;
    if (this.holes > this.size + 8) this.closeHoles();
  }

  private closeHoles(): void {
    this.replaceSlots(this.keyList(), this.itemList() as Value[]); // With holes, both lists are fresh.
    this.makeIndex();
  }

  private replaceSlots(keys: Keys, items: Value[]): void {
    this.keySlots = keys;
    this.itemSlots = items;
    this.index = undefined;
    this.ownsKeys = false;
  }

  private ownKeys(): (Value | undefined)[] {
    if (!this.ownsKeys) this.keySlots = this.keySlots.length === 0 ? [] : this.keySlots.slice();
    this.ownsKeys = true;
    return this.keySlots as (Value | undefined)[];
  }

  private makeIndex(): KeyIndex {
    const [index, keys] = [new KeyIndex(), this.keySlots];
    for (let place = 0; place < keys.length; place++) index.add(keys[place] as Value, place, keys);
    this.index = index;
    return index;
  }
}
