import fc from "fast-check";
import { expect, test } from "vitest";
import {
  add,
  builtins,
  call,
  callMethod,
  Decimal,
  Dict,
  equals,
  Fn,
  format,
  getAttribute,
  getItem,
  iterate,
  List,
  lessEqual,
  lessThan,
  mul,
  pow,
  repr,
  Struct,
  shiftLeft,
  Tuple,
} from "../src/index.ts";
import { builtin, dict, float, lambda, list, members, named, raised, tuple } from "./run.ts";

const key = fc.oneof(
  fc.constantFrom(0, 1, true, false, null, "1", "", 2n ** 60n),
  fc.constantFrom(1, 0.5, -0, 2 ** 60).map(float),
  fc.constantFrom("1.0", "0.50", "0.1").map(Decimal.parse),
);

test("a dict behaves as a list of pairs searched by equality", () => {
  // These two floats give tuples the same rough hash.
  const colliding = fc.constantFrom(1e-9, 2e-9).map((tiny) => tuple(float(tiny)));
  const anyKey = fc.oneof(
    key,
    colliding,
    fc.array(key, { maxLength: 2 }).map((items) => new Tuple(items)),
  );
  const agrees = (steps) => {
    const table = new Dict();
    let pairs = [];
    for (const [turn, [chosen, deletes]] of steps.entries()) {
      const pair = pairs.find(([held]) => equals(held, chosen));
      expect(table.get(chosen)).toBe(pair?.[1]);
      if (deletes) {
        table.delete(chosen);
        pairs = pairs.filter((other) => other !== pair);
      } else {
        table.set(chosen, turn);
        if (pair) pair[1] = turn;
        else pairs.push([chosen, turn]);
      }
    }
    expect([...table.entries()]).toEqual(pairs);
  };
  fc.assert(fc.property(fc.array(fc.tuple(anyKey, fc.boolean()), { minLength: 40, maxLength: 60 }), agrees), {
    seed: 3,
    numRuns: 300,
  });
});

test("sorting is stable in both directions, for every kind of key", () => {
  const small = fc.integer({ min: -3, max: 3 });
  const text = fc.constantFrom("", "a", "ab", "\uffff");
  const number = fc.oneof(small, fc.constantFrom(0.5, -0, 1e300, Infinity).map(float));
  const kinds = [
    small,
    number,
    text,
    fc.oneof(text, fc.constant("😀")),
    fc.tuple(number, text).map((items) => new Tuple(items)),
  ];
  const agrees = (keys, reverse) => {
    const positions = keys.map((_, at) => at);
    const sorted = call(
      builtins.get("sorted"),
      [new List(positions)],
      named({ key: lambda("at", (at) => keys[at]), reverse }),
    );
    const compare = (a, b) => (lessThan(keys[b], keys[a]) - lessThan(keys[a], keys[b])) * (reverse ? -1 : 1);
    expect(sorted.items).toEqual(positions.toSorted(compare));
  };
  const lists = fc.oneof(...kinds.map((kind) => fc.array(kind, { maxLength: 200, size: "max" })));
  fc.assert(fc.property(lists, fc.boolean(), agrees), { seed: 5, numRuns: 300 });
});

test("loops see a list grow, and refuse a dict that does", () => {
  const [items, table] = [list(1), dict({ a: 1 })];
  for (const item of iterate(items)) if (item < 3) callMethod(items, "append", [item + 1]);
  expect(repr(items)).toBe("[1, 2, 3]");
  const grow = () => Array.from(iterate(table), (name) => table.set(`${name}!`, 0));
  expect(raised(grow)).toBe("RuntimeError: dictionary changed size during iteration");
});

test("a struct's fields win over dict methods", () => {
  const struct = new Struct("Order").setAll([
    ["items", list(1)],
    ["get", 2],
  ]);
  expect(repr(getAttribute(struct, "items"))).toBe("[1]");
  expect(raised(() => callMethod(struct, "get", ["a", 1]))).toBe("TypeError: 'int' object is not callable");
  expect(repr(callMethod(struct, "keys", []))).toBe("dict_keys(['items', 'get'])");
});

test.each(["constructor", "__proto__", "toString", "items", "born", "__class__"])(
  "a list has no attribute %s",
  (name) => {
    expect(raised(() => getAttribute(list(), name))).toMatch(/^AttributeError/);
    expect(raised(() => callMethod(`{0.${name}}`, "format", [list()]))).toMatch(/^AttributeError/);
  },
);

test("a computed name reaches data, never a method", () => {
  expect(builtin("getattr", builtin("range", 4), "stop")).toBe(4);
  expect(raised(() => builtin("getattr", list(), "append"))).toMatch(/^TypeError: 'append' is not a data field/);
});

test("a float meets a Decimal as its shortest spelling", () => {
  expect(repr(mul(Decimal.parse("1100"), float(0.85)))).toBe("Decimal('935.00')");
  expect(repr(add(float(0.1), Decimal.parse("0.2")))).toBe("Decimal('0.3')");
  expect(lessEqual(Decimal.parse("0.85"), float(0.85))).toBe(true);
});

test.each([
  [[], {}, "f() missing 2 required positional arguments: 'a' and 'b'"],
  [[1, 2], {}, "f() missing 1 required keyword-only argument: 'd'"],
  [[1, 2, 3, 4], {}, "f() takes from 2 to 3 positional arguments but 4 were given"],
  [[1, 2], { b: 1 }, "f() got multiple values for argument 'b'"],
  [[1, 2], { z: 1 }, "f() got an unexpected keyword argument 'z'"],
  [[], { a: 1 }, "f() got some positional-only arguments passed as keyword arguments: 'a'"],
])("calling with %j and %j is refused as CPython does", (args, keywords, message) => {
  expect(raised(() => call(new Fn("f", "a, /, b, c?, *, d", () => null), args, named(keywords)))).toBe(
    `TypeError: ${message}`,
  );
});

test("what is too large fails at once", async () => {
  const { factorial } = await members("math");
  const huge = 10 ** 12;
  for (const action of [
    () => pow(10, pow(10, 10)),
    () => shiftLeft(1, huge),
    () => mul("a", huge),
    () => mul(list(1), huge),
    () => builtin("list", builtin("range", huge)),
    () => format(1, `${huge}`),
    () => format(float(1), `.${huge}f`),
    () => callMethod("a", "zfill", [huge]),
    () => call(factorial, [huge]),
  ]) {
    expect(raised(action)).toMatch(/^MemoryError: .* holds at most/);
  }
});

test("runaway recursion is a RecursionError", () => {
  // Not through an import: under the test runner that is a getter, which hides an overflow.
  const forever = lambda("", () => forever.invoke([], undefined));
  expect(raised(() => call(forever, []))).toBe("RecursionError: maximum recursion depth exceeded");
});

test("a regular expression that JavaScript would match differently is refused", async () => {
  const { match } = await members("re");
  expect(raised(() => call(match, ["(a)?\\1", "b"]))).toMatch(/^NotImplementedError/);
  const repeated = call(match, ["(?:(a)|b)*", "ab"]);
  expect(getItem(repeated, 0)).toBe("ab");
  expect(raised(() => getItem(repeated, 1))).toMatch(/^NotImplementedError/);
});
