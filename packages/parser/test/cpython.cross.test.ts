import { execFileSync } from "node:child_process";
import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { outline, parse } from "./support/parse.ts";
import { programs } from "./support/programs.ts";

/** What `ast.parse` lets through and CPython's compiler or Shio then refuses. */
const STRICTER = new Set([
  "repeated-keyword",
  "repeated-parameter",
  "misplaced-star",
  "attribute-assignment",
  "slice-tuple",
  "relative-import",
  "except-star",
  "bytes",
]);

function cpython(texts) {
  const script = new URL("./support/outline.py", import.meta.url).pathname;
  const output = execFileSync("python3", [script], { input: JSON.stringify(texts), maxBuffer: 2 ** 30 });
  return JSON.parse(output.toString());
}

/** Floats by their bits, and big integers as text. */
function exactly(_, value) {
  if (typeof value === "bigint") return `${value}n`;
  if (value?.kind !== "Float") return value;
  const bits = Buffer.alloc(8);
  bits.writeDoubleBE(value.value);
  return { kind: "Float", value: bits.toString("hex") };
}

function compare(text, theirs) {
  const { module, diagnostics } = parse(text);
  // Python 3.12 lets a field hold line ends and backslashes, as we do; 3.11 does not.
  if (theirs === null && diagnostics.length === 0)
    return /\br?f["'].*\{[^}]*[\n\\]/is.test(text) ? "newer" : "accepted wrongly";
  if (theirs === null) return "both refuse";
  if (/except *:.*except/s.test(text) && diagnostics[0]?.hint.includes("bare 'except:'")) return "stricter";
  if (diagnostics.length > 0)
    return STRICTER.has(diagnostics[0].code) ? "stricter" : `refused: ${diagnostics[0].message}`;
  return isDeepStrictEqual(JSON.parse(JSON.stringify(outline(module.body), exactly)), theirs) ? "same" : "another tree";
}

test("generated programs get CPython's tree, and damaged ones CPython's verdict", () => {
  const texts = programs(20_270_102, 12_000);
  const verdicts = cpython(texts).map((theirs, i) => compare(texts[i], theirs));
  const count = (verdict) => verdicts.filter((found) => found === verdict).length;

  const differences = verdicts
    .map((verdict, i) => ({ verdict, text: texts[i] }))
    .filter(({ verdict }) => !["same", "both refuse", "stricter", "newer"].includes(verdict))
    .sort((a, b) => a.text.length - b.text.length);
  expect(differences.slice(0, 20)).toEqual([]);
  expect(count("same")).toBeGreaterThan(7000);
  expect(count("both refuse")).toBeGreaterThan(1500);
  expect(count("stricter") + count("newer")).toBeLessThan(400);
});
