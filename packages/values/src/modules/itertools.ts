import { BuiltinType, byName } from "../builtins/type.ts";
import { toSize } from "../calls/arguments.ts";
import { callOrSuspend, settle } from "../calls/call.ts";
import { entryOf } from "../calls/direct.ts";
import { defineFunctions } from "../calls/function.ts";
import { ONE_ITEM } from "../calls/shape.ts";
import { Range } from "../collections/range.ts";
import { Tuple } from "../collections/sequences.ts";
import { type FunctionDefinitions, variadic } from "../core/definitions.ts";
import { type Steps, Wait } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { type Advance, type Flow, iterateOrSuspend, ShioIterator, toArray, toIterator } from "../iteration/iterator.ts";
import { filtered, mapped, zipped } from "../iteration/lazy.ts";
import { Float } from "../numbers/float.ts";
import { asInt } from "../numbers/int.ts";
import { truncateNumber } from "../numbers/rounding.ts";
import { getItem } from "../operators/access.ts";
import { add } from "../operators/arithmetic.ts";
import { isSameOrEqual, truthy } from "../operators/comparison.ts";

function lazily(kind: string, source: Flow | Advance): ShioIterator {
  return new ShioIterator(kind, source, true);
}

const apply = (callee: Value, ...args: Value[]): Steps => settle(callOrSuspend(callee, args));

function* count(start: Value, step: Value): Flow {
  for (let at = start; ; at = add(at, step)) yield at;
}

function* repeat(item: Value, times: number): Flow {
  for (let left = times; left > 0; left--) yield item;
}

function* cycle(source: ShioIterator): Flow {
  const seen: Value[] = [];
  for (const item of iterateOrSuspend(source)) {
    if (!(item instanceof Wait)) seen.push(item);
    yield item;
  }
  while (seen.length > 0) yield* seen;
}

function* accumulate(source: ShioIterator, callee: Value, initial: Value): Flow {
  let total = initial ?? (yield* source.take());
  while (total !== undefined) {
    yield total;
    const item = yield* source.take();
    if (item === undefined) return;
    total = callee === null ? add(total, item) : yield* apply(callee, total, item);
  }
}

function* chain(sources: ShioIterator): Flow {
  for (const source of iterateOrSuspend(sources)) yield* source instanceof Wait ? [source] : iterateOrSuspend(source);
}

function* compress(pairs: ShioIterator): Flow {
  for (const pair of iterateOrSuspend(pairs)) {
    if (pair instanceof Wait) yield pair;
    else if (truthy(getItem(pair, 1))) yield getItem(pair, 0);
  }
}

function* takeWhile(test: Value, source: ShioIterator): Flow {
  for (
    let item = yield* source.take();
    item !== undefined && truthy(yield* apply(test, item));
    item = yield* source.take()
  )
    yield item;
}

function* dropWhile(test: Value, source: ShioIterator): Flow {
  let item = yield* source.take();
  while (item !== undefined && truthy(yield* apply(test, item))) item = yield* source.take();
  if (item === undefined) return;
  yield item;
  yield* iterateOrSuspend(source);
}

function* pairwise(source: ShioIterator): Flow {
  let previous: Value | undefined;
  for (let item = yield* source.take(); item !== undefined; item = yield* source.take()) {
    if (previous !== undefined) yield new Tuple([previous, item]);
    previous = item;
  }
}

function islice(source: Value, first: Value, second?: Value, third: Value = null): Value {
  const bound = (value: Value, absent: number, least: number, complaint: string): number => {
    const int = value === null ? absent : (asInt(value) ?? -1);
    return int >= least ? Number(int) : fail("ValueError", complaint);
  };
  const range = "for islice() must be None or an integer: 0 <= x <= sys.maxsize.";
  const stop = bound(second === undefined ? first : second, Infinity, 0, `Stop argument ${range}`);
  const start = bound(second === undefined ? null : first, 0, 0, `Indices ${range}`);
  const step = bound(third, 1, 1, "Step for islice() must be a positive integer or None.");
  function* select(items: ShioIterator): Flow {
    for (let at = 0; at < Math.max(start, stop); at++) {
      const item = yield* items.take();
      if (item === undefined) return;
      if (at >= start && (at - start) % step === 0) yield item;
    }
  }
  return lazily("islice", select(toIterator(source)));
}

function* zipLongest(sources: ShioIterator[], fill: Value): Flow {
  for (;;) {
    const row: (Value | undefined)[] = [];
    for (const source of sources) row.push(yield* source.take());
    if (row.every((item) => item === undefined)) return;
    yield new Tuple(row.map((item) => (item === undefined ? fill : item)));
  }
}

function* groupBy(source: ShioIterator, keyOf: Value): Flow {
  const entry = keyOf === null ? undefined : entryOf(keyOf, ONE_ITEM);
  let head: Value = null;
  /** Undefined once the head has been passed. */
  let headKey: Value | undefined;
  let current: { key: Value } | undefined;
  const nextKey = mapped(source, (item) => {
    head = item;
    return entry ? entry(item) : item;
  });
  function peek(): Value | Wait | undefined {
    const key = headKey === undefined ? nextKey() : headKey;
    if (!(key instanceof Wait)) headKey = key;
    return key;
  }
  function* run(group: { key: Value }): Flow {
    while (current === group) {
      const key = peek();
      if (key instanceof Wait) yield key;
      else if (key === undefined || !isSameOrEqual(key, group.key)) return;
      else {
        headKey = undefined;
        yield head;
      }
    }
  }
  for (let key = peek(); key !== undefined; key = peek()) {
    if (key instanceof Wait) yield key;
    else if (current !== undefined && isSameOrEqual(key, current.key)) headKey = undefined;
    else {
      current = { key };
      yield new Tuple([key, lazily("_grouper", run(current))]);
    }
  }
  current = undefined;
}

