import {
  ambient,
  callOrSuspend,
  drain,
  fail,
  List,
  type Steps,
  settle,
  toArray,
  toSize,
  type Value,
  waitFor,
} from "@shio/values";
import { currentStrand } from "../execution/strand.ts";

/** Calls `fn` on each item, `limit` at a time. After a failure it starts no more, lets the rest finish, and raises the first. */
export function* parallel(fn: Value, iterable: Value, limit: Value = 8): Steps {
  const strand = currentStrand();
  if (strand.run)
    fail("BoundaryError", "parallel() is for main; in an agent, adjacent reads are already asked at once");
  if (toSize(limit) < 1) fail("ValueError", "limit must be at least 1");
  const items = toArray(yield* drain(iterable));
  const results: Value[] = items.map(() => null);
  const failures: [index: number, thrown: unknown][] = [];
  const queue = items.entries();
  const { floor } = ambient;

  async function work(): Promise<void> {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      try {
        results[index] = await strand.fork(floor).drive(apply(fn, item));
      } catch (thrown) {
        failures.push([index, thrown]);
      }
    }
  }

  yield* waitFor(Promise.all(Array.from({ length: Math.min(toSize(limit), items.length) }, work)));
  const [first] = failures.sort(([a], [b]) => a - b);
  if (first) throw first[1];
  return new List(results);
}

function* apply(fn: Value, item: Value): Steps {
  return yield* settle(callOrSuspend(fn, [item]));
}
