import { call, callOrSuspend, settle } from "../calls/call.ts";
import { defineFunctions, Fn } from "../calls/function.ts";
import { variadic } from "../core/definitions.ts";
import { type Ordering, ShioObject } from "../core/object.ts";
import { type Steps, Task, Wait } from "../core/suspension.ts";
import type { Keywords, Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { iterateOrSuspend } from "../iteration/iterator.ts";
import { equals, isOrdered } from "../operators/comparison.ts";
import { isCallable } from "../operators/fields.ts";

function* reduce(callee: Value, source: Value, initial?: Value): Steps {
  let result = initial;
  for (const item of iterateOrSuspend(source)) {
    if (item instanceof Wait) yield item;
    else result = result === undefined ? item : yield* settle(callOrSuspend(callee, [result, item]));
  }
  return result === undefined ? fail("TypeError", "reduce() of empty iterable with no initial value") : result;
}

function partial(callee: Value, leading: Value[], preset: Keywords): Value {
  if (!(callee instanceof ShioObject && isCallable(callee))) fail("TypeError", "the first argument must be callable");
  const run = (args: Value[], keywords: Keywords): Value | Task => {
    const merged = new Map([...preset, ...keywords]);
    return callOrSuspend(callee, [...leading, ...args], merged.size > 0 ? merged : undefined);
  };
  return new Fn("partial", "*args, **keywords", run, callee.suspends);
}

/** What a `cmp_to_key` function makes of an item. */
class Compared extends ShioObject {
  constructor(
    private readonly compare: Value,
    private readonly item: Value,
  ) {
    super();
  }

  get typeName(): string {
    return "KeyWrapper";
  }

  override equals(other: Value): boolean {
    return other instanceof Compared && equals(call(this.compare, [this.item, other.item]), 0);
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    return other instanceof Compared ? isOrdered(ordering, call(this.compare, [this.item, other.item]), 0) : undefined;
  }
}

export const members = defineFunctions({
  "cmp_to_key(mycmp)": (compare) => new Fn("key", "obj", (item: Value) => new Compared(compare, item)),
  "reduce(function, iterable, initial?, /)": (callee, source, initial) => new Task(reduce(callee, source, initial)),
  "partial(func, /, *args, **keywords)": variadic(partial),
});