function tee(source: Value, copies: Value = 2): Value {
  if (toSize(copies) < 0) fail("ValueError", "n must be >= 0");
  const [shared, seen]: [ShioIterator, Value[]] = [toIterator(source), []];
  function* branch(): Flow {
    for (let at = 0; ; at++) {
      const item = at < seen.length ? seen[at] : yield* shared.take();
      if (item === undefined) return;
      seen[at] = item;
      yield item;
    }
  }
  return new Tuple(toArray(new Range(0, toSize(copies))).map(() => lazily("_tee", branch())));
}

/** Every tuple of `size` items, in order. `choices` says which positions of its pool may follow those taken so far. */
function* arrangements(size: number, poolAt: (place: number) => Value[], choices: Choices, taken: number[] = []): Flow {
  if (taken.length === size) yield new Tuple(taken.map((position, place) => poolAt(place)[position] as Value));
  else
    for (const position of poolAt(taken.length).keys())
      if (choices(position, taken)) yield* arrangements(size, poolAt, choices, [...taken, position]);
}

type Choices = (position: number, taken: number[]) => boolean;

function arranger(kind: string, choicesFor: (spare: number) => Choices): FunctionDefinitions[string] {
  return (source, r = null) => {
    const pool = toArray(source);
    const size = r === null && kind === "permutations" ? pool.length : toSize(r);
    if (size < 0) fail("ValueError", "r must be non-negative");
    return new ShioIterator(
      kind,
      arrangements(size, () => pool, choicesFor(pool.length - size)),
      false,
    );
  };
}

function product(sources: Value[], times: Value = 1): Value {
  if (toSize(times) < 0) fail("ValueError", "repeat argument cannot be negative");
  const pools = sources.map(toArray);
  const hasAny = pools.every((pool) => pool.length > 0);
  const poolAt = (place: number): Value[] => pools[place % pools.length] ?? [];
  return new ShioIterator(
    "product",
    arrangements(pools.length * toSize(times), poolAt, () => hasAny),
    false,
  );
}

function toCounted(value: Value): Value {
  return truncateNumber(value instanceof Float ? 0 : value) === undefined
    ? fail("TypeError", "a number is required")
    : value;
}

const chainType = new BuiltinType("itertools.chain", {
  construct: ["*iterables", variadic((sources: Value[]) => lazily("chain", chain(toIterator(new Tuple(sources)))))],
  statics: defineFunctions({ "from_iterable(iterable, /)": (sources) => lazily("chain", chain(toIterator(sources))) }),
});

export const members = [
  ...byName(chainType),
  ...defineFunctions({
    "count(start?, step?)": (start = 0, step = 1) =>
      new ShioIterator("count", count(toCounted(start), toCounted(step)), false),
    "repeat(object, times?)": (item, times) =>
      new ShioIterator("repeat", repeat(item, times === undefined ? Infinity : toSize(times)), false),
    "cycle(iterable, /)": (source) => lazily("cycle", cycle(toIterator(source))),
    "accumulate(iterable, func?, *, initial?)": (source, callee = null, initial = null) =>
      lazily("accumulate", accumulate(toIterator(source), callee, initial)),
    "compress(data, selectors)": (data, selectors) => lazily("compress", compress(zipped([data, selectors], false))),
    "takewhile(predicate, iterable, /)": (test, source) => lazily("takewhile", takeWhile(test, toIterator(source))),
    "dropwhile(predicate, iterable, /)": (test, source) => lazily("dropwhile", dropWhile(test, toIterator(source))),
    "filterfalse(function, iterable, /)": (test, source) =>
      lazily("filterfalse", filtered(test, toIterator(source), false)),
    "starmap(function, iterable, /)": (callee, source) =>
      lazily(
        "starmap",
        mapped(source, (row) => callOrSuspend(callee, toArray(row))),
      ),
    "pairwise(iterable, /)": (source) => lazily("pairwise", pairwise(toIterator(source))),
    "islice(iterable, start, stop?, step?, /)": islice,
    "zip_longest(*iterables, fillvalue?)": variadic((sources: Value[], fill: Value = null) =>
      lazily("zip_longest", zipLongest(sources.map(toIterator), fill)),
    ),
    "groupby(iterable, key?)": (source, key = null) => lazily("groupby", groupBy(toIterator(source), key)),
    "tee(iterable, n?, /)": tee,
    "product(*[iterables], repeat?)": variadic(product),
    "permutations([iterable], r?)": arranger(
      "permutations",
      (spare) => (at, taken) => spare >= 0 && !taken.includes(at),
    ),
    "combinations([iterable], r)": arranger(
      "combinations",
      (spare) => (at, taken) => at > (taken.at(-1) ?? -1) && at <= spare + taken.length,
    ),
    "combinations_with_replacement([iterable], r)": arranger(
      "combinations_with_replacement",
      () => (at, taken) => at >= (taken.at(-1) ?? 0),
    ),
  }),
];
