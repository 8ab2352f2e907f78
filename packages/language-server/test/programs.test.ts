import { once } from "node:events";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { editor, slice } from "./editor.ts";

const SHAPES = `type Line:
    cost: decimal
    note: str unchecked

type Invoice:
    payee: str as Name      # who is to be paid
    lines: list[Line]

LIMIT = 100
`;

const PAY = `from shapes import Invoice, LIMIT

codes:
    TOO_DEAR: "This costs too much."

agent pay(mail: Source, clerk: str, llm):
    read bill: Invoice from mail by llm:
        Read it for {clerk}.
    check cheap as TOO_DEAR: all(line.cost < LIMIT for line in bill.lines), "over {LIMIT}"
    for i, item in enumerate(bill.lines):
        check positive after cheap: item.cost > 0
    signoff PAY by role "boss" maker clerk
    rule decide:
        if checks.failures() or not checks.passed("cheap"):
            return "HOLD"
        return {"action": "PAY", "to": bill["payee"]}
    return decide

main:
    return pay(Source("a", text="b"), clerk="e-1", llm=None)
`;

const FILES = { "shapes.shio": SHAPES, "pay.shio": PAY };
const open = async (files = FILES, options) => {
  const it = await editor(files, options);
  await it.type("pay.shio");
  await it.diagnostics("pay.shio");
  return it;
};

describe("diagnostics", () => {
  test("follow each edit, and are those of shio check", async () => {
    const it = await open();
    expect(await it.diagnostics("pay.shio")).toEqual([]);
    for (const [text, code, underlined] of [
      [PAY.replace("return decide", "return bill"), "reading-in-plain-code", "bill"],
      [PAY.replace("checks.failures() or ", ""), "unconsulted-check", "positive"],
      [PAY.replace("cost > 0", "cost && 0"), expect.any(String), "&&"],
      [`import math\nmath.sqr(1)\n${PAY}`, "bad-import", "math.sqr"],
    ]) {
      await it.type("pay.shio", text);
      const found = await it.diagnostics("pay.shio");
      expect(found.map((each) => [each.code, slice(text, each.range)])).toEqual([[code, underlined]]);
      it.folder.write("pay.shio", text);
      const [said] = JSON.parse(it.folder.shio("check", "pay.shio", "--json").stdout).diagnostics;
      expect(found[0]).toMatchObject({
        message: `${said.message}\n${said.hint}`,
        severity: said.severity === "error" ? 1 : 2,
      });
    }
  });

  test("see unsaved text in an imported file, and go back to the disk when it is closed", async () => {
    const it = await open();
    await it.type("shapes.shio", SHAPES.replace("decimal", "decimel"));
    const [found] = await it.diagnostics("pay.shio");
    expect(found).toMatchObject({
      range: { start: { line: 0 } },
      message: expect.stringMatching(/^shapes.shio:2: 'decimel'/),
    });
    await it.connection.sendNotification("textDocument/didClose", { textDocument: { uri: it.uriOf("shapes.shio") } });
    await expect.poll(() => it.diagnostics("pay.shio")).toEqual([]);
  });

  test("keep their place with CRLF line ends and astral characters, also in a buffer with no file", async () => {
    const it = await editor();
    const text = 'a = 1\r\nb = "😀😀" + nothing\r\n';
    await it.type("untitled:Untitled-1", text);
    expect((await it.diagnostics("untitled:Untitled-1")).map(({ range }) => slice(text, range))).toEqual(["nothing"]);
  });

  test("run neither the program nor its host code", async () => {
    const it = await editor({
      "trap.mjs": 'import fs from "node:fs"; fs.writeFileSync(new URL("ran", import.meta.url), "");',
    });
    await it.type("a.shio", "import trap\nwhile True:\n    trap.go()\n");
    expect(await it.diagnostics("a.shio")).toEqual([]);
    expect(await it.offers("a.shio", "import trap\ntrap.‸\n")).toEqual([]);
    expect(existsSync(it.folder.path("ran"))).toBe(false);
  });
});

