import fc from "fast-check";
import { expect, test } from "vitest";
import {
  CivilDate,
  call,
  callMethod,
  copy,
  Decimal,
  Dict,
  decode,
  encode,
  equals,
  fromBig,
  fromHost,
  List,
  parseJson,
  repr,
  ShioSet,
  Struct,
  Tuple,
  toHost,
  toPlainJson,
} from "../src/index.ts";
import { builtin, dict, float, lambda, list, members, named, raised, tuple } from "./run.ts";

const { datetime, timedelta, timezone, time } = await members("datetime");
const { ZoneInfo } = await members("zoneinfo");

const awkward = ["$int", "$order", "$dict", "__proto__", "toJSON", "constructor", "10", "9", "", "\ud800", "a\udc00😀"];
const text = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit: "binary", maxLength: 4 }));
const zones = [
  null,
  timezone.attribute("utc"),
  call(timezone, [call(timedelta, [0, 19800]), "I]\ud800"]),
  call(ZoneInfo, ["America/New_York"]),
];
const scalar = fc.oneof(
  fc.constantFrom(
    null,
    true,
    false,
    CivilDate.parse("0099-02-28"),
    call(timedelta, [-1, 5]),
    call(time, [1, 2, 3, 4]),
    builtin("range", 1, 9, 2),
  ),
  text,
  fc.bigInt().map(fromBig),
  fc.integer(),
  fc.double({ noNaN: true }).map(float),
  fc
    .tuple(fc.bigInt(), fc.integer({ min: -30, max: 30 }))
    .map(([digits, power]) => Decimal.parse(`${digits}e${power}`)),
  fc.constantFrom(...zones).map((zone) => call(datetime, [2026, 11, 1, 1, 30, 0, 7, zone])),
  fc.constant(call(datetime, [2026, 11, 1, 1, 30, 0, 0, zones[3]], named({ fold: 1 }))),
);
const key = fc.oneof(
  scalar,
  fc.array(scalar, { maxLength: 2 }).map((items) => new Tuple(items)),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    key,
    fc.array(tie("value"), { maxLength: 3 }).map((items) => new List(items)),
    fc.array(key, { maxLength: 3 }).map((items) => ShioSet.from(items)),
    fc
      .array(fc.tuple(fc.oneof(text, fc.constantFrom("b", "a", "c"), key), tie("value")), { maxLength: 4 })
      .map(Dict.from),
  ),
}));
const seeded = { seed: 7, numRuns: 2000 };

/** Through text with sorted keys, as a record goes. It fails on what canonical JSON cannot take. */
function stored(json) {
  const written = JSON.stringify(json, (name, part) => {
    expect(["toJSON", "__proto__"]).not.toContain(name);
    expect(name.isWellFormed() && (typeof part !== "string" || part.isWellFormed())).toBe(true);
    const isObject = typeof part === "object" && part !== null && !Array.isArray(part);
    return isObject ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  });
  return JSON.parse(written);
}

test("an ordered encoding gives back the same value, types and order included", () => {
  fc.assert(
    fc.property(value, (original) => repr(decode(stored(encode(original, true)))) === repr(original)),
    seeded,
  );
});

test("an unordered encoding gives back an equal value", () => {
  fc.assert(
    fc.property(value, (original) => equals(decode(stored(encode(original, false))), original)),
    seeded,
  );
});

test("an unordered encoding does not depend on order", () => {
  const pairs = [
    [2, "b"],
    ["a", 1],
    [tuple(1), null],
  ];
  expect(encode(Dict.from(pairs), false)).toEqual(encode(Dict.from(pairs.toReversed()), false));
  expect(encode(ShioSet.from([3, 1]), false)).toEqual({ $set: [1, 3] });
});

