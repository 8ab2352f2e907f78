import type { HashKey } from "./object.ts";
import type { Value } from "./value.ts";

/** A dict's keys in order, with a hole where one was removed. */
export type Keys = readonly (Value | undefined)[];

/** A typed array is half the size, but slow to make. */
type Slots = Int32Array | number[];

const [FREE, VACATED] = [0, -1];
const MOST_PROBES = 32;
/** As many as the engine's own table holds. */
const MOST_KEYS = 2 ** 24;

/**
 * Finds a key's place among the keys. Strings go in the engine's own table. Small ints and tuples go in an open table
 * by their rough hash, so no hash key is built for them. Everything else goes by its exact hash key, and so does a key
 * that finds no slot in a few probes: keys that were chosen to collide cannot make a look-up slow.
 */
export class KeyIndex {
  holes = 0;
  /** No key comes before this place. */
  private start = 0;
  private byText: Map<string, number> | undefined = undefined;
  private byHashKey: Map<HashKey | null, number> | undefined = undefined;
  /** In pairs: one more than a place (or FREE, or VACATED), then its key's rough hash. */
  private slots: Slots | undefined = undefined;
  private slotsUsed = 0;
  private hasOverflowed = false;
  /** The last key that was looked for. It is often set next, as in `counts[key] += 1`. */
  private lastKey: Value | undefined = undefined;
  private lastHash: number | undefined = undefined;
  private lastPlace = -1;

  /** -1 when there is no such key. */
  find(key: Value, keys: Keys): number {
    return typeof key === "string" ? (this.byText?.get(key) ?? -1) : this.findOther(key, keys);
  }

  /** For a key that it does not have. */
  add(key: Value, place: number, keys: Keys): void {
    if (typeof key === "string") {
      this.byText ??= new Map();
      this.byText.set(key, place);
      return;
    }
    const hash = key === this.lastKey ? this.lastHash : roughHashOf(key);
    this.lastKey = undefined;
    if (hash === undefined) this.addExactly(key, place);
    else this.occupy(this.slotsWithRoom(keys), hash, place, key);
  }

  firstPlace(keys: Keys): number {
    while (this.start < keys.length && keys[this.start] === undefined) this.start++;
    return this.start;
  }

  /** Drops the holes at the end, so that taking the last key again and again stays cheap. Gives the new length. */
  trim(keys: (Value | undefined)[]): number {
    for (; this.holes > 0 && keys.at(-1) === undefined; this.holes--) keys.pop();
    this.start = Math.min(this.start, keys.length);
    return keys.length;
  }

  /** For the key at `place`, which becomes a hole. */
  remove(key: Value, place: number): void {
    this.holes++;
    this.lastKey = undefined;
    if (typeof key === "string") {
      this.byText?.delete(key);
      return;
    }
    const [hash, slots] = [roughHashOf(key), this.slots];
    for (let probe = 0; hash !== undefined && slots !== undefined && probe < MOST_PROBES; probe++) {
      const at = slotOf(slots, hash, probe);
      if (slots[at] !== place + 1) continue;
      slots[at] = VACATED;
      return;
    }
    this.byHashKey?.delete(hashKeyOf(key));
  }

  private findOther(key: Exclude<Value, string>, keys: Keys): number {
    if (key === this.lastKey) return this.lastPlace;
    const hash = roughHashOf(key);
    this.lastPlace = this.search(key, hash, keys);
    this.lastHash = hash;
    this.lastKey = key;
    return this.lastPlace;
  }

  private search(key: Exclude<Value, string>, hash: number | undefined, keys: Keys): number {
    const { slots } = this;
    for (let probe = 0; hash !== undefined && slots !== undefined && probe < MOST_PROBES; probe++) {
      const at = slotOf(slots, hash, probe);
      const entry = slots[at] as number;
      if (entry === FREE) break;
      if (slots[at + 1] === hash && entry !== VACATED && isSameKey(key, keys[entry - 1] as Value)) return entry - 1;
    }
    return hash === undefined || this.hasOverflowed ? this.findExactly(key) : -1;
  }

  private findExactly(key: Value): number {
    const hashKey = hashKeyOf(key); // It refuses an unhashable key, even if there is nothing to find.
    return this.byHashKey?.get(hashKey) ?? -1;
  }

  private addExactly(key: Value, place: number): void {
    this.byHashKey ??= new Map();
    this.byHashKey.set(hashKeyOf(key), place);
  }

  private occupy(slots: Slots, hash: number, place: number, key: Value): void {
    for (let probe = 0; probe < MOST_PROBES; probe++) {
      const at = slotOf(slots, hash, probe);
      if ((slots[at] as number) > FREE) continue;
      if (slots[at] === FREE) this.slotsUsed++;
      slots[at] = place + 1;
      slots[at + 1] = hash;
      return;
    }
    this.hasOverflowed = true;
    this.addExactly(key, place);
  }

  /** At most half of them are ever in use. */
  private slotsWithRoom(keys: Keys): Slots {
    return this.slots !== undefined && this.slotsUsed * 4 < this.slots.length ? this.slots : this.grow(keys);
  }

  private grow(keys: Keys): Slots {
    if (keys.length >= MOST_KEYS) throw new RangeError("the table is too large");
    const old = this.slots ?? [];
    const length = 4 << (32 - Math.clz32(keys.length | 4));
    const slots = length > 256 ? new Int32Array(length) : new Array<number>(length).fill(FREE);
    this.slots = slots;
    this.slotsUsed = 0;
    for (let at = 0; at < old.length; at += 2) {
      const place = (old[at] as number) - 1;
      if (place >= 0) this.occupy(slots, old[at + 1] as number, place, keys[place] as Value);
    }
    return slots;
  }
}

/** Where to look at each try. Steps that grow by one reach every slot. */
function slotOf(slots: Slots, hash: number, probe: number): number {
  const spread = Math.imul(hash, 0x9e3779b1) >>> Math.clz32(slots.length - 1);
  return (spread + probe * (probe + 1)) & (slots.length - 2);
}

/** Undefined for a key that only its hash key can find. */
function roughHashOf(key: Exclude<Value, string>): number | undefined {
  if (typeof key === "object" && key?.roughHash) return key.roughHash();
  const hashKey = hashKeyOf(key);
  return typeof hashKey === "number" && (hashKey | 0) === hashKey ? hashKey : undefined;
}

function hashKeyOf(key: Value): HashKey | null {
  if (typeof key === "object") return key === null ? null : key.hashKey();
  return typeof key === "boolean" ? Number(key) : key;
}

/** For two keys with the same rough hash. */
function isSameKey(key: Value, held: Value): boolean {
  if (key === held) return true;
  return typeof key === "object" && key?.roughHash ? key.equals(held) : hashKeyOf(key) === hashKeyOf(held);
}
