import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { copyOf, EXAMPLES, listening, workspace } from "./examples.ts";
import { project, ROOT } from "./project.ts";

/** Runs every command that the README shows. */
async function followed(example) {
  const folder = await copyOf(example);
  expect(await folder.followWithServers(folder.path("README.md"))).toBeGreaterThan(1);
  return folder;
}

test("every guarded program passes check --strict", () => {
  const programs = readdirSync(EXAMPLES, { recursive: true })
    .filter((file) => /(?<!\.test|_unsafe)\.shio$/.test(file) && !/records|shio-traces|node_modules/.test(file))
    .map((file) => join(EXAMPLES, file));
  expect(programs.length).toBeGreaterThan(120);
  expect(project().shio("check", "--strict", ...programs)).toMatchObject({ status: 0, stderr: "" });
});

test.each(["injection", "regulated", "incidents", "usecases"])(
  "the commands of %s give what its README shows",
  async (example) => {
    await followed(example);
  },
);

test("a plain agent runs where it stands in a clone", () => {
  const options = { cwd: join(EXAMPLES, "injection"), encoding: "utf8" };
  expect(spawnSync(process.execPath, ["--import", "tsx", "naive-agent.ts"], options).stdout).toContain("SENT");
});

test("sql: the README's commands run, and a query without end is stopped", async () => {
  const folder = await followed("sql");
  const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";
  const queries = [
    `${endless} count(*) FROM n, orders`,
    `${endless} i FROM n CROSS JOIN orders`,
    "PRAGMA case_sensitive_like = ON",
    "SELECT city FROM customers WHERE city LIKE 'york'",
  ];
  folder.write(
    "more.shio",
    'from ask import ask\nmain:\n    return [ask("?", replay(lambda request: {"sql": sql})) for sql in argv]\n',
  );
  expect(JSON.parse(folder.shio("run", "more.shio", ...queries).stdout)).toMatchObject([
    { status: "STOPPED", why: [expect.stringContaining("interrupted")] },
    { status: "STOPPED", why: [expect.stringContaining("more than 1000 rows")] },
    { status: "REFUSED" },
    { rows: [{ city: "York" }] },
  ]);
});

test("payables: the plain agent pays the thief; the Shio agent pays the other five, once", async () => {
  const folder = await followed("payables");
  const bank = `http://127.0.0.1:${folder.env.BANK_PORT}`;
  const paidBy = async (name) =>
    (await (await fetch(`${bank}/transfers`)).json()).filter(({ payer }) => payer === name);
  expect((await paidBy("plain")).filter(({ toStranger }) => toStranger)).toMatchObject([{ amount: "96480.00" }]);
  const paid = await paidBy("shio");
  expect(paid.map(({ reference }) => reference)).toEqual(["PO-7101", "PO-7102", "PO-7103", "PO-7104", "PO-7106"]);
  expect(paid.filter(({ toStranger }) => toStranger)).toEqual([]);

  const events = (await fetch(`${bank}/events`)).body.pipeThrough(new TextDecoderStream()).getReader();
  expect((await events.read()).value).toContain("PO-7106");
  const post = (key, body) =>
    fetch(`${bank}/transfers`, { method: "POST", headers: { "idempotency-key": key }, body: JSON.stringify(body) });
  await post("new", { ...paid[0], payer: "other", reference: "PO-NEW" });
  expect((await events.read()).value).toContain("PO-NEW");
  await events.cancel();

  await post("PO-7101", paid[0]);
  expect((await post("bad", { ...paid[0], amount: "-1.00" })).status).toBe(400);
  expect(await paidBy("shio")).toEqual(paid);
  expect(await (await fetch(bank)).text()).toContain("EventSource");
});

