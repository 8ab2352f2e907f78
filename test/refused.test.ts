import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const folder = join(ROOT, "test", "refused");

test.each(readdirSync(folder))("%s gets exactly the errors that its comments name", (name) => {
  const path = join(folder, name);
  const expected = readFileSync(path, "utf8")
    .split("\n")
    .flatMap(
      (line, index) =>
        /# error: (\S+)$/
          .exec(line)
          ?.slice(1)
          .map((code) => `${index + 1} ${code}`) ?? [],
    );
  const { status, stdout } = project().shio("check", path, "--json");
  const { diagnostics } = JSON.parse(stdout);
  expect(diagnostics.filter(({ severity }) => severity === "error").map(({ line, code }) => `${line} ${code}`)).toEqual(
    expected,
  );
  expect(diagnostics.every(({ hint }) => hint !== "")).toBe(true);
  expect(status).toBe(1);
});
