import { expect, test } from "vitest";
import {
  builtins,
  call,
  callMethodOrSuspend,
  callOrSuspend,
  caught,
  containsOrSuspend,
  Decimal,
  Fn,
  generator,
  iterate,
  neg,
  repr,
  ShioSet,
  settle,
  str,
  Task,
  waitFor,
} from "../src/index.ts";
import { builtin, dict, lambda, list, members, named, raised, tuple } from "./run.ts";

const [itertools, functools, json, re, math, statistics, collections, csv, difflib] = await Promise.all(
  ["itertools", "functools", "json", "re", "math", "statistics", "collections", "csv", "difflib"].map(members),
);
const core = Object.fromEntries(builtins);

/** Drives a result to its end, as the runtime does. */
async function finish(result) {
  const steps = settle(await result);
  let step = steps.next();
  for (; !step.done; step = steps.next()) await step.value.settled;
  return step.value;
}

/** Makes iterators and functions, and logs each item taken and each call. */
function supplier(waits) {
  const log = [];
  function* pass(value) {
    log.push(repr(value));
    return waits ? yield* waitFor(Promise.resolve(value)) : value;
  }
  function* each(items) {
    for (const item of items) yield yield* pass(item);
  }
  const fn = (signature, body) => new Fn("f", signature, (...args) => new Task(pass(body(...args))), waits);
  return { log, fn, items: (...items) => generator(each(items), waits) };
}

const run = (callee, ...args) => callOrSuspend(callee, args);
const listed = async (callee, ...args) => finish(run(core.list, await finish(run(callee, ...args))));
const keyed = (callee, source, key) => callOrSuspend(callee, [source], named({ key }));

const cases = [
  ["[1, 2]", ({ items }) => run(core.list, items(1, 2))],
  ["6", ({ items }) => run(core.sum, items(1, 2, 3))],
  ["{1: 2}", ({ items }) => run(core.dict, items(tuple(1, 2)))],
  ["[3, 2, 1]", ({ items, fn }) => keyed(core.sorted, items(2, 3, 1), fn("x", neg))],
  ["3", ({ items, fn }) => keyed(core.min, items(2, 3, 1), fn("x", neg))],
  ["None", ({ fn }) => callMethodOrSuspend(list(1, 2), "sort", [], named({ key: fn("x", neg) }))],
  ["'a-b'", ({ items }) => callMethodOrSuspend("-", "join", [items("a", "b")])],
  ["{1, 2, 3}", ({ items }) => callMethodOrSuspend(ShioSet.from([1]), "union", [items(2), items(3)])],
  ["['1', '2']", ({ items, fn }) => listed(core.map, fn("x", str), items(1, 2))],
  ["[3]", ({ items }) => listed(core.map, core.sum, list(items(1, 2)))],
  [
    "[2]",
    ({ items, fn }) =>
      listed(
        core.filter,
        fn("x", (x) => x > 1),
        items(1, 2),
      ),
  ],
  ["[(0, (1, 3))]", ({ items }) => listed(core.enumerate, builtin("zip", items(1, 2), items(3)))],
  [
    "[1, 3]",
    ({ items, fn }) =>
      listed(
        itertools.accumulate,
        items(1, 2),
        fn("a, b", (a, b) => a + b),
      ),
  ],
  ["[(1, 2), (2, 3)]", ({ items }) => listed(itertools.pairwise, call(itertools.chain, [items(1), items(2, 3)]))],
  ["[(1, 2)]", ({ items }) => listed(itertools.product, items(1), items(2))],
  ["[(-1, <_grouper object>)]", ({ items, fn }) => listed(itertools.groupby, items(1, 1), fn("x", neg))],
  [
    "6",
    ({ items, fn }) =>
      run(
        functools.reduce,
        fn("a, b", (a, b) => a * b),
        items(2, 3),
      ),
  ],
  [
    "'x!y!'",
    ({ fn }) =>
      run(
        re.sub,
        "\\d",
        fn("m", () => "!"),
        "x1y2",
      ),
  ],
  [
    `'["1.5", "2"]'`,
    ({ fn }) =>
      callOrSuspend(json.dumps, [list(Decimal.parse("1.5"), Decimal.parse("2"))], named({ default: fn("x", str) })),
  ],
  ["['1.0', '2.0']", ({ fn }) => callOrSuspend(json.loads, ["[1.0, 2.0]"], named({ parse_float: fn("x", str) }))],
  ["3.0", ({ items }) => run(math.fsum, items(1, 2))],
  ["2", ({ items }) => run(statistics.median, items(3, 1, 2))],
  ["Counter({'a': 2})", ({ items }) => run(collections.Counter, items("a", "a"))],
  ["[{'a': '1'}]", ({ items }) => listed(csv.DictReader, items("a", "1"))],
  [
    "<SequenceMatcher>",
    ({ fn }) =>
      run(
        difflib.SequenceMatcher,
        fn("x", () => false),
        "a",
        "b",
      ),
  ],
];

test.each(cases)("%s comes out the same whether or not its inputs wait", async (expected, compute) => {
  const [ready, waiting] = [supplier(false), supplier(true)];
  expect(repr(await finish(compute(ready)))).toBe(expected);
  expect(repr(await finish(compute(waiting)))).toBe(expected);
  expect(waiting.log).toEqual(ready.log);
});

test.each([
  ["any", (source) => run(core.any, source), ["0", "1"]],
  ["all", (source) => run(core.all, source), ["0"]],
  ["next", (source) => run(core.next, builtin("filter", null, source)), ["0", "1"]],
  ["islice", (source) => listed(itertools.islice, source, 1), ["0"]],
  [
    "takewhile",
    (source) =>
      listed(
        itertools.takewhile,
        lambda("x", (x) => x < 1),
        source,
      ),
    ["0", "1"],
  ],
  ["in", (source) => new Task(containsOrSuspend(source, 1)), ["0", "1"]],
])("%s takes no more than it needs", async (_, consume, taken) => {
  const { items, log } = supplier(true);
  await finish(consume(items(0, 1, 2, 3)));
  expect(log).toEqual(taken);
});

test("an iterator that is only stored is not drained", async () => {
  const { items, log } = supplier(true);
  await finish(callMethodOrSuspend(dict({}), "setdefault", ["a", items(1)]));
  expect(log).toEqual([]);
});

test("a wait where none was expected is an error, never a value", () => {
  const { items, fn } = supplier(true);
  for (const action of [
    () => builtin("sum", items(1)),
    () => [...iterate(items(1))],
    () =>
      call(
        fn("", () => 1),
        [],
      ),
  ]) {
    expect(raised(action)).toMatch(/^RuntimeError: cannot wait/);
  }
});

test("leaving a loop early does not close an iterator", () => {
  const source = supplier(false).items(1, 2, 3);
  const [first] = iterate(source);
  expect([first, repr(builtin("list", source))]).toEqual([1, "[2, 3]"]);
});

test("what is not an exception passes through every built-in and `except`", () => {
  const signal = new Error("stop the run");
  const stop = lambda("x", () => {
    throw signal;
  });
  expect(() => builtin("list", builtin("map", stop, "a"))).toThrow(signal);
  expect(() => call(json.loads, ["1"], named({ parse_int: stop }))).toThrow(signal);
  expect(() => caught(signal)).toThrow(signal);
});
