import { toSize } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import { List } from "../collections/sequences.ts";
import { sortThen } from "../collections/sorting.ts";
import { type FunctionDefinitions, variadic } from "../core/definitions.ts";
import { willChange } from "../core/purity.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { toArray, toIterator } from "../iteration/iterator.ts";
import { typeLabel } from "../operators/access.ts";
import { lessThan, truthy } from "../operators/comparison.ts";

function toHeap(heap: Value): Value[] {
  if (!(heap instanceof List)) fail("TypeError", `a heap must be a list, not ${typeLabel(heap)}`);
  willChange(heap);
  return heap.items;
}

function swap(heap: Value[], a: number, b: number): void {
  const item = heap[a] as Value;
  heap[a] = heap[b] as Value;
  heap[b] = item;
}

function rise(heap: Value[], from: number, top: number): void {
  for (let at = from; at > top && lessThan(heap[at] as Value, heap[(at - 1) >> 1] as Value); at = (at - 1) >> 1) {
    swap(heap, at, (at - 1) >> 1);
  }
}

/** All the way to a leaf and then back up, which leaves the list in the order that Python does. */
function sink(heap: Value[], top: number): void {
  let at = top;
  for (let child = 2 * at + 1; child < heap.length; child = 2 * at + 1) {
    if (child + 1 < heap.length && !lessThan(heap[child] as Value, heap[child + 1] as Value)) child++;
    swap(heap, at, child);
    at = child;
  }
  rise(heap, at, top);
}

function replaceLeast(heap: Value[], item: Value): Value {
  const least = heap[0];
  if (least === undefined) fail("IndexError", "index out of range");
  heap[0] = item;
  sink(heap, 0);
  return least;
}

function extremes(largest: boolean): FunctionDefinitions[string] {
  return (count, source, key = null) =>
    sortThen(toArray(source), key, largest, (sorted) => new List(sorted.slice(0, Math.max(0, toSize(count)))));
}

export const members = defineFunctions({
  "heappush(heap, item, /)": (list, item) => {
    const heap = toHeap(list);
    (list as List).append(item); // `toHeap` has tested it.
    rise(heap, heap.length - 1, 0);
    return null;
  },
  "heappop(heap, /)": (list) => {
    const heap = toHeap(list);
    const last = heap.pop();
    return heap.length === 0 && last !== undefined ? last : replaceLeast(heap, last ?? null);
  },
  "heapreplace(heap, item, /)": (list, item) => replaceLeast(toHeap(list), item),
  "heappushpop(heap, item, /)": (list, item) => {
    const heap = toHeap(list);
    return heap.length > 0 && lessThan(heap[0] as Value, item) ? replaceLeast(heap, item) : item;
  },
  "heapify(heap, /)": (list) => {
    const heap = toHeap(list);
    for (let at = (heap.length >> 1) - 1; at >= 0; at--) sink(heap, at);
    return null;
  },
  "nlargest(n, [iterable], key?)": extremes(true),
  "nsmallest(n, [iterable], key?)": extremes(false),
  "merge(*[iterables], key?, reverse?)": variadic((sources: Value[], key: Value = null, reverse: Value = false) =>
    sortThen(sources.flatMap(toArray), key, truthy(reverse), (sorted) => toIterator(new List(sorted))),
  ),
});
