import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { failures, KEY, says, serve } from "./support/provider.ts";
import { workspace } from "./support/shio.ts";

const GOOD = '{"label": "ham", "amount": 5}';
const PROTOCOLS = ["ollama", "openai", "anthropic"];

/** Asks each model in turn. Nearly any value would pass these checks, and the absence of one must pass none. */
const PROGRAM = `import json

type Verdict:
    label: str      # spam or ham
    amount: int
    note: str?

agent judge(llm):
    read v: Verdict from "Lunch?" by llm:
        Judge this.
    check differs: v.label != "spam"
    check negated: not v.amount == 0
    check absent: v.label not in ["spam"]
    check optional: v.note != "stop"
    rule result:
        passed = [differs, negated, absent, optional].count(True)
        return [passed, f"{v.label} {v.amount} {v.note} {getattr(v, 'extra', None)}" if passed else None]
    return result

def connect(protocol, url, options):
    if protocol == "ollama":
        return ollama("m", host=url, retries=0, **options)
    if protocol == "openai":
        return openai_compat("m", url, key_env="TEST_KEY", retries=0, **options)
    return anthropic("m", base_url=url, key_env="TEST_KEY", retries=0, **options)

main:
    return [judge(connect(*case)) for case in json.loads(argv[0])]
`;

async function run(source, ...args) {
  const { folder, shio, written } = workspace({
    TEST_KEY: KEY,
    SHIO_SIGNING_KEY: "hmac:a secret that only this test knows",
  });
  writeFileSync(join(folder, "test.shio"), source);
  const { status, stdout, stderr } = await shio("run", "test.shio", "--traces", "records", ...args);
  expect(status, stderr).toBe(0);
  const files = written("records");
  const bodies = files.flatMap(({ name, text }) => (name.endsWith(".json") && JSON.parse(text).body) || []);
  return { result: JSON.parse(stdout), stderr, files, reads: bodies.flatMap(({ reads }) => reads) };
}

/** Each case is a protocol, the server's answer, and the model's options. */
async function judge(cases, source = PROGRAM) {
  const server = await serve(({ path }) => cases[Number(path.split("/")[1])][1]);
  const models = cases.map(([protocol, , options = {}], i) => [protocol, `${server.url}/${i}`, options]);
  return { ...(await run(source, JSON.stringify(models))), requests: server.requests };
}

test("no failure of a provider passes a check, and each is recorded with its cause and without the key", async () => {
  const rows = [...failures(GOOD), ...PROTOCOLS.map((protocol) => [protocol, "silence", undefined, "timeout"])];
  const { result, reads, files, stderr } = await judge(
    rows.map(([protocol, , answer]) => [protocol, answer, answer ? {} : { timeout: 0.1 }]),
  );
  expect(result).toEqual(rows.map(() => [0, null]));
  expect(reads.map(({ cause }) => cause).sort()).toEqual(rows.map((row) => row[3]).sort());
  expect(stderr + JSON.stringify(files)).not.toContain(KEY.slice(0, 12));
});

test.each(PROTOCOLS)("%s: no bad reply passes a check", async (protocol) => {
  const replies = [
    "",
    "null",
    "I cannot help with that.",
    GOOD.slice(0, -1),
    `${GOOD}\n${GOOD}`,
    `Here you are: ${GOOD}`,
    `\`\`\`json\n${GOOD}\n\`\`\`\nAnything else?`,
    `<think>${GOOD}`,
    `[${GOOD}]`,
    '{"label": "spam", "label": "ham", "amount": 5}',
    '{"label": "spam", "l\\u0061bel": "ham", "amount": 5}',
    '{"label": "ham", "amount": NaN}',
    '{"label": "ham", "amount": "NaN"}',
    '{"label": "ham", "amount": 5.5}',
    '{"label": "ham", "amount": true}',
    '{"label": "ham", "amount": ""}',
    '{"label": null, "amount": 5}',
    '{"label": "ham"}',
    '{"__proto__": {"label": "ham"}, "amount": 5}',
  ];
  const { result, reads } = await judge(replies.map((reply) => [protocol, says[protocol](reply)]));
  expect(result).toEqual(replies.map(() => [0, null]));
  expect(reads.map(({ cause }) => cause)).toEqual(replies.map(() => "schema"));
});

test.each(PROTOCOLS)("%s: untidy replies are accepted", async (protocol) => {
  const replies = [
    [GOOD, "ham 5 None None"],
    [`<think>{"label": "spam"}</think>\n${GOOD}`, "ham 5 None None"],
    ['```json\n{"label": "ham", "amount": 5, "note": "```x```"}\n```', "ham 5 ```x``` None"],
    ['{"label": "ham", "amount": "5", "extra": 1}', "ham 5 None None"],
    ['{"label": "ham", "amount": 9007199254740993}', "ham 9007199254740993 None None"],
  ];
  const { result, reads, requests } = await judge(replies.map(([reply]) => [protocol, says[protocol](reply)]));
  expect(result).toEqual(replies.map(([, value]) => [4, value]));
  expect(reads[0]).toMatchObject({ model: { served: "served" }, input_tokens: 7, output_tokens: 3 });
  expect(JSON.stringify(requests[0].body.messages)).toContain("spam or ham");
});

test("a fault is told once, in one line", async () => {
  const missing = ["ollama", { status: 404, body: { error: "model 'm' not found" } }];
  expect((await judge([missing, missing, missing])).stderr).toMatch(/^[^\n]*run 'ollama pull m'\n$/);
});

test("a regulated program sends nothing to an unpinned model, and records a promise beside what was served", async () => {
  const cases = [
    ...PROTOCOLS.map((protocol) => [protocol, says[protocol](GOOD)]),
    ["openai", says.openai(GOOD), { pinned: "m-2027" }],
  ];
  const { result, reads, requests } = await judge(cases, `regulated\n${PROGRAM}`);
  expect(result.map(([passed]) => passed)).toEqual([0, 0, 0, 4]);
  expect(requests.map(({ path }) => path)).toEqual(["/3/chat/completions"]);
  expect(reads.filter(({ cause }) => cause !== "pin")).toMatchObject([{ model: { pin: "m-2027", served: "served" } }]);
});

test("independent reads are asked together and recorded in order, and a read sees only those it names", async () => {
  const held = [];
  const server = await serve(async ({ body }) => {
    const [word] = body.messages[0].content.split("\n");
    // No answer goes out until all three questions are in, and then the last goes first.
    if (held.length < 3)
      await new Promise((resolve) => held.unshift(resolve) === 3 && held.map((release) => release()));
    return says.openai(JSON.stringify({ value: `${word}-answer` }));
  });
  const source = `agent ask(llm):
    read a: str by llm:
        first
    read b: str by llm blind:
        second
    read c: str by llm:
        third
    read d: str by llm seeing b:
        fourth
    rule answers:
        return [a, b, c, d]
    return answers
main:
    return ask(openai_compat("m", argv[0], timeout=20))`;
  const { result, reads } = await run(source, server.url);
  expect(result).toEqual(["first-answer", "second-answer", "third-answer", "fourth-answer"]);
  expect(reads.map(({ name }) => name)).toEqual(["a", "b", "c", "d"]);
  expect(server.requests.map(({ body }) => body.messages[0].content.match(/\w+-answer/g))).toEqual([
    null,
    null,
    null,
    ["second-answer"],
  ]);
});
