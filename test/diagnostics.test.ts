import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const folder = join(ROOT, "test", "diagnostics");
const programs = readdirSync(folder).filter((name) => name.endsWith(".shio"));

// A comment such as `# warning: code words` names a diagnostic on its line, and words that its message holds.
test.each(programs)("%s gets exactly the diagnostics that its comments name", (name) => {
  const path = join(folder, name);
  const expected = readFileSync(path, "utf8")
    .split("\n")
    .flatMap((text, index) => {
      const [, severity, code, words = ""] = /# (error|warning): (\S+) ?(.*)$/.exec(text) ?? [];
      return code
        ? {
            line: index + 1,
            severity,
            code,
            message: expect.stringContaining(words),
            hint: expect.stringMatching(/\w/),
          }
        : [];
    });
  const { status, stdout } = project().shio("check", path, "--strict", "--json");
  expect(JSON.parse(stdout).diagnostics).toMatchObject(expected);
  expect(status).toBe(1);
});

test("warnings alone fail only a strict check", () => {
  const { status, stdout, stderr } = project().shio("check", join(folder, "flow.shio"));
  expect(stderr).toContain("warning: bank.pay() uses invoice.amount, which no check examined");
  expect(stdout).toMatch(/ok, with \d+ warnings/);
  expect(status).toBe(0);
});
