import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FolderStore } from "@shio/ledger/node";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { FIRST, readFolder, storyLedger, writeFolder } from "./support/ledgers.ts";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const TOOLS = process.env.SHIO_TOOLS ?? join(homedir(), ".cache", "shio-tools");
const requireTool = createRequire(join(TOOLS, "engines", "package.json"));
const home = mkdtempSync(join(tmpdir(), "shio-auditor-"));
const EXPECTED = [["VERIFIED"], ["FAILED", "TAMPERED"]];

/** A script whose value is a promise of the verdict and problem words of the good folder and of the bad one. */
let script = "";

beforeAll(async () => {
  const npm = (args, cwd) => execFileSync("npm", args, { cwd, stdio: "pipe" });
  npm(["run", "build", "-w", "@shio/ledger"], ROOT);
  npm(["pack", "-w", "@shio/ledger", "--pack-destination", home], ROOT);
  const [tarball] = readdirSync(home);
  writeFileSync(join(home, "package.json"), "{}");
  npm(["install", "--no-audit", "--no-fund", `./${tarball}`], home);
  cpSync(join(ROOT, "examples", "auditor"), home, { recursive: true });
  writeFileSync(join(home, "key.pub"), FIRST.publicPem);

  await (await storyLedger(new FolderStore(join(home, "good")))).ledger.close();
  const good = [...readFolder(join(home, "good"))].map(([name, bytes]) => [name, `${bytes}`]);
  const edited = good.findIndex(([name]) => name.startsWith("assess"));
  const bad = good.with(edited, [good[edited][0], good[edited][1].replace("15600", "95600")]);
  writeFolder(join(home, "bad"), bad);

  const options = { bundle: true, format: "iife", globalName: "auditor", platform: "neutral", write: false };
  const [{ text }] = buildSync({ entryPoints: [join(home, "portable.mjs")], ...options }).outputFiles;
  script = `${text};
    Promise.all(${JSON.stringify([good, bad])}.map((files) => auditor.verifyFiles(files, ${JSON.stringify(FIRST.publicPem)})))
      .then((reports) => reports.map(({ verdict, problems }) => [verdict, ...problems.map(({ word }) => word)]))`;
});

afterAll(() => rmSync(home, { recursive: true }));

test.each([["node"], ["deno", "run", "--allow-read"], ["bun"]])(
  "the tarball alone verifies on %s",
  (engine, ...flags) => {
    const env = {
      ...process.env,
      DENO_NO_UPDATE_CHECK: "1",
      DO_NOT_TRACK: "1",
      PATH: `${join(TOOLS, "bin")}:${process.env.PATH}`,
    };
    const run = (folder) =>
      spawnSync(engine, [...flags, "verify.mjs", folder, "key.pub"], { cwd: home, env, encoding: "utf8" });
    expect(run("good")).toMatchObject({ status: 0, stdout: "VERIFIED\n", stderr: "" });
    expect(run("bad")).toMatchObject({ status: 1, stdout: expect.stringMatching(/TAMPERED.*\nFAILED\n$/) });
  },
);

test("the tarball alone verifies in Chromium", async () => {
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await requireTool("playwright-core").chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic"],
  });
  onTestFinished(() => browser.close());
  expect(await (await browser.newPage()).evaluate(script)).toEqual(EXPECTED);
});

test("the tarball alone verifies in QuickJS", async () => {
  const vm = (await requireTool("quickjs-emscripten").getQuickJS()).newContext();
  const textCodecs = `
    globalThis.TextEncoder = class {
      encode = (text) => Uint8Array.from(unescape(encodeURIComponent(text)), (unit) => unit.charCodeAt(0));
    };
    globalThis.TextDecoder = class {
      decode = (bytes) => decodeURIComponent(escape(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
    };`;
  const promise = vm.unwrapResult(vm.evalCode(textCodecs + script));
  vm.runtime.executePendingJobs();
  expect(vm.dump(promise)).toEqual({ type: "fulfilled", value: EXPECTED });
});
