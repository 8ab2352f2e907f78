import { describe, expect, test } from "vitest";
import { renderDiagnostic, SourceFile, suggest } from "../src/index.ts";
import { errorsOf, outline, parse } from "./support/parse.ts";
import { programs } from "./support/programs.ts";

const prompt = (text) => `read a: T by m:\n    ${text}`;

/** A source with one mistake, its code, and its line if that is not the first. */
const MISTAKES = [
  ["class A(B):\n    @x\n    def f(self): self.a = 1", "class"],
  ["@cache\ndef f(): pass", "decorator"],
  ["with open(p) as f:\n    x = f", "with"],
  ["def f():\n    yield 1", "yield", 2],
  ["x = (yield)", "yield"],
  ["async def f():\n    pass", "async"],
  ["x = [a async for a in b]", "async"],
  ["x = await f()", "await"],
  ["global a", "global"],
  ["match x:\n    case 1:\n        pass\n    case _: pass", "match"],
  ["match (a, b):\n    case 1: pass", "match"],
  ["x = b'a' B'b'", "bytes"],
  ["x = 1.5j", "complex"],
  ["x = a @ b", "matrix-product"],
  ["x @= b", "matrix-product"],
  ["... = 1", "bad-target"],
  ["from .a import b", "relative-import"],
  ["try: a\nexcept* E: b", "except-star", 2],
  ['x = "\\N{EURO SIGN}"', "named-escape"],
  ["a.b: int = 1", "attribute-assignment"],
  ["a.b += 1", "attribute-assignment"],
  ["del a.b", "attribute-assignment"],
  ["x = a[1:2, 3]", "slice-tuple"],
  ["f() = 1", "bad-target"],
  ["None = 1", "bad-target"],
  ["a, b += 1", "bad-target"],
  ["f(a.b=1)", "bad-target"],
  ["(a.b := 1)", "bad-target"],
  ["*a = b", "misplaced-star"],
  ["*a, *b = c", "misplaced-star"],
  ["x = *a", "misplaced-star"],
  ["x = [*a for a in b]", "misplaced-star"],
  ["x = {**a for a in b}", "misplaced-star"],
  ["f(a=1, a=2)", "repeated-keyword"],
  ["f(a=1, 2)", "argument-order"],
  ["f(a for a in b, 1)", "bare-generator"],
  ["def f(a, a): pass", "repeated-parameter"],
  ["def f(a=1, b): pass", "default-order"],
  ["def f(**a, b): pass", "parameter-order"],
  ["if a && b:\n    pass", "foreign-operator"],
  ["x = a || b", "foreign-operator"],
  ["x = a === b", "foreign-operator"],
  ["x = a !== b", "foreign-operator"],
  ["if !a: pass", "foreign-operator"],
  ["x = a <> b", "foreign-operator"],
  ["i++", "foreign-operator"],
  ["x = a ? b : c", "foreign-operator"],
  ["x = a?.b", "foreign-operator"],
  ["f = (a) => a", "foreign-operator"],
  ["x = `a`", "foreign-operator"],
  ["const x = 1", "foreign-keyword"],
  ["throw ValueError()", "foreign-keyword"],
  ["x = new Date()", "foreign-keyword"],
  ["function f(a) {\n    return a\n}", "foreign-keyword"],
  ["// it's a note", "foreign-comment"],
  ["x = 1 // the first one", "foreign-comment"],
  ["/* note */", "foreign-comment"],
  ["if (a) {\n    b = 1\n} else {\n    b = 2\n}", "braces"],
  ["if a: pass\nelse if b:\n    pass\nelse: pass", "else-if", 2],
  ['print "a"', "print-statement"],
  ["if a = 1:\n    pass\nelse:\n    pass", "assignment-in-condition"],
  ["check a: b = 1", "assignment-in-condition"],
  ["x = “a”", "curly-quote"],
  ["x =\u00a01", "bad-character"],
  ["x = a – b", "bad-character"],
  ["x = $5", "bad-character"],
  ["x = a \\ \n", "bad-character"],
  ["def f(from): pass", "reserved-word"],
  ["type T:\n    class: str", "reserved-word", 2],
  ["x = f(a,\n      b", "unclosed-bracket"],
  ["x = [1, 2)", "unclosed-bracket"],
  ["x = 'a", "unclosed-string"],
  ["x = f('a,\n  b)", "unclosed-string"],
  ['x = f"{a"', "stray-brace"],
  ['x = f"a}"', "stray-brace"],
  ['check a: b, "use {} here"', "stray-brace"],
  [prompt('Reply as {"a": 1}\n    it\'s (fine'), "stray-brace", 2],
  [prompt('Reply as {\n      "a": "b"\n    }'), "stray-brace", 2],
  [prompt("Reply as {total: number}"), "stray-brace", 2],
  [prompt("An open { brace"), "stray-brace", 2],
  [prompt("A closing } brace"), "stray-brace", 2],
  [prompt("Last {"), "stray-brace", 2],
  ['x = f"{a!z}"', "bad-conversion"],
  ['x = "C:\\Users"', "bad-escape"],
  ['x = ur"a"', "bad-prefix"],
  ["x = 010", "bad-number"],
  ["x = 10L", "bad-number"],
  ["x = 1__0", "bad-number"],
  ["type T:\n    a: int | str", "unsupported-type", 2],
  ["type T:\n    a: 5", "unsupported-type", 2],
  ['import "@a/b"', "unnamed-import"],
  ["x = 1 + call f()", "tool-call"],
  ["call f", "tool-call"],
  ["read a: T by m:", "missing-prompt"],
  ["read a: T by m: Say it", "missing-prompt"],
  ["if a:", "missing-block"],
  ["type T:", "missing-block"],
  ["a\n  b\n  c", "unexpected-indent", 2],
  ["if a:\n    b\n  c", "uneven-indent", 3],
  ["if a:\n\tb\n        c", "mixed-indent", 3],
  ["else:\n    a", "orphan-clause"],
  ["try: a\nexcept: b\nexcept E: c", "orphan-clause", 3],
  ["try: a", "missing-handler"],
  ['type T:\n    a: int\n    "late"', "misplaced-description", 3],
  ["type T:\n    a: str as A as B", "unexpected", 2],
  ["type T\n    a: str pii", "unexpected"],
  ["read a T by m:\n    It's (raw", "unexpected"],
  ["if a\n    b", "unexpected"],
  ["x = [1\n     2]", "unexpected", 2],
  ["x = {\n'a': 1\n'b': 2,\n'c': 3,\n}", "unexpected", 3],
  ["x = a if b", "unexpected"],
  ["x = ", "unexpected"],
  ["x = 1)", "unexpected"],
  ["try: a\nexcept E, e: b", "unexpected", 2],
  ['signoff PAY by "a"', "unexpected"],
];