test("ordinary values stay plain, and the rest are marked", () => {
  expect(encode(dict({ a: list("x", 3, float(0.5), null), b: float(48) }), true)).toEqual({
    a: ["x", 3, 0.5, null],
    b: { $float: "48.0" },
  });
  expect(encode(dict({ b: 1, a: 2 }), true)).toEqual({ a: 2, b: 1, $order: ["b", "a"] });
  expect(encode(dict({ $int: "1" }), true)).toEqual({ $dict: [["$int", "1"]] });
  expect(
    encode(
      lambda("", () => null),
      true,
    ),
  ).toEqual({ $opaque: "function" });
  expect(repr(decode(encode(list(float(Number.NaN), float(-0)), true)))).toBe("[nan, -0.0]");
});

test.each([
  { $int: "0x10" },
  { $int: "1", a: 2 },
  { $nope: 1 },
  { $date: "2026-02-30" },
  { a: 1, b: 2, $order: ["a", "a"] },
  { $dict: [[1]] },
])("decoding refuses %j", (json) => expect(raised(() => decode(json))).toMatch(/^ValueError/));

test("plain JSON keeps order and digits", () => {
  const parsed = parseJson('{"2": 12345678901234567890, "1": 48.0, "__proto__": []}');
  parsed.set("due", list(Decimal.parse("1.50"), CivilDate.parse("2026-10-16")));
  expect(toPlainJson(parsed)).toBe(
    '{"2": 12345678901234567890, "1": 48.0, "__proto__": [], "due": ["1.50", "2026-10-16"]}',
  );
  expect(toPlainJson(dict({ a: tuple(1) }), 2)).toBe(JSON.stringify({ a: [1] }, null, 2));
});

const opaque = () => "handle";

test("JSON data crosses to Shio and back unchanged", () => {
  const roundTrip = (data) => JSON.stringify(toHost(fromHost(data, opaque))) === JSON.stringify(data);
  fc.assert(fc.property(fc.jsonValue(), roundTrip), seeded);
});

test("values go to the host as plain data", () => {
  const sent = toHost(
    Dict.from([
      ["__proto__", dict({ admin: true })],
      ["due", tuple(Decimal.parse("1.50"), CivilDate.parse("2026-10-16"), 2n ** 70n)],
    ]),
  );
  expect(sent.admin).toBeUndefined();
  expect(Object.entries(sent)).toEqual([
    ["__proto__", { admin: true }],
    ["due", ["1.50", "2026-10-16", 2n ** 70n]],
  ]);
  expect(toHost(Dict.from([[1, ShioSet.from([2])]]))).toEqual(new Map([[1, new Set([2])]]));
  expect(raised(() => toHost(list(builtin("iter", "a"))))).toMatch(/^TypeError: .*make a list/);
});

test("host data is copied, and anything with behaviour is wrapped", () => {
  const data = [
    undefined,
    -0,
    2.5,
    3n,
    new Map([[[1], new Set(["a"])]]),
    new Date(0),
    { send() {} },
    new URL("a:b"),
    () => 1,
  ];
  expect(repr(fromHost(data, opaque))).toBe(
    "[None, 0, 2.5, 3, {(1,): {'a'}}, datetime.datetime(1970, 1, 1, 0, 0, tzinfo=datetime.timezone.utc), 'handle', 'handle', 'handle']",
  );
});

test("data that contains itself is a clear error in every direction", () => {
  const [ours, theirs] = [list(), {}];
  ours.items.push(ours, ours);
  theirs.self = theirs;
  for (const cross of [
    () => toHost(ours),
    () => encode(ours, true),
    () => copy(ours),
    () => fromHost(theirs, opaque),
  ]) {
    expect(raised(cross)).toMatch(/^ValueError: the data contains itself/);
  }
});

test("a copy shares nothing that can change, and a struct stays one", () => {
  const original = new Struct("Invoice").setAll([["items", list(tuple(list()))]]);
  const copied = copy(original);
  callMethod(copied.attribute("items").items[0].items[0], "append", [1]);
  expect([repr(original), repr(copied)]).toEqual(["{'items': [([],)]}", "{'items': [([1],)]}"]);
});