test("hover gives a reading's type and the checks that cover each field", async () => {
  const it = await open();
  expect(await it.hover("pay.shio", "read b‸ill")).toMatchInlineSnapshot(`
    "\`\`\`shio
    bill: Invoice
    \`\`\`

    A **reading**: only a check, a \`when\` or a rule can look at it.

    | Field | Examined by |
    | --- | --- |
    | \`bill.payee\` | **no check** |
    | \`bill.lines.cost\` | \`cheap\`, \`positive\` |
    | \`bill.lines.note\` | declared \`unchecked\` |"
  `);
  expect(await it.hover("pay.shio", "item.c‸ost")).toMatchInlineSnapshot(`
    "\`\`\`shio
    cost: decimal
    \`\`\`

    | Field | Examined by |
    | --- | --- |
    | \`bill.lines.cost\` | \`cheap\`, \`positive\` |"
  `);
  expect(await it.hover("pay.shio", '"pa‸yee"')).toMatch(/payee: str as Name.*who is to be paid.*no check/s);
  expect(await it.hover("pay.shio", "after ch‸eap")).toContain("Examines `bill.lines.cost`");
  expect(await it.hover("pay.shio", "as TOO‸_DEAR")).toBe("This costs too much.");
  expect(await it.hover("pay.shio", "Read i‸t")).toBeUndefined();
});

test.each([
  ["    check more: bill.‸", ["payee", "lines"]],
  ["    check more: bill.pa‸", ["payee", "lines"]],
  ["    check more: len(bill.lines[0].‸", ["cost", "note"]],
  ["    check more: sum(x.‸ for x in sorted(bill.lines))", ["cost", "note"]],
  ['    check more: True, "{bill.‸', ["payee", "lines"]],
  ["    for each in bill.lines:\n        check more: each.‸", ["cost", "note"]],
  ["    rule more:\n        first = bill.lines[0]\n        if first.‸", ["cost", "note"]],
  ["    read more: str by llm:\n        Sum up {mail.‸", ["name", "text", "visible_text", "hidden_text"]],
  ["    check more after ‸", ["cheap", "positive"]],
  ["    check more after cheap, ‸: True", ["cheap", "positive"]],
  ['    if checks.passed("‸', ["cheap", "positive"]],
  ["    if checks.‸", expect.arrayContaining(["failures", "passed"])],
  ["    check more as ‸", ["TOO_DEAR"]],
  ["    read more: ‸", expect.arrayContaining(["Invoice", "decimal"])],
  ["    check more: ‸", expect.arrayContaining(["bill", "cheap", "mail", "LIMIT", "len"])],
  ["    ‸", expect.arrayContaining(["check", "rule", "mail"])],
  ["    print(‸", expect.not.arrayContaining(["bill"])],
  ["    read more: str by llm:\n        Plain wor‸", []],
  ["    # a remark ‸", []],
])("completion of %j", async (line, offered) => {
  const it = await editor(FILES);
  expect(await it.offers("pay.shio", PAY.replace("    signoff", `${line}\n    signoff`))).toEqual(offered);
});

test("definitions and references follow imports, fields, codes and check names", async () => {
  const it = await open();
  expect(await it.definitions("pay.shio", "bill: Inv‸oice")).toEqual(["shapes.shio:5:Invoice"]);
  expect(await it.definitions("pay.shio", "line.co‸st")).toEqual(["shapes.shio:2:cost"]);
  expect(await it.definitions("pay.shio", "as TOO_DEAR‸")).toEqual(["pay.shio:4:TOO_DEAR"]);
  expect(await it.definitions("pay.shio", '"ch‸eap"')).toEqual(["pay.shio:9:cheap"]);
  expect(await it.definitions("pay.shio", "{cl‸erk}")).toEqual(["pay.shio:6:clerk"]);
  expect(await it.references("shapes.shio", "LI‸MIT")).toEqual([
    "shapes.shio:9:LIMIT",
    ...[1, 9, 9].map((n) => `pay.shio:${n}:LIMIT`),
  ]);
});

