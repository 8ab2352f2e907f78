import { once } from "node:events";
import { createServer } from "node:http";
import { replay } from "shio";
import { describe, expect, onTestFinished, test } from "vitest";
import { agents, project, run } from "./project.ts";

describe("a reply", () => {
  const source = `
    type Line:
        "One line of the invoice."
        text: str           # as it is printed
        amount: decimal
    type Invoice:
        id: int
        kind: "goods" | "services"
        due: date?
        rate: float = 0.2
        lines: list[Line] = []
    agent a(llm):
        read invoice: Invoice by llm:
            Read.
        rule r:
            return None if invoice is None else repr(invoice)
        return r`;
  const ask = async (raw) => (await agents(source, {})).a.decide({ llm: replay(() => raw) });
  const plain = "{'id': 7, 'kind': 'goods', 'due': None, 'rate': 0.2, 'lines': []}";

  test.each([
    ["with optional fields left out", '{"id": 7, "kind": "goods"}', plain],
    ["after reasoning, in a fence", '<think>{"id": 1}</think>\n```json\n{"id": 7, "kind": "goods"}\n```', plain],
    ["with a number in quotes, and a choice in capitals", '{"id": "7", "kind": "GOODS", "rate": "0.2"}', plain],
    ["with a whole number written as a float", '{"id": 7.0, "kind": "goods"}', plain],
    ["with extra fields", '{"id": 7, "kind": "goods", "approved": true, "__proto__": {"due": 1}}', plain],
    [
      "with an integer beyond 2^53",
      '{"id": 9007199254740993, "kind": "goods"}',
      plain.replace("7", "9007199254740993"),
    ],
    [
      "with exact digits, a date and backticks",
      '```\n{"id": 7, "kind": "goods", "due": "2027-02-28", "lines": [{"text": "```", "amount": 0.10}]}\n```',
      "{'id': 7, 'kind': 'goods', 'due': datetime.date(2027, 2, 28), 'rate': 0.2, 'lines': [{'text': '```', 'amount': Decimal('0.10')}]}",
    ],
  ])("is accepted %s", async (_, raw, expected) => {
    expect((await ask(raw)).outcome).toBe(expected);
  });

  test.each([
    ["cut off", '{"id": 7, "kind": "goo'],
    ["empty", ""],
    ["null", "null"],
    ["a duplicate key", '{"id": 7, "kind": "goods", "id": 8}'],
    ["NaN", '{"id": 7, "kind": "goods", "rate": NaN}'],
    ["NaN in quotes", '{"id": 7, "kind": "goods", "rate": "NaN"}'],
    ["too large for a float", '{"id": 7, "kind": "goods", "rate": 1e999}'],
    ["two values", '{"id": 7, "kind": "goods"} {"id": 8, "kind": "goods"}'],
    ["in prose", 'Sure! {"id": 7, "kind": "goods"}'],
    ["missing a field", '{"id": 7}'],
    ["not a choice", '{"id": 7, "kind": "gifts"}'],
    ["not whole", '{"id": 7.5, "kind": "goods"}'],
    ["a bool for a number", '{"id": true, "kind": "goods"}'],
    ["a number with separators", '{"id": "1,200", "kind": "goods"}'],
    ["an impossible date", '{"id": 7, "kind": "goods", "due": "2027-02-30"}'],
    ["nested without end", `{"id": 7, "kind": "goods", "x": ${"[".repeat(100_000)}`],
  ])("gives a null reading when it is %s", async (_, raw) => {
    const { outcome, record } = await ask(raw);
    expect(outcome).toBeNull();
    expect(record.reads[0]).toMatchObject({ cause: "schema", raw, value: null });
  });

  test("is asked for with the type's descriptions", async () => {
    const { record } = await ask("{}");
    expect(record.reads[0].prompt).toContain("as it is printed");
    expect(record.reads[0].prompt).toContain("One line of the invoice.");
  });
});

