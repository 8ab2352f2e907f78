import { callOrSuspend, settle } from "../calls/call.ts";
import { Tuple } from "../collections/sequences.ts";
import { type Steps, Task, Wait } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import type { Int } from "../numbers/int.ts";
import { add, sub } from "../operators/arithmetic.ts";
import { isSameOrEqual, truthy } from "../operators/comparison.ts";
import { type Advance, type Flow, mayWait, ShioIterator, toIterator } from "./iterator.ts";

// The lazy built-ins. Each lets waits pass through, so it works the same whether or not its source has to wait.

/** Not a generator, for speed and because `map` goes on after its function raises. */
export function mapped(source: Value, convert: (item: Value) => Value | Task): Advance {
  const items = toIterator(source);
  let pending: Steps | undefined;
  const resume = (steps: Steps): Value | Wait => {
    pending = undefined;
    const { value, done } = steps.next();
    if (!done) pending = steps;
    return value;
  };
  return () => {
    if (pending !== undefined) return resume(pending);
    const item = items.step();
    if (item === undefined || item instanceof Wait) return item;
    const result = convert(item);
    return result instanceof Task ? resume(result.steps) : result;
  };
}

/** The items for which `test` (or the item itself, for None) is as true as `wanted`. */
export function* filtered(test: Value, source: ShioIterator, wanted: boolean): Flow {
  for (let item = source.step(); item !== undefined; item = source.step()) {
    if (item instanceof Wait) yield item;
    else {
      const verdict = test === null ? item : callOrSuspend(test, [item]);
      if (truthy(verdict instanceof Task ? yield* verdict.steps : verdict) === wanted) yield item;
    }
  }
}

export function zipped(sources: Value[], strict: boolean): ShioIterator {
  const iterators = sources.map(toIterator);
  let row = new Array<Value>(iterators.length);
  let filled = 0;
  const advance: Advance = () => {
    for (; filled < iterators.length; filled++) {
      const item = (iterators[filled] as ShioIterator).step();
      if (item === undefined) return strict ? checkEnds(iterators, filled) : undefined;
      if (typeof item === "object" && item instanceof Wait) return item;
      row[filled] = item;
    }
    const full = row;
    row = new Array<Value>(filled);
    filled = 0;
    return full.length === 0 ? undefined : new Tuple(full);
  };
  return new ShioIterator("zip", advance, sources.some(mayWait));
}

/** Once the iterator at `ended` has run out, every other must have too. */
function checkEnds(iterators: ShioIterator[], ended: number): Wait | undefined {
  if (ended > 0) refuseUneven(ended, "shorter");
  for (const [position, iterator] of iterators.entries()) {
    const item = iterator.step();
    if (item instanceof Wait) return item;
    if (item !== undefined) refuseUneven(position, "longer");
  }
  return undefined;
}

function refuseUneven(position: number, how: string): never {
  const earlier = position === 1 ? "argument 1" : `arguments 1-${position}`;
  fail("ValueError", `zip() argument ${position + 1} is ${how} than ${earlier}`);
}

export function enumerated(source: Value, start: Int): ShioIterator {
  const items = toIterator(source);
  let count = sub(start, 1);
  const advance: Advance = () => {
    const item = items.step();
    if (item === undefined || (typeof item === "object" && item instanceof Wait)) return item;
    count = add(count, 1);
    return new Tuple([count, item]);
  };
  return new ShioIterator("enumerate", advance, mayWait(source));
}

/** `iter(callee, sentinel)` */
export function* calledUntil(callee: Value, sentinel: Value): Flow {
  for (;;) {
    const item = yield* settle(callOrSuspend(callee, []));
    if (isSameOrEqual(item, sentinel)) return;
    yield item;
  }
}

/** Reads up to the first item that `isWanted`, and gives it (or undefined) to `proceed`. A task only if it must wait. */
export function findThen(
  source: Value,
  isWanted: (item: Value) => boolean,
  proceed: (found: Value | undefined) => Value,
): Value | Task {
  const iterator = toIterator(source);
  const advance = (): Value | Wait | undefined => {
    let item = iterator.step();
    while (item !== undefined && !(item instanceof Wait) && !isWanted(item)) item = iterator.step();
    return item;
  };
  const first = advance();
  return first instanceof Wait ? new Task(keepFinding(first, advance, proceed)) : proceed(first);
}

function* keepFinding(first: Wait, advance: Advance, proceed: (found: Value | undefined) => Value): Steps {
  let item: Value | Wait | undefined = first;
  for (; item instanceof Wait; item = advance()) yield item;
  return proceed(item);
}