describe.each(MISTAKES)("%j", (source, code, line = 1) => {
  test(`is one ${code} error, with a hint`, () => {
    expect(errorsOf(source)).toEqual([`${line}:${code}`]);
    expect(parse(source).diagnostics[0].hint).toMatch(/\w/);
  });

  test("does not hide what follows, also inside a block", () => {
    const nested = `def f():\n${source.replace(/^/gm, "\t")}\n\tz = 1\n\tglobal z\n`;
    const last = source.split("\n").length + 3;
    expect(errorsOf(nested)).toEqual([`${line + 1}:${code}`, `${last}:global`]);
  });
});

test.each([
  ["class A:\n    b = 1", ["A"]],
  ["a, b = f(c=1 2)", ["a", "b"]],
  ["a[i] = )", []],
  ["with g() as f:\n    a = 1\n    if a: b = 2", ["f", "a", "b"]],
  ["def f(a b):\n    c = 1", ["f"]],
  ["if a: b = 1\nelif c d: pass\nelse: e = 1", ["b", "e"]],
  ["for a, b in :\n    c = 1", ["a", "b", "c"]],
  ["read r: by:\n    x = 1", ["r"]],
  ["type T:\n    a int", ["T"]],
  ["from .a import b, c", ["b", "c"]],
])("%j keeps the names that it would bind", (source, binds) => {
  expect(outline(parse(source).module.body)).toEqual([{ kind: "InvalidStatement", binds }]);
});

