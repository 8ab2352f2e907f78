import { parseModule, SourceFile } from "../../src/index.ts";

export const parse = (text) => parseModule(new SourceFile("test.shio", text));

/** Each diagnostic as "line:code". */
export const errorsOf = (text) =>
  parse(text).diagnostics.map(({ file, span, code }) => `${file.locate(span.start).line}:${code}`);

/** A tree without its spans, in which a name is its text and a constant is `{ is: value }`. */
export function outline(node) {
  if (Array.isArray(node)) return node.map(outline);
  if (typeof node !== "object" || node === null) return node;
  if (node.kind === "Name") return node.id;
  if (node.kind === "Constant") return { is: node.value };
  const entries = Object.entries(node).filter(([key]) => key !== "start" && key !== "end");
  return Object.fromEntries(entries.map(([key, value]) => [key, outline(value)]));
}

export function treeOf(text) {
  const { module, diagnostics } = parse(text);
  if (diagnostics.length > 0) throw new Error(`${diagnostics[0].message} in:\n${text}`);
  return outline(module.body);
}
