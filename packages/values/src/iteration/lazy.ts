import { callOrSuspend, settle } from "../calls/call.ts";
import { Tuple } from "../collections/sequences.ts";
import { type Steps, Task, Wait } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import type { Int } from "../numbers/int.ts";
import { add, sub } from "../operators/arithmetic.ts";
import { isSameOrEqual, truthy } from "../operators/comparison.ts";
import { type Flow, mayWait, ShioIterator, toIterator } from "./iterator.ts";

// The lazy built-ins. Each lets waits pass through, so it works the same whether or not its source has to wait.

/** Hand-written rather than a generator, for speed and because `map` goes on after its function raises. */
class Mapping implements Iterator<Value | Wait> {
  private pending: Steps | undefined = undefined;

  constructor(
    private readonly source: ShioIterator,
    private readonly convert: (item: Value) => Value | Task,
  ) {}

  next(): IteratorResult<Value | Wait> {
    const value = this.pending === undefined ? this.advance() : this.resume(this.pending);
    return { value, done: value === undefined } as IteratorResult<Value | Wait>;
  }

  private advance(): Value | Wait | undefined {
    const item = this.source.step();
    if (item === undefined || item instanceof Wait) return item;
    const result = this.convert(item);
    return result instanceof Task ? this.resume(result.steps) : result;
  }

  private resume(steps: Steps): Value | Wait {
    this.pending = undefined;
    const { value, done } = steps.next();
    if (!done) this.pending = steps;
    return value;
  }
}

export function mapped(source: Value, convert: (item: Value) => Value | Task): Iterator<Value | Wait> {
  return new Mapping(toIterator(source), convert);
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

class Zipping implements Iterator<Value | Wait> {
  private row: Value[] = [];

  constructor(
    private readonly sources: ShioIterator[],
    private readonly strict: boolean,
  ) {}

  next(): IteratorResult<Value | Wait> {
    const value = this.advance();
    return { value, done: value === undefined } as IteratorResult<Value | Wait>;
  }

  private advance(): Value | Wait | undefined {
    const { row, sources } = this;
    while (row.length < sources.length) {
      const item = (sources[row.length] as ShioIterator).step();
      if (item instanceof Wait) return item;
      if (item === undefined) return this.strict ? this.checkEnds() : undefined;
      row.push(item);
    }
    this.row = [];
    return row.length === 0 ? undefined : new Tuple(row);
  }

  private checkEnds(): Wait | undefined {
    if (this.row.length > 0) refuseUneven(this.row.length, "shorter");
    for (const [position, source] of this.sources.entries()) {
      const item = source.step();
      if (item instanceof Wait) return item;
      if (item !== undefined) refuseUneven(position, "longer");
    }
    return undefined;
  }
}

function refuseUneven(position: number, how: string): never {
  const earlier = position === 1 ? "argument 1" : `arguments 1-${position}`;
  fail("ValueError", `zip() argument ${position + 1} is ${how} than ${earlier}`);
}

export function zipped(sources: Value[], strict: boolean): ShioIterator {
  return new ShioIterator("zip", new Zipping(sources.map(toIterator), strict), sources.some(mayWait));
}

export function enumerated(source: Value, start: Int): ShioIterator {
  let count = sub(start, 1);
  const pairs = mapped(source, (item) => {
    count = add(count, 1);
    return new Tuple([count, item]);
  });
  return new ShioIterator("enumerate", pairs, mayWait(source));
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

function* keepFinding(
  first: Wait,
  advance: () => Value | Wait | undefined,
  proceed: (found: Value | undefined) => Value,
): Steps {
  let item: Value | Wait | undefined = first;
  for (; item instanceof Wait; item = advance()) yield item;
  return proceed(item);
}
