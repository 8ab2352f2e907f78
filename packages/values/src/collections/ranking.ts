import type { Value } from "../core/value.ts";
import { quickDouble } from "../numbers/float.ts";
import { widePoints } from "../text/code-points.ts";
import { Tuple } from "./sequences.ts";

// Long lists of numbers, strings or tuples of them are ordered without comparing in JavaScript: each column of keys is
// turned into ranks by the engine's own sort, and the ranks are counted into place, last column first.

/** Changes `order` to the stable order of `keys`; undefined when they are not all of one simple kind. */
export function orderByRanks(keys: Value[], order: number[]): number[] | undefined {
  return rankColumns(keys)?.reduceRight(countIntoPlace, order);
}

function rankColumns(keys: Value[]): Int32Array[] | undefined {
  const [first] = keys;
  if (!(first instanceof Tuple)) {
    const packed = typeof first === "string" ? rankShortTexts(keys) : undefined;
    if (packed) return packed;
    const ranks = typeof first === "string" ? rankTexts(keys) : rankNumbers(keys);
    return ranks && [ranks];
  }
  const width = first.items.length;
  if (width > 4 || !keys.every((key): key is Tuple => key instanceof Tuple && key.items.length === width))
    return undefined;
  const columns = first.items.map((_, column) => rankColumns(keys.map((key) => key.items[column] as Value)));
  return columns.every((ranks) => ranks !== undefined) ? columns.flat() : undefined;
}

/** Seven ASCII characters fit in a double, which sorts far faster than a string. Ids, codes and dates are this short. */
function rankShortTexts(keys: Value[]): Int32Array[] | undefined {
  const columns: Float64Array[] = [];
  for (let at = 0; at < keys.length; at++) {
    const key = keys[at];
    if (typeof key !== "string" || key.length > 21) return undefined;
    for (let from = 0; from < key.length; from += 7) {
      let packed = 0;
      for (let place = from; place < from + 7; place++) {
        const unit = place < key.length ? key.charCodeAt(place) + 1 : 0;
        if (unit > 127) return undefined;
        packed = packed * 128 + unit;
      }
      columns[from / 7] ??= new Float64Array(keys.length);
      (columns[from / 7] as Float64Array)[at] = packed;
    }
  }
  return columns.map(rankDoubles);
}

function rankTexts(keys: Value[]): Int32Array | undefined {
  const ranks = new Map<Value, number>();
  for (const key of keys) ranks.set(key, 0);
  const distinct = [...ranks.keys()];
  if (!distinct.every((key) => typeof key === "string" && widePoints(key) === undefined)) return undefined;
  distinct.sort();
  for (let rank = 0; rank < distinct.length; rank++) ranks.set(distinct[rank] as Value, rank);
  const ranked = new Int32Array(keys.length);
  for (let at = 0; at < keys.length; at++) ranked[at] = ranks.get(keys[at] as Value) as number;
  return ranked;
}

function rankNumbers(keys: Value[]): Int32Array | undefined {
  const numbers = new Float64Array(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const number = quickDouble(keys[at] as Value);
    if (Number.isNaN(number)) return undefined;
    numbers[at] = number;
  }
  return rankDoubles(numbers);
}

function rankDoubles(numbers: Float64Array): Int32Array {
  let [least, most, areWhole] = [Infinity, -Infinity, true];
  for (const number of numbers) {
    least = Math.min(least, number);
    most = Math.max(most, number);
    areWhole &&= Number.isInteger(number);
  }
  const sorted = areWhole && most - least < 4 * numbers.length ? undefined : numbers.slice().sort();
  const ranked = new Int32Array(numbers.length);
  for (let at = 0; at < numbers.length; at++) {
    ranked[at] = sorted === undefined ? (numbers[at] as number) - least : countBelow(sorted, numbers[at] as number);
  }
  return ranked;
}

function countBelow(sorted: Float64Array, number: number): number {
  let low = 0;
  for (let size = sorted.length; size > 1; size -= size >>> 1) {
    low += (size >>> 1) * +((sorted[low + (size >>> 1) - 1] as number) < number);
  }
  return low;
}

function countIntoPlace(order: number[], ranks: Int32Array): number[] {
  const starts = new Int32Array(ranks.reduce((a, b) => Math.max(a, b)) + 2);
  for (let at = 0; at < ranks.length; at++) (starts[(ranks[at] as number) + 1] as number)++;
  for (let rank = 1; rank < starts.length; rank++) (starts[rank] as number) += starts[rank - 1] as number;
  const placed = order.slice();
  for (const at of order) placed[(starts[ranks[at] as number] as number)++] = at;
  return placed;
}