test("a refused expression leaves the rest of its statement in the tree", () => {
  expect(outline(parse("x = f(b'a', 1j)").module.body)).toMatchObject([
    { kind: "Assign", value: { args: [{ kind: "InvalidExpression" }, { kind: "InvalidExpression" }] } },
  ]);
});

test("shuffled fragments never throw, and every span is inside the file", () => {
  const fragments = [...MISTAKES.map(([source]) => source), ...programs(1, 200)];
  let state = 7;
  const below = (n) => {
    state = (state * 48271) % 2147483647;
    return state % n;
  };
  for (let i = 0; i < 5000; i++) {
    const pieces = Array.from({ length: 4 }, () => fragments[below(fragments.length)]);
    const text = pieces
      .map((piece) => piece.slice(below(2) * below(piece.length), below(2) ? undefined : below(piece.length)))
      .join(["", "\n", "\n  "][below(3)]);
    for (const diagnostic of parse(text).diagnostics) {
      const { start, end } = diagnostic.span;
      expect(start >= 0 && start <= end && end <= text.length, text).toBe(true);
      expect(renderDiagnostic(diagnostic)).not.toMatch(/undefined|\$[12]/);
    }
  }
});

describe("renderDiagnostic", () => {
  const render = (text, start, end, message = "wrong") =>
    renderDiagnostic({
      severity: "error",
      code: "x",
      file: new SourceFile("a.shio", text),
      span: { start, end },
      message,
      hint: "fix it",
    });

  test("shows the place, the line and the hint", () => {
    expect(
      parse("agent a(b):\n    if b && c:\n        read x: T from b:\n            Hi\nretrun x")
        .diagnostics.map(renderDiagnostic)
        .join("\n"),
    ).toMatchInlineSnapshot(`
      "test.shio:2: error: '&&' is not an operator in Shio
           2 |     if b && c:
             |          ^^
        hint: write 'and'
      test.shio:3: error: expected 'by', but found ':'
           3 |         read x: T from b:
             |                         ^
        hint: write read name[key]: Type from sources by model blind seeing a, b:  (only the name, type and model are required)
      test.shio:5: error: expected the end of the line, but found 'x'
           5 | retrun x
             |        ^
        hint: did you mean 'return' rather than 'retrun'?"
    `);
  });

  test("lines carets up after tabs and wide letters, and stops them at the line's end", () => {
    expect(render("\t名 = ab\ncd", 5, 10).split("\n").slice(1, 3)).toEqual([
      "     1 |     名 = ab",
      "       |          ^^",
    ]);
  });

  test("escapes control characters", () => {
    expect(render("a\x1b[2J\u202e", 0, 1, "b\x07\nc").split("\n").slice(0, 2)).toEqual([
      "a.shio:1: error: b\\u{7}\\u{a}c",
      "     1 | a\\u{1b}[2J\\u{202e}",
    ]);
  });

  test("clips a long line around the span", () => {
    const [, line, carets] = render(`${"a".repeat(5000)}X${"b".repeat(5000)}`, 5000, 5001).split("\n");
    expect(line.length).toBeLessThan(140);
    expect(line[carets.indexOf("^")]).toBe("X");
  });
});

test.each([
  ["amonut", "amount"],
  ["Amount", "amount"],
  ["accounts", "account"],
  ["x", undefined],
  ["total", undefined],
  ["y", undefined],
])("suggest(%s) is %s", (name, expected) => {
  expect(suggest(name, ["y", "account", "amount"])).toBe(expected);
});
