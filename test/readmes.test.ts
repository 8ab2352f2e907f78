import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { blocksOf } from "./pages.ts";
import { project, ROOT } from "./project.ts";

const exampleOf = (name) =>
  blocksOf(readFileSync(join(ROOT, "packages", name, "README.md"), "utf8")).find(({ language }) =>
    /^[jt]s$/.test(language),
  )?.text;

const frame = (message) => `Content-Length: ${JSON.stringify(message).length}\r\n\r\n${JSON.stringify(message)}`;

test.each(readdirSync(join(ROOT, "packages")))("%s has a README with an example", (name) => {
  expect(blocksOf(readFileSync(join(ROOT, "packages", name, "README.md"), "utf8"))).not.toEqual([]);
});

test.each([
  ["boundary", "nothing checks the reading 'n'"],
  ["cli", "agent.shio"],
  ["compiler", "double"],
  ["console", "http://127.0.0.1:"],
  ["evidence", "a.shio"],
  ["guard", "sent to bob@acme.com\nHELD"],
  ["language-server", '"hoverProvider":true'],
  ["ledger", "VERIFIED []"],
  ["loader", "42"],
  ["models", "120.5"],
  ["monitor", "1 []"],
  ["parser", "'&&' is not an operator"],
  ["policy", "2 0.85\nvault"],
  ["replay", '"REPRODUCED":1'],
  ["runtime", "GB00"],
  ["values", "935.00\n{ '$decimal': '935.00' }\n(1, 48.0)"],
])("the example of %s runs", async (name, printed) => {
  const folder = project({
    "example.mts": exampleOf(name),
    "double.shio": "agent double(n: int):\n    return n * 2\nmain:\n    double(1)\n",
  });
  symlinkSync(join(ROOT, "node_modules"), folder.path("node_modules"), "junction");
  cpSync(join(ROOT, "examples/regulated/policies"), folder.path("policies"), { recursive: true });
  if (exampleOf(name).includes('"records"')) {
    folder.sign();
    folder.shio("run", "double.shio", "--traces", "records");
  }
  const options = { cwd: folder.folder, env: { ...folder.env, NO_COLOR: "1", OLLAMA_HOST: await ollama() } };
  const running = promisify(execFile)(
    process.execPath,
    ["--import=tsx", "--conditions=shio-source", "example.mts"],
    options,
  );
  if (name === "language-server") greet(running.child);
  expect((await running).stdout).toContain(printed);
});

function greet({ stdin, stdout }) {
  stdin.write(frame({ jsonrpc: "2.0", id: 1, method: "initialize", params: { capabilities: {} } }));
  stdin.write(frame({ jsonrpc: "2.0", id: 2, method: "shutdown" }));
  stdout.on("data", (text) => text.includes('"id":2') && stdin.end());
}

async function ollama() {
  const reply = { version: "0.13.0", done: true, done_reason: "stop", message: { content: "120.5" } };
  const server = createServer((_, response) => response.end(JSON.stringify(reply))).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `127.0.0.1:${server.address().port}`;
}
