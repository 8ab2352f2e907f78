import { expect, test } from "vitest";
import { PRELUDE, randomCall } from "./calls.ts";
import { differences } from "./compare.ts";
import { dice } from "./dice.ts";
import { PLAIN, randomProgram, WAITING } from "./programs.ts";

test.each([
  { count: 10_000, what: "calls", prelude: PRELUDE, make: randomCall, seed: 1 },
  { count: 10_000, what: "more calls", prelude: PRELUDE, make: randomCall, seed: 2 },
  { count: 1200, what: "programs", prelude: PLAIN, make: randomProgram, seed: 3 },
  { count: 600, what: "programs that wait for the host", prelude: WAITING, make: randomProgram, seed: 4 },
])("$count $what give what CPython gives", async ({ count, prelude, make, seed }) => {
  const rolls = dice(seed);
  const cases = Array.from({ length: count }, () => make(rolls));
  const found = await differences(prelude, cases);
  expect(found.toSorted((a, b) => a.source.length - b.source.length).slice(0, 5)).toEqual([]);
});
