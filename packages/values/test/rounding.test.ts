import { expect, test } from "vitest";
import "../src/index.ts";
import { exponential, logarithm, times } from "../src/numbers/pairs.ts";
import { quickExp, quickLog, quickPower } from "../src/numbers/quick.ts";

let seed = 1;
function between(least, most) {
  seed = (seed * 48271) % 2147483647;
  return least + (seed / 2147483647) * (most - least);
}

const anySize = () => Math.exp(between(-1, 1) * 10 ** between(-3, 2.5));

test.each([
  { name: "exp", draw: () => [Math.log(anySize())], quick: (x) => quickExp(x, 0, 0), slow: (x) => exponential([x, 0]) },
  { name: "log", draw: () => [anySize()], quick: quickLog, slow: logarithm },
  {
    name: "power",
    draw: () => [between(0.01, 3), between(-1, 1) * 10 ** between(-1, 2)],
    quick: quickPower,
    slow: (x, y) => exponential(times(logarithm(x), [y, 0])),
  },
])("the quick $name mostly answers, and then as pairs of doubles do", ({ draw, quick, slow }) => {
  const answered = Array.from({ length: 100_000 }, draw).filter((args) => !Number.isNaN(quick(...args)));
  expect(answered.length).toBeGreaterThan(90_000);
  expect(answered.filter((args) => quick(...args) !== slow(...args)[0])).toEqual([]);
});
