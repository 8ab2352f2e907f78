import { describe, expect, test } from "vitest";
import { parse, treeOf } from "./support/parse.ts";

const named = (name, ...args) => ({ kind: "Named", name, member: null, args });
const optional = (inner) => ({ kind: "Optional", inner });
const choice = (...options) => ({ kind: "Choice", options });
const template = (...parts) => ({ kind: "Template", parts });
const field = (value, conversion = null, spec = null) => ({ value, conversion, spec });

test.each([
  ["regulated", { kind: "Regulated" }],
  ["model m = f()", { kind: "Model", name: "m", value: { kind: "Call" } }],
  ['codes:\n    A: "a"\n\n    B: "b"', { kind: "Codes", entries: [{ code: "A", text: { is: "a" } }, { code: "B" }] }],
  [
    "agent a(s: Source, n: str as Name = '', t: str pii = '', *, u=1) -> dict: pass",
    {
      kind: "Agent",
      parameters: [{ type: named("Source") }, { dataClass: "Name" }, { dataClass: "PII" }, { mode: "keyword" }],
    },
  ],
  ["read r: T by m:\n  Go", { kind: "Read", key: null, sources: [], model: "m", blind: false, seeing: [] }],
  [
    "read r[i]: list[T] from a, b by m blind seeing c, d:\n  Go",
    { key: "i", type: named("list", named("T")), sources: ["a", "b"], blind: true, seeing: ["c", "d"] },
  ],
  ["check c: a", { kind: "Check", key: null, code: null, after: [], condition: "a", detail: null }],
  ["check c[k] as X after a, b: d, e", { key: "k", code: "X", after: ["a", "b"], condition: "d", detail: "e" }],
  ["check c after a as X: d", { code: "X", after: ["a"] }],
  ["check c: (a and\n  b), \\\n  'no'", { condition: { kind: "Logical" }, detail: template("no") }],
  ["when w[k]: a", { kind: "When", key: "k" }],
  ["rule r[k]: return 1", { kind: "Rule", key: "k", body: [{ kind: "Return" }] }],
  ['signoff * by role "a"', { kind: "Signoff", outcome: null, condition: null, roles: ["a"], makers: [] }],
  ['signoff * when -a < 1 by role "a"', { outcome: null, condition: { kind: "Comparison" } }],
  [
    'signoff PAY when a by role "b" and "c" maker d, e',
    { outcome: "PAY", condition: "a", roles: ["b", "c"], makers: ["d", "e"] },
  ],
  ['signoff "pay now" by role "a"', { outcome: "pay now" }],
  ["settle PAY from a:\n  pass", { kind: "Settle", outcome: "PAY", agent: "a" }],
  ["settle * from a: pass", { outcome: null }],
  ["main: a; b", { kind: "Main", body: [{ value: "a" }, { value: "b" }] }],
  ['train a on "t/*" with model "x/y"', { kind: "Train", agent: "a", traces: "t/*", model: "x/y" }],
  ["tool t(to: email) acts = f", { kind: "Tool", effect: "acts", trust: null, opens: false, implementation: "f" }],
  ["tool t() reads trusted opens = f", { effect: "reads", trust: "trusted", opens: true }],
  ["tool t() reads mixed = f", { trust: "untrusted" }],
  ["guard r by m", { kind: "Guard", request: "r", model: "m", approver: null }],
  ["guard r by m approved by f", { approver: "f" }],
  ["call t(a=1)", { kind: "ToolCall", call: { callee: "t" }, result: null }],
  ["x = call t()", { kind: "ToolCall", result: "x" }],
  ["return call t()", { kind: "ToolCall", result: "return" }],
  ['from "@a/b" import c', { kind: "ImportFrom", module: "@a/b" }],
  ['import "@a/b" as c', { kind: "Import", module: "@a/b", name: "c" }],
  ["from __future__ import annotations", { kind: "Pass" }],
  ["from typing import *", { kind: "Pass" }],
  ["import typing", { kind: "Pass" }],
])("%j", (source, expected) => {
  expect(treeOf(source)).toMatchObject([expected]);
});

test.each([
  ["str?", optional(named("str"))],
  ["str | None", optional(named("str"))],
  ["typing.Optional[List[int]]", optional(named("list", named("int")))],
  ['"a" | "b"?', optional(choice("a", "b"))],
  ['Literal["a", "b"]', choice("a", "b")],
  ['("a"\n | "b")', choice("a", "b")],
  ["list[T?]?", optional(named("list", optional(named("T"))))],
  ["other.T", { kind: "Named", name: "other", member: "T", args: [] }],
])("the type %j", (written, type) => {
  expect(treeOf(`type T:\n  a: ${written}`)[0].fields[0].type).toEqual(type);
});

