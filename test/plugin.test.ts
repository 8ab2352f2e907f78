import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { build } from "esbuild";
import shio from "shio/plugin";
import { build as viteBuild } from "vite";
import { expect, test } from "vitest";
import { CLEAN_ENV, project, ROOT } from "./project.ts";

function application(files = {}) {
  const folder = project({
    "package.json": '{ "type": "module" }',
    "agents/price.shio":
      "from rates import RATE\nfrom tax import taxed\nagent price(n: int):\n    return taxed(n * RATE)",
    "agents/tax.shio": "def taxed(n):\n    return n + 2",
    "agents/rates.ts": "export const RATE: number = 2;",
    "app.ts": 'import { price } from "./agents/price.shio";\nconsole.log(await price({ n: 20 }));',
    ...files,
  });
  folder.install("shio", ROOT);
  const node = (...args) =>
    execFileSync(process.execPath, args, { cwd: folder.folder, env: CLEAN_ENV, encoding: "utf8" });
  return { ...folder, node };
}

const forEsbuild = (app) => ({
  entryPoints: [app.path("app.ts")],
  outfile: app.path("out/app.js"),
  bundle: true,
  format: "esm",
  external: ["shio"],
  plugins: [shio.esbuild()],
  logLevel: "silent",
});

test("esbuild imports a .shio file", async () => {
  const app = application();
  await build(forEsbuild(app));
  expect(app.node("out/app.js")).toBe("42\n");
});

test("a compile error fails the build, at its line", async () => {
  const app = application({ "agents/tax.shio": "def taxed(n):\n    return m" });
  await expect(build(forEsbuild(app))).rejects.toThrow("tax.shio:2: error: 'm' is not defined");
});

test("Vite imports a .shio file", async () => {
  const app = application();
  const options = { ssr: "app.ts", outDir: "out", target: "node20" };
  await viteBuild({
    root: app.folder,
    plugins: [shio.vite()],
    ssr: { external: ["shio"] },
    build: options,
    logLevel: "silent",
  });
  expect(app.node("out/app.js")).toBe("42\n");
});

test("vitest imports a .shio file", () => {
  const app = application({
    "vitest.config.js":
      'import shio from "shio/plugin";\nexport default { plugins: [shio.vite()], test: { globals: true } };',
    "price.test.js":
      'import { price } from "./agents/price.shio";\ntest("price", async () => expect(await price({ n: 20 })).toBe(42));',
  });
  expect(app.node(join(ROOT, "node_modules", "vitest", "vitest.mjs"), "run", "--reporter=json")).toContain(
    '"numPassedTests":1',
  );
});