describe("rename", () => {
  test.each([
    ["read bi‸ll", "bill"],
    ["check ch‸eap", "cheap"],
    ["maker cl‸erk", "clerk"],
    ["item.c‸ost", "cost"],
    ['["pay‸ee"]', "payee"],
    ["import Inv‸oice", "Invoice"],
    ["as TOO‸_DEAR", "TOO_DEAR"],
    ["{LIM‸IT}", "LIMIT"],
  ])("at %s changes every use, in every file", async (place, name) => {
    const it = await open();
    const expected = Object.entries(FILES).map(([file, text]) => [
      file,
      text.replace(new RegExp(`\\b${name}\\b`, "g"), "fresh"),
    ]);
    expect(Object.entries({ ...FILES, ...(await it.rename("pay.shio", place, "fresh")) })).toEqual(expected);
  });

  test("reaches importers that are not open, and leaves aliases, namesakes and kept sources", async () => {
    const user =
      'from "../shapes" import LIMIT as CAP\nimport "../shapes" as s\ndef f(LIMIT):\n    return LIMIT + CAP + s.LIMIT\n';
    const kept = 'from "../shapes" import LIMIT\n';
    const it = await open({ ...FILES, "sub/user.shio": user, "records/ledger.jsonl": "", "records/kept.shio": kept });
    const changed = await it.rename("shapes.shio", "LIM‸IT", "MOST");
    expect(Object.keys(changed).sort()).toEqual(["pay.shio", "shapes.shio", "sub/user.shio"]);
    expect(changed["sub/user.shio"]).toBe(user.replace("LIMIT as", "MOST as").replace("s.LIMIT", "s.MOST"));
    expect(await it.rename("sub/user.shio", "+ C‸AP", "TOP")).toEqual({
      "sub/user.shio": user.replaceAll("CAP", "TOP"),
    });
  });

  test.each([
    ["read bi‸ll", "mail", /already in use/],
    ["for li‸ne", "LIMIT", /already in use/],
    ["maker cl‸erk", "all", /already in use/],
    ["read bi‸ll", "for", /not a name/],
    ["read bi‸ll", "a.b", /not a name/],
    ["al‸l(", "every", /your own files/],
    ["import ma‸th", "maths", /add 'as'/],
    ["item.c‸ost", "price", /line 23 takes 'cost' from a value whose type is not declared/],
    ["{LIM‸IT}", "MOST", /mend the syntax error/],
  ])("at %s to %s is refused", async (place, name, why) => {
    const it = await open({
      ...FILES,
      "pay.shio": `${PAY}import math\ndef f(x):\n    return x.cost\nprint(1 LIMIT)\n`,
    });
    await expect(it.rename("pay.shio", place, name)).rejects.toThrow(why);
  });
});

const outline = async (it) => {
  const flat = (symbols) =>
    symbols.flatMap(({ name, children }) => [name, ...flat(children).map((inner) => `${name}/${inner}`)]);
  return flat(await it.ask("documentSymbol", "pay.shio", "‸"));
};
const OUTLINE = [
  "codes",
  "codes/TOO_DEAR",
  "pay",
  "pay/bill",
  "pay/cheap",
  "pay/positive",
  "pay/signoff PAY",
  "pay/decide",
  "main",
];

test.each([
  ["no error", "pay.shio", "", ""],
  ["an agent's head", "pay.shio", "llm):", "llm"],
  ["an agent's parameters", "pay.shio", "clerk: str,", "clerk: ,"],
  ["a read's head", "pay.shio", "by llm:", "by"],
  ["a loop's head", "pay.shio", "enumerate(bill.lines):", "enumerate(bill.lines"],
  ["an if", "pay.shio", 'passed("cheap"):', 'passed("cheap") &&'],
  ["an imported type", "shapes.shio", "    note: str unchecked", "    note:"],
])("with a syntax error in %s, outline, hover and definitions still work", async (_, file, whole, broken) => {
  const it = await open();
  await it.type(file, FILES[file].replace(whole, broken));
  expect((await it.diagnostics("pay.shio")).length > 0).toBe(whole !== "");
  expect(await outline(it)).toEqual(OUTLINE);
  expect(await it.hover("pay.shio", "item.c‸ost")).toContain("`cheap`, `positive`");
  expect(await it.definitions("pay.shio", '"pa‸yee"')).toEqual(["shapes.shio:6:payee"]);
});

test("no request fails at any point while a program is typed into its place", async () => {
  const it = await open();
  for (let offset = 0; offset < PAY.length; offset += 3) {
    await it.type("pay.shio", PAY.slice(0, offset) + PAY.slice(PAY.indexOf("\n", offset)));
    const asked = [it.askAt("completion", "pay.shio", offset), outline(it)];
    const reading = it.textOf("pay.shio").indexOf("bill");
    const [offered] = await Promise.all([...asked, it.askAt("hover", "pay.shio", reading)]);
    expect(offered).toBeInstanceOf(Array);
  }
});

test("the server leaves with 0 after a shutdown", async () => {
  const { connection, server } = await editor();
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  expect(await once(server, "exit")).toEqual([0, null]);
});
