// Each file in conformance/ is a program, in sections that follow Python's documentation. A line `? a ¦ b` prints the
// value of each expression, or the type of the exception that it raises.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runBoth } from "./compare.ts";

const FOLDER = join(import.meta.dirname, "conformance");

function expand(_line, indent, expressions) {
  const show = (expression) => {
    const label = JSON.stringify(`${expression} gives`);
    return [
      "try:",
      `    print(${label}, ascii((${expression})))`,
      "except Exception as raised:",
      `    print(${label}, type(raised).__name__)`,
    ];
  };
  return expressions
    .split(" ¦ ")
    .flatMap(show)
    .map((line) => indent + line)
    .join("\n");
}

test.each(readdirSync(FOLDER))("%s prints what CPython prints", async (name) => {
  const source = readFileSync(join(FOLDER, name), "utf8").replace(/^( *)\? (.*)$/gm, expand);
  const { shio, python } = await runBoth(`${source}\nprint("the end")\n`);
  expect(python).toMatch(/the end\n$/);
  expect(shio).toBe(python);
});
