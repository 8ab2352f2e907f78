import { toText } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import type { Value } from "../core/value.ts";
import { splitLines, stripText } from "../text/splitting.ts";

function dedent(given: Value): string {
  const lines = toText(given)
    .split("\n")
    .map((line) => (/^[ \t]*$/.test(line) ? "" : line));
  const indents = lines.filter((line) => line !== "").map((line) => /^[ \t]*/.exec(line)?.[0] ?? "");
  const margin = indents.reduce(commonStart, indents[0] ?? "");
  return lines.map((line) => line.slice(margin.length)).join("\n");
}

function commonStart(a: string, b: string): string {
  let size = 0;
  while (size < a.length && a[size] === b[size]) size++;
  return a.slice(0, size);
}

function indent(text: Value, prefix: Value): string {
  const lines = splitLines(toText(text), true);
  return lines.map((line) => (stripText(line, null, "strip") === "" ? line : toText(prefix) + line)).join("");
}

export const members = defineFunctions({ "dedent(text)": dedent, "indent(text, prefix)": indent });
