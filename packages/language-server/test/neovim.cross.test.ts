import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "../../../test/pages.ts";
import { project, ROOT, SHIO } from "../../../test/project.ts";

test.each([
  ["a.shio", "print(nothing)\n", "unknown-name"],
  ["a.policy", 'policy "A" version 1:\n    effective 2027-01-01\n    Email: valt\n', "bad-handling"],
])("with the manual's two lines, Neovim shows the error in %s", (name, text, code) => {
  const page = readFileSync(join(ROOT, "apps/docs/guide/editor.md"), "utf8");
  const { folder, path, env } = project({
    [name]: text,
    "init.lua": blocksOf(page).find(({ language }) => language === "lua").text,
    "bin/shio": `#!/bin/sh\nexec "${process.execPath}" "${SHIO}" "$@"\n`,
  });
  chmodSync(path("bin/shio"), 0o755);
  const report =
    "lua vim.wait(30000, function() return vim.diagnostic.get(0)[1] ~= nil end) io.write(vim.diagnostic.get(0)[1].code)";
  const nvim = join(process.env.SHIO_TOOLS, "neovim/bin/nvim");
  const options = { cwd: folder, env: { ...env, HOME: folder, PATH: `${path("bin")}:${env.PATH}` }, encoding: "utf8" };
  expect(execFileSync(nvim, ["--headless", "-u", "init.lua", name, "-c", report, "-c", "qa!"], options)).toBe(code);
});
