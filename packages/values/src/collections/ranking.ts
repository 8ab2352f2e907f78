import type { Value } from "../core/value.ts";
import { quickDouble } from "../numbers/float.ts";
import { widePoints } from "../text/code-points.ts";
import { Tuple } from "./sequences.ts";

// Long lists of numbers, strings or tuples of them are ordered without comparing: each key is spelled as a few unsigned
// words that order as it does, and the words are counted into place, from the last digit of the last to the first.

/** One word of every key. */
type Column = Uint32Array;

/** The positions of `keys` in their stable order; undefined when they are not all of one simple kind. */
export function orderByRanks(keys: readonly Value[], descending: boolean): Uint32Array | undefined {
  const columns = columnsOf(keys);
  if (columns === undefined) return undefined;
  const order = new Uint32Array(keys.length);
  for (let at = 0; at < order.length; at++) order[at] = descending ? order.length - 1 - at : at;
  return columns.reduceRight(orderByColumn, order);
}

function columnsOf(keys: readonly Value[]): Column[] | undefined {
  const [first] = keys;
  if (typeof first === "string") return spellShortTexts(keys) ?? rankTexts(keys);
  if (!(first instanceof Tuple)) return spellInts(keys) ?? spellDoubles(keys);
  if (first.items.length > 4) return undefined;
  const columns = first.items.map((_, part) => {
    const parts = partsOf(keys, part, first.items.length);
    return parts && columnsOf(parts);
  });
  return columns.length > 0 && columns.every((column) => column !== undefined) ? columns.flat() : undefined;
}

/** One item of each key, if all are tuples of this width. */
function partsOf(keys: readonly Value[], part: number, width: number): Value[] | undefined {
  const parts = new Array<Value>(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (!(key instanceof Tuple) || key.items.length !== width) return undefined;
    parts[at] = key.items[part] as Value;
  }
  return parts;
}

/** Four ASCII characters to a word. Ids, codes and dates are this short. */
function spellShortTexts(keys: readonly Value[]): Column[] | undefined {
  const columns: Column[] = [];
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (typeof key !== "string" || key.length > 20) return undefined;
    while (columns.length * 4 < key.length) columns.push(new Uint32Array(keys.length));
    for (let place = 0; place < key.length; place++) {
      const unit = key.charCodeAt(place) + 1;
      if (unit > 127) return undefined;
      ((columns[place >> 2] as Column)[at] as number) |= unit << (21 - 7 * (place & 3));
    }
  }
  return columns;
}

function rankTexts(keys: readonly Value[]): Column[] | undefined {
  const ranks = new Map<Value, number>();
  for (const key of keys) ranks.set(key, 0);
  const distinct = [...ranks.keys()];
  if (!distinct.every((key) => typeof key === "string" && widePoints(key) === undefined)) return undefined;
  distinct.sort();
  for (let rank = 0; rank < distinct.length; rank++) ranks.set(distinct[rank] as Value, rank);
  const column = new Uint32Array(keys.length);
  for (let at = 0; at < keys.length; at++) column[at] = ranks.get(keys[at] as Value) as number;
  return [column];
}

function spellInts(keys: readonly Value[]): Column[] | undefined {
  const column = new Uint32Array(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (typeof key !== "number" || (key | 0) !== key) return undefined;
    column[at] = key ^ (1 << 31);
  }
  return [column];
}

/** A double's bits order as it does, once those of a negative one are all flipped, and a positive one's sign is set. */
function spellDoubles(keys: readonly Value[]): Column[] | undefined {
  const [high, low] = [new Uint32Array(keys.length), new Uint32Array(keys.length)];
  const bits = new DataView(new ArrayBuffer(8));
  for (let at = 0; at < keys.length; at++) {
    const number = quickDouble(keys[at] as Value) + 0;
    if (Number.isNaN(number)) return undefined;
    bits.setFloat64(0, number);
    high[at] = bits.getInt32(0) ^ (number < 0 ? -1 : 1 << 31);
    low[at] = bits.getInt32(4) ^ (number < 0 ? -1 : 0);
  }
  return [high, low];
}

/** It counts from the least word, so that only the digits in which words differ take a pass. */
function orderByColumn(order: Uint32Array, column: Column): Uint32Array {
  const [least, most] = extentOf(column);
  const width = 32 - Math.clz32(most - least);
  const digitWidth = Math.ceil(width / Math.ceil(width / Math.min(32 - Math.clz32(column.length), 14)));
  let placed = order;
  for (let shift = 0; shift < width; shift += digitWidth) {
    const digits = digitsOf(column, least | 0, shift, digitWidth);
    placed = countIntoPlace(placed, digits, startsOf(digits, digitWidth));
  }
  return placed;
}

function extentOf(column: Column): [least: number, most: number] {
  const extent = Uint32Array.of(-1, 0);
  for (let at = 0; at < column.length; at++) {
    if ((column[at] as number) < (extent[0] as number)) extent[0] = column[at] as number;
    if ((column[at] as number) > (extent[1] as number)) extent[1] = column[at] as number;
  }
  return [extent[0] as number, extent[1] as number];
}

function digitsOf(column: Column, least: number, shift: number, width: number): Uint16Array {
  const digits = new Uint16Array(column.length);
  for (let at = 0; at < column.length; at++)
    digits[at] = (((column[at] as number) - least) >>> shift) & ((1 << width) - 1);
  return digits;
}

/** Where the first key with each digit goes. */
function startsOf(digits: Uint16Array, width: number): Int32Array {
  const starts = new Int32Array((1 << width) + 1);
  for (let at = 0; at < digits.length; at++) (starts[(digits[at] as number) + 1] as number)++;
  for (let digit = 1; digit < starts.length; digit++) (starts[digit] as number) += starts[digit - 1] as number;
  return starts;
}

function countIntoPlace(order: Uint32Array, digits: Uint16Array, starts: Int32Array): Uint32Array {
  const placed = new Uint32Array(order.length);
  for (let turn = 0; turn < order.length; turn++) {
    const at = order[turn] as number;
    placed[(starts[digits[at] as number] as number)++] = at;
  }
  return placed;
}
