import { toInteger } from "../calls/arguments.ts";
import { callEach } from "../calls/call.ts";
import type { Task } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { lessThan } from "../operators/comparison.ts";
import { orderByRanks } from "./ranking.ts";

/** Sorts `items`, which it may change, as `sorted` does, and hands the result to `proceed`. */
export function sortThen(
  items: Value[],
  key: Value,
  reverse: Value,
  proceed: (sorted: Value[]) => Value,
): Value | Task {
  const descending = toInteger(reverse) !== 0;
  if (key === null) return proceed(sortValues(items, descending));
  return callEach(key, items, (keys) => proceed(sortByKeys(items, keys, descending)));
}

export function sortValues(items: Value[], descending = false): Value[] {
  return sortByKeys(items, items, descending);
}

/** Stable in both directions. */
export function sortByKeys<Item>(items: Item[], keys: readonly Value[], descending: boolean): Item[] {
  const order = (keys.length < LONG ? undefined : orderByRanks(keys, descending)) ?? orderByComparing(keys, descending);
  const last = keys.length - 1;
  const sorted = new Array<Item>(keys.length);
  for (let at = 0; at <= last; at++) sorted[descending ? last - at : at] = items[order[at] as number] as Item;
  return sorted;
}

function orderByComparing(keys: readonly Value[], descending: boolean): number[] {
  const order = new Array<number>(keys.length);
  for (let at = 0; at < keys.length; at++) order[at] = descending ? keys.length - 1 - at : at;
  const isLess: Comparer = (a, b) => lessThan(keys[a] as Value, keys[b] as Value);
  if (keys.length < SHORT) insertionSort(order, 0, order.length, isLess);
  else mergeSort(order, order.slice(), 0, order.length, isLess);
  return order;
}

/** Below this length CPython sorts by insertion alone. */
const SHORT = 64;
/** From this length on, counting is worth its tables. */
const LONG = 200;

/** Whether the key at one position is less than the key at another. */
type Comparer = (a: number, b: number) => boolean;

function mergeSort(order: number[], spare: number[], start: number, end: number, isLess: Comparer): void {
  if (end - start < 12) {
    insertionSort(order, start, end, isLess);
    return;
  }
  const middle = (start + end) >>> 1;
  mergeSort(order, spare, start, middle, isLess);
  mergeSort(order, spare, middle, end, isLess);
  if (!isLess(order[middle] as number, order[middle - 1] as number)) return;
  for (let at = start; at < middle; at++) spare[at] = order[at] as number;
  for (let left = start, right = middle, to = start; left < middle; to++) {
    const takesRight = right < end && isLess(order[right] as number, spare[left] as number);
    order[to] = (takesRight ? order[right++] : spare[left++]) as number;
  }
}

/** Makes the comparisons that CPython makes on a short list, so that NaNs and errors come out the same. */
function insertionSort(order: number[], start: number, end: number, isLess: Comparer): void {
  for (let next = start + straightenRun(order, start, end, isLess); next < end; next++) {
    const item = order[next] as number;
    let low = start;
    for (let high = next; low < high; ) {
      const middle = (low + high) >>> 1;
      if (isLess(item, order[middle] as number)) high = middle;
      else low = middle + 1;
    }
    for (let at = next; at > low; at--) order[at] = order[at - 1] as number;
    order[low] = item;
  }
}

/** Finds the opening run, turns it round if it falls, and gives its length. */
function straightenRun(order: number[], start: number, end: number, isLess: Comparer): number {
  if (end - start < 2) return end - start;
  const falls = isLess(order[start + 1] as number, order[start] as number);
  let next = start + 2;
  while (next < end && isLess(order[next] as number, order[next - 1] as number) === falls) next++;
  for (let low = start, high = next - 1; falls && low < high; low++, high--) {
    [order[low], order[high]] = [order[high] as number, order[low] as number];
  }
  return next - start;
}
