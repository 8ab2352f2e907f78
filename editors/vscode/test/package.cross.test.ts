import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { editor } from "../../../packages/language-server/test/editor.ts";
import { project, ROOT } from "../../../test/project.ts";

test("the .vsix holds all that its manifest names, and its server works with nothing beside it", async () => {
  const cwd = join(ROOT, "editors/vscode");
  for (const script of ["typecheck", "package"]) execFileSync("npm", ["run", script], { cwd });
  const installed = project();
  execFileSync("python3", ["-m", "zipfile", "-e", join(cwd, "dist/shio.vsix"), installed.folder]);
  const named = installed.read("extension/package.json").match(/(?<=")\.\/[^"]+/g);
  expect(named.length).toBe(7);
  expect(named.filter((path) => !existsSync(installed.path(`extension/${path}`)))).toEqual([]);

  const it = await editor({}, { command: [installed.path("extension/dist/server.js"), "--stdio"] });
  await it.type(
    "a.shio",
    "import math\nagent a(llm):\n    read n: int by llm:\n        How many?\n    return math.sqrt(n)\n",
  );
  expect(await it.diagnostics("a.shio")).toMatchObject([{ code: "reading-in-plain-code" }]);
  await it.type("a.policy", 'policy "A" version 1:\n    effective 2027-01-01\n    Email: valt\n');
  expect(await it.diagnostics("a.policy")).toMatchObject([{ code: "bad-handling" }]);
});