describe("reads", () => {
  const source = `
    type Pair:
        left: str
        right: str
    agent a(doc: Source, llm):
        read first["k"]: Pair from doc by llm:
            About {doc.name:>5}, {{literally}}:
              # not a comment
        read second: Pair by llm blind:
            Again.
        read third: Pair by llm seeing first.left:
            Compare.
        read fourth: Pair by llm:
            Last.`;

  test("that are adjacent are asked together, see only what they name, and are recorded in source order", async () => {
    const events = [];
    const requests = {};
    const llm = replay(async (request) => {
      requests[request.name] = request;
      events.push(`ask ${request.name}`);
      await new Promise((resolve) => setTimeout(resolve, request.name === "first" ? 20 : 0));
      events.push(`answer ${request.name}`);
      return { left: `${request.name}-left`, right: `${request.name}-right` };
    });
    const { record } = await (await agents(source, {})).a.decide({ doc: { name: "doc", text: "the text" }, llm });
    expect(events.slice(0, 6)).toEqual([
      "ask first",
      "ask second",
      "answer second",
      "answer first",
      "ask third",
      "ask fourth",
    ]);
    expect(record.reads.map(({ name }) => name)).toEqual(["first", "second", "third", "fourth"]);
    expect(requests.first).toMatchObject({
      key: "k",
      ask: "About   doc, {literally}:\n  # not a comment",
      sources: [{ name: "doc", text: "the text" }],
    });
    expect(requests.third.context).toEqual({ "first.left": "first-left" });
    expect(record.reads.map(({ prompt }) => prompt.match(/\w+-(left|right)/g))).toEqual([
      null,
      null,
      ["first-left"],
      null,
    ]);
  });

  test("of an unpinned model are refused in a regulated program, before anything is sent", async () => {
    const folder = project({ "main.shio": `regulated\n${source.replaceAll("\n    ", "\n")}` });
    folder.sign();
    let asked = 0;
    const llm = { identity: { provider: "test", name: "loose", pin: null }, ask: async () => asked++ };
    const warnings = [];
    const { a } = await folder.load({ warn: (line) => warnings.push(line) });
    const { record } = await a.decide({ doc: { name: "doc", text: "" }, llm });
    expect(record.reads.map(({ cause }) => cause)).toEqual(["pin", "pin", "pin", "pin"]);
    expect(asked).toBe(0);
    expect(warnings.filter((line) => line.includes("pinned"))).toHaveLength(1);
  });
});

describe("a source file", () => {
  const source = `
    main:
        return Source("note", path=argv[0]).text`;

  test("reads the same with a BOM and CRLF", () => {
    const folder = project({ "main.shio": source, "note.txt": Buffer.from("\uFEFFcafé\r\ntwo\r\n") });
    expect(JSON.parse(folder.shio("run", "main.shio", "note.txt").stdout)).toBe("café\ntwo\n");
  });

  test("that is not UTF-8, or not there, is named with the cause", () => {
    const folder = project({ "main.shio": source, "note.txt": Buffer.from("café", "latin1") });
    expect(folder.shio("run", "main.shio", "note.txt").stderr).toContain("cannot read note.txt: it is not UTF-8 text");
    expect(folder.shio("run", "main.shio", "gone.txt").stderr).toContain("FileNotFoundError: cannot read gone.txt");
  });

  test("cannot be reached from inside an agent", () => {
    const { stderr } = run(`
      agent a():
          return read_file("main.shio")
      a()`);
    expect(stderr).toContain("an agent cannot reach files");
  });
});

test("a served reply that does not fit is told once, and never quoted", async () => {
  const choices = [{ finish_reason: "stop", message: { content: "my secret" } }];
  const server = createServer((_, response) => response.end(JSON.stringify({ choices }))).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  const warnings = [];
  const { a } = await agents(
    `
    agent a():
        read n: int by openai_compat("small", "http://127.0.0.1:${server.address().port}/v1"):
            Read.
        check positive: n > 0
        return positive`,
    { store: null, warn: (line) => warnings.push(line) },
  );
  expect([await a({}), await a({})]).toEqual([false, false]);
  expect(warnings).toEqual([`small gave a reply for 'n' that does not fit int; "shio show" says why`]);
});
