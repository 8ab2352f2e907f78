import { beforeEach, expect, test } from "vitest";
import {
  ambient,
  augment,
  builtins,
  call,
  callMethod,
  copy,
  deleteItem,
  getItem,
  repr,
  ShioSet,
  Slice,
  setItem,
} from "../src/index.ts";
import { builtin, dict, enterWorld, list, members, raised } from "./run.ts";

const { Counter, defaultdict } = await members("collections");
const { StringIO } = await members("io");

beforeEach(() => void enterWorld());

function freeze() {
  ambient.floor = ++ambient.epoch;
}

const method = (name, ...args) => [name, (target) => callMethod(target, name, args)];
const inPlace = (operator, other) => [`${operator}=`, (target) => augment(operator, target, other)];
const store = (index, item) => [`[${repr(index)}] =`, (target) => setItem(target, index, item)];
const remove = (index) => [`del [${repr(index)}]`, (target) => deleteItem(target, index)];
const everyOther = new Slice(null, null, 2);

const kinds = [
  [
    () => list(2, 1),
    [
      method("append", 1),
      method("extend", "a"),
      method("insert", 0, 1),
      method("pop"),
      method("remove", 1),
      method("clear"),
      method("reverse"),
      method("sort"),
      inPlace("+", "a"),
      inPlace("*", 2),
      store(0, 5),
      store(-1, 5),
      store(everyOther, "a"),
      remove(0),
      remove(everyOther),
    ],
  ],
  [
    () => dict({ a: 1 }),
    [
      method("pop", "a"),
      method("popitem"),
      method("clear"),
      method("setdefault", "b"),
      method("update", dict({ b: 1 })),
      inPlace("|", dict({ b: 1 })),
      store("a", 2),
      remove("a"),
    ],
  ],
  [
    () => ShioSet.from([1]),
    [
      method("add", 2),
      method("discard", 1),
      method("remove", 1),
      method("pop"),
      method("clear"),
      method("update", "a"),
      method("intersection_update", "a"),
      method("difference_update", list(1)),
      method("symmetric_difference_update", "a"),
      inPlace("^", ShioSet.from([1])),
    ],
  ],
  [() => call(Counter, ["aab"]), [method("update", "a"), method("subtract", "a"), inPlace("+", dict({ a: 1 }))]],
];

test.each(kinds.flatMap(([make, changes]) => changes.map(([name, change]) => [make().typeName, name, make, change])))(
  "%s %s is refused below the floor and allowed on a copy",
  (kind, _, make, change) => {
    const old = make();
    const before = repr(old);
    freeze();
    expect(raised(() => change(old))).toBe(`BoundaryError: ${kind}`);
    expect(repr(old)).toBe(before);
    const fresh = copy(old);
    change(fresh);
    expect(repr(fresh)).not.toBe(before);
  },
);

test("an older iterator cannot be advanced, even through a new one", () => {
  const [items, buffer] = [builtin("iter", "ab"), call(StringIO, ["a\n"])];
  freeze();
  expect(raised(() => builtin("list", builtin("enumerate", items)))).toBe("BoundaryError: str_iterator");
  expect(raised(() => builtin("list", buffer))).toBe("BoundaryError: StringIO");
});

test("a frozen defaultdict gives its default without keeping it", () => {
  const counts = call(defaultdict, [builtins.get("int")]);
  getItem(counts, "kept");
  freeze();
  expect(getItem(counts, "other")).toBe(0);
  expect(repr(counts)).toBe("defaultdict(<class 'int'>, {'kept': 0})");
});

test("printing and the clock go through the world", async () => {
  const printed = enterWorld();
  builtin("print", "at", callMethod((await members("datetime")).datetime, "now", []));
  expect(printed).toEqual(["at 2026-10-16 22:30:00\n"]);
});
