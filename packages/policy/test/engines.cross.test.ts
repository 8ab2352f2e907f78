import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const home = mkdtempSync(join(tmpdir(), "shio-policy-"));

/** Installs the package with only what it depends on, beside the example in its README. */
beforeAll(() => {
  const npm = (args, cwd) => execFileSync("npm", args, { cwd, stdio: "pipe" });
  const packages = ["parser", "ledger", "policy"].flatMap((name) => ["-w", `@shio/${name}`]);
  npm(["run", "build", ...packages], ROOT);
  npm(["pack", ...packages, "--pack-destination", home], ROOT);
  const tarballs = readdirSync(home).map((name) => `./${name}`);
  writeFileSync(join(home, "package.json"), "{}");
  npm(["install", "--no-audit", "--no-fund", ...tarballs], home);
  cpSync(join(ROOT, "examples/regulated/policies"), join(home, "policies"), { recursive: true });
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "packages/policy/README.md"), "utf8"));
  writeFileSync(join(home, "ask.mjs"), example);
}, 300_000);

afterAll(() => rmSync(home, { recursive: true, force: true }));

test.each([["node"], ["deno", "run", "--allow-read"], ["bun"]])(
  "%s says what is in force in AE",
  (engine, ...flags) => {
    const env = { ...process.env, NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", TZ: "America/Los_Angeles" };
    expect(execFileSync(engine, [...flags, "ask.mjs"], { cwd: home, env, encoding: "utf8" })).toBe("2 0.85\nvault\n");
  },
);
