import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HOME, NAMES, sourceOf, withAllCases } from "./examples-usecases.ts";

test("there are at least 100, and at least ten chain others", () => {
  expect(NAMES.length).toBeGreaterThanOrEqual(100);
  const chained = NAMES.filter((name) => sourceOf(name).match(/^from "\.\.\/\w+\/\w+" import/gm)?.length >= 2);
  expect(chained.length).toBeGreaterThanOrEqual(10);
});

test("the index has each one's first line", () => {
  const listed = readFileSync(join(HOME, "README.md"), "utf8").match(/^- \[.*/gm);
  const lines = NAMES.map(
    (name) => `- [\`${name.split("/")[1]}\`](${name}.shio): ${/^# (.*)/.exec(sourceOf(name))[1]}`,
  );
  expect(listed.toSorted()).toEqual(lines.toSorted());
});

test("none is another with its names changed", () => {
  const keywords = /^(agent|check|when|rule|read|for|if|in|not|and|or|after|return)$/;
  const outlines = NAMES.map((name) =>
    sourceOf(name)
      .replace(/#.*|"[^"\n]*"/g, "")
      .replace(/\w+/g, (word) => (keywords.test(word) ? word : "_"))
      .match(/^ +(check|return) .*/gm)
      .join(),
  );
  expect(new Set(outlines).size).toBe(NAMES.length);
});

test("each has a clean case that is let through, the model's mistakes are caught, and every check fails somewhere", () => {
  const summary = `main:
    return {name: [[title, case["outcome"]["status"], list(case["checks"])] for title, case in cases.items()] for name, cases in ALL.items()}`;
  const folder = withAllCases("all.shio", summary);
  expect(folder.shio("test", HOME, "--strict").status).toBe(0);
  const all = JSON.parse(folder.shio("run", "all.shio").stdout);
  for (const name of NAMES) {
    const [[title, status, failing], ...others] = all[name];
    expect([title, failing], name).toEqual([expect.stringMatching(/^clean: /), []]);

    const mistakes = others.filter(([other]) => /^(misreads|invents|manipulated): /.test(other));
    expect(mistakes.length, name).toBeGreaterThanOrEqual(2);
    for (const [mistake, , checks] of mistakes) expect(checks, `${name}, ${mistake}`).not.toEqual([]);

    for (const [, check] of sourceOf(name).matchAll(/^ +check (\w+)/gm)) {
      const held = others.filter(([, outcome, checks]) => checks.includes(check) && outcome !== status);
      expect(held, `${name}, ${check}`).not.toEqual([]);
    }
  }
});

test("without any one of its answers, a clean case ends in order, and not as it would have", () => {
  const silenced = `cases = {
    f"{name} without {read}": {**clean, "replies": {**clean["replies"], read: None}}
    for name, (clean, *_) in ((name, cases.values()) for name, cases in ALL.items())
    for read in clean["replies"]
}`;
  const [{ cases }] = JSON.parse(
    withAllCases("all.test.shio", silenced).shio("test", "all.test.shio", "--json").stdout,
  ).files;
  expect(cases.length).toBeGreaterThan(NAMES.length);
  const unmoved = cases.filter(({ faults }) => !faults.some((fault) => fault.startsWith("the outcome is")));
  // That workflow's clean case is a refund, so it never asks for a draft.
  expect(unmoved).toMatchObject([{ name: "workflows/support_desk without draft", faults: [] }]);
});