test("a type has a description, and its fields have marks, defaults and comments", () => {
  const [type] = treeOf(
    'type T:\n  """One\n  two."""\n  # aside\n  a: str pii = "#" # the # of it\n  type: str = "" as Email unchecked',
  );
  expect(type.description).toBe("One\ntwo.");
  expect(type.fields).toMatchObject([
    { name: "a", dataClass: "PII", unchecked: false, default: { is: "#" }, description: "the # of it" },
    { name: "type", dataClass: "Email", unchecked: true, description: null },
  ]);
});

test.each([
  ['"a {b}" " {c!r}"', template("a ", field("b"), " ", field("c", "r"))],
  ['(\n "a {b}"\n "c")', template("a ", field("b"), "c")],
  ['f"{{a}}"', template("{a}")],
  ['"{a["b"]}"', template(field({ kind: "Subscript", object: "a", index: { is: "b" } }))],
  ['"{}".format(a)', expect.objectContaining({ kind: "Call" })],
  ['"{" + a', expect.objectContaining({ kind: "Binary", left: { is: "{" } })],
])("the detail %j", (detail, expected) => {
  expect(treeOf(`check c: x, ${detail}`)[0].detail).toEqual(expected);
});

test.each([
  ['    It\'s "raw": # \\n ( [ \\\n    if x:', template('It\'s "raw": # \\n ( [ \\\nif x:')],
  ["\n\n      a  \n   \n    b\n\n", template("  a\n\nb")],
  ["    # Title\n    {{a}}", template("# Title\n{a}")],
  [
    "    {a!r:>{w}} {b=} \\{c}",
    template(field("a", "r", template(">", field("w"))), " b=", field("b", "r"), " \\", field("c")),
  ],
  ["    {a}\n    {b}", template(field("a"), "\n", field("b"))],
])("the prompt %j", (text, expected) => {
  expect(treeOf(`read r: T by m: # note\n${text}\nx`)).toMatchObject([{ prompt: expected }, { value: "x" }]);
});

test("an f-string may reuse its quotes inside a field", () => {
  expect(treeOf('f"{f"{"a"}"}"')[0].value).toEqual(template(field(template(field({ is: "a" })))));
});

test.each(
  "regulated type model codes agent read check when rule signoff settle main train tool guard call after by blind seeing policy match case print".split(
    " ",
  ),
)("%s is also an ordinary name", (word) => {
  const source = `def f(W):\n  W = W\n  W: int = 1\n  W.W(W=W)\n  W[W] += 1\n  W (1)\n  W * 2\n  W if W else W\n  W in W\n  return W`;
  const [{ body }] = treeOf(source.replaceAll("W", word));
  expect(body.map(({ kind }) => kind).join(" ")).toBe(
    "Assign Assign Expression AugmentedAssign Expression Expression Expression Expression Return",
  );
});

test("a span is exactly the text of its node", () => {
  const source = "if a:  # note\n    x = (a + b) * -(c).d(e)[f]  # note\nelse:\n    pass\n\n# end\n";
  const [node] = parse(source).module.body;
  const { value } = node.body[0];
  const texts = [node, node.body[0], value, value.left, value.right, value.right.operand.object].map(({ start, end }) =>
    source.slice(start, end),
  );
  expect(texts).toEqual([
    source.slice(0, -8),
    "x = (a + b) * -(c).d(e)[f]",
    "(a + b) * -(c).d(e)[f]",
    "a + b",
    "-(c).d(e)[f]",
    "(c).d(e)",
  ]);
});

describe("a file parses like the clean one", () => {
  const clean = `type Größe:
    wert: int  # in cm

agent 測定(text, llm):
    read g: Größe by llm:
        Measure:

        {text}
    check ok: (g.wert >
        0), "got {g.wert}"
    rule r:
        return ok
    read h: int by llm:
        Again
`;
  test.each(
    Object.entries({
      "with CRLF": clean.replaceAll("\n", "\r\n"),
      "with CR": clean.replaceAll("\n", "\r"),
      "with a BOM": `\uFEFF${clean}`,
      "with tabs": clean.replaceAll("    ", "\t"),
      "with two spaces": clean.replaceAll("    ", "  "),
      "with no final newline": clean.trimEnd(),
      "with trailing spaces": clean.replaceAll("\n", " \t\n"),
      "with blank lines around it": `\n \n\f\n${clean}\n\n  `,
      "with a shebang and a last comment": `#!/usr/bin/env shio\n${clean}# end`,
      "with decomposed accents": clean.normalize("NFD"),
    }),
  )("%s", (_, variant) => {
    expect(treeOf(variant)).toEqual(treeOf(clean));
  });
});
