import { expect, test } from "vitest";
import { LIMITS } from "../src/index.ts";
import { parse } from "./support/parse.ts";

const codesOf = (text) => [...new Set(parse(text).diagnostics.map(({ code }) => code))];
const wrap = (open, close) => (n) => `x = ${open.repeat(n)}a${close.repeat(n)}`;
const blocks = (n) => `${Array.from({ length: n }, (_, i) => `${" ".repeat(i)}if a:\n`).join("")}${" ".repeat(n)}pass`;

// A parser that backtracked would never finish these at the limit.
test.each([
  ["parentheses", wrap("(", ")"), LIMITS.brackets],
  ["lists", wrap("[", ",]"), LIMITS.brackets],
  ["sets", wrap("{", "}"), LIMITS.brackets],
  ["calls", wrap("f(", ")"), LIMITS.brackets],
  ["slices", wrap("a[", ":]"), LIMITS.brackets],
  ["comprehensions", wrap("[", " for a in b]"), LIMITS.brackets],
  ["f-strings", wrap('f"{', '}"'), LIMITS.brackets],
  ["lambdas", wrap("lambda: ", ""), LIMITS.brackets],
  ["types", (n) => `type T:\n  a: ${"list[".repeat(n)}T${"]".repeat(n)}`, LIMITS.brackets],
  ["signs", wrap("-", ""), LIMITS.expressionDepth - 1],
  ["nots", wrap("not ", ""), LIMITS.expressionDepth - 1],
  ["sums", wrap("a+", ""), LIMITS.expressionDepth - 1],
  ["powers", wrap("a**", ""), LIMITS.expressionDepth - 1],
  ["attributes", wrap("", ".b"), LIMITS.expressionDepth - 1],
  ["conditionals", wrap("a if b else ", ""), LIMITS.expressionDepth - 1],
  ["elifs", (n) => `if a: b\n${"elif a: b\n".repeat(n)}`, LIMITS.branches],
])("%s parse up to the limit and are refused past it", (_, make, limit) => {
  expect(codesOf(make(limit))).toEqual([]);
  expect(codesOf(make(limit + 1))).toEqual(["too-deep"]);
  expect(codesOf(make(30_000))).toEqual(["too-deep"]);
});

test("blocks parse up to the limit and are refused past it", () => {
  expect(codesOf(blocks(LIMITS.blocks))).toEqual([]);
  expect(codesOf(blocks(LIMITS.blocks + 1))).toEqual(["too-deep"]);
});

test("width has no limit of its own", () => {
  const wide = 150_000;
  expect(
    codesOf(`x = [${"1,".repeat(wide)}]\n${"a or ".repeat(wide)}b\n${"a;".repeat(wide)}\n${"'a' ".repeat(wide)}`),
  ).toEqual([]);
});

test("a file or an integer past its limit is refused", () => {
  expect(codesOf(" ".repeat(LIMITS.fileLength + 1))).toEqual(["too-large"]);
  expect(codesOf("9".repeat(LIMITS.integerDigits))).toEqual([]);
  expect(codesOf("9".repeat(LIMITS.integerDigits + 1))).toEqual(["bad-number"]);
});

test("a file of nothing but errors reports each", () => {
  expect(parse("x = (\n".repeat(10_000)).diagnostics).toHaveLength(10_000);
});