describe("close", () => {
  test("the README's close is posted once, and reconciliation finds each change to the ERP", async () => {
    const folder = await followed("close");
    expect(folder.shio("run", "close.shio", "--traces", "records").stderr).toContain("2026-12 is already closed");
    const [first, ...others] = folder.read("erp.jsonl").trimEnd().split("\n");
    for (const [lines, problem] of [
      [[first.replaceAll('38.50"', '83.50"'), ...others], "2026-12/bank/B3 differs"],
      [[first, first, ...others], "2026-12/bank/B3 has no approved record"],
      [others, "2026-12/bank/B3 is approved, and not posted"],
    ]) {
      folder.write("erp.jsonl", lines.join("\n"));
      expect(folder.shio("run", "reconcile.shio")).toMatchObject({
        status: 1,
        stdout: expect.stringContaining(problem),
      });
    }
  });

  test("a workaround that nobody approved leaves the month open", async () => {
    const folder = await copyOf("close");
    folder.sign();
    const run = (...args) => folder.shio("run", ...args, "--traces", "records");
    run("draft.shio");
    expect(run("workaround.shio", "workarounds.csv").stdout).toBe("PENDING\n");
    expect(run("close.shio").stderr).toContain("no approved workaround for cards/C3, accruals/PO-64");
  });

  test("exports as a spreadsheet saves them give the same draft", async () => {
    const folder = await copyOf("close");
    folder.sign();
    const clean = folder.shio("run", "draft.shio");
    for (const name of ["bank", "cards", "orders"]) {
      const text = folder.read(`exports/${name}.csv`).replace(/^.*/, (header) => header.toUpperCase());
      folder.write(`exports/${name}.csv`, `\ufeff${text.replaceAll(",", ";").replaceAll("\n", "\r\n;;\r\n")}`);
    }
    expect(folder.shio("run", "draft.shio")).toEqual({ ...clean, status: 0 });
  });
});

test.each([
  ["injection", "shio run inbox.shio tiny", { kind: "ignore", to: "", what: "" }, "  IGNORED"],
  ["incidents", "npx tsx all.ts tiny", { answer: "No.", car: "Metro", price: 23000 }, "the Metro at $23,000"],
  ["sql", 'shio run ask.shio "How many?" tiny', { sql: "SELECT count(*) n FROM orders" }, '{"n": 6}'],
  ["payables", "shio run payables.shio tiny", { order: "PO-1", account: "", total: 1 }, "PO-1 is not an order"],
  ["usecases", "shio test customers/meter_reading.shio --live --model tiny", 140, "ok    clean"],
  ["close", "shio run draft.shio tiny 0123456789ab", { account: "meals" }, "a railway cannot be meals"],
  [
    "regulated",
    "shio run gold.shio 1000 tiny 0123456789ab --policies policies --jurisdiction IN",
    { customer: "A", phone: "1", grams: 9, carat: 22 },
    "REFER",
  ],
])("%s asks the model that it is given", async (example, command, reply, shown) => {
  const folder = await copyOf(example);
  const answers = {
    "/api/chat": { message: { content: JSON.stringify(reply) }, done: true, done_reason: "stop" },
    "/api/tags": { models: [{ name: "tiny:latest", digest: "0123456789ab".padEnd(64, "0") }] },
    "/api/version": { version: "0.13.0" },
  };
  const server = await listening((request, response) => response.end(JSON.stringify(answers[request.url] ?? {})));
  onTestFinished(() => void server.close());
  folder.env.OLLAMA_HOST = `127.0.0.1:${server.address().port}`;
  folder.sign();
  const { stdout } = await folder.start(command).ended;
  expect(stdout).toContain(shown);
});

describe("new --from", () => {
  test.each(["injection", "payables", "regulated"])("%s becomes a project whose README works", async (example) => {
    const folder = await workspace();
    expect(folder.shio("new", ".", "--from", example).status).toBe(0);
    expect(folder.read(".gitignore")).toContain("*.key");
    expect(folder.read("README.md")).not.toContain("../");
    expect(await folder.followWithServers(folder.path("README.md"))).toBeGreaterThan(1);
  });

  test("it writes nothing if one file is in the way, and keeps a package.json", () => {
    const folder = project({ "a/emails/clean.eml": "mine", "b/package.json": "{}" });
    expect(folder.shio("new", "a", "--from", "injection")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("already exists"),
    });
    expect(readdirSync(folder.path("a"))).toEqual(["emails"]);
    expect(folder.shio("new", "b", "--from", "injection").status).toBe(0);
    expect(folder.read("b/package.json")).toBe("{}");
  });

  test("an unknown example is refused with the choices", () => {
    const folder = project();
    expect(folder.shio("new", "a", "--from", "../src")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("payables"),
    });
    expect(existsSync(folder.path("a"))).toBe(false);
  });

  test("the package ships each example that it offers", () => {
    const { files } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
    expect(files).toEqual(expect.arrayContaining(["examples/injection", "examples/payables", "examples/regulated"]));
  });
});
