import { expect, test } from "vitest";
import { trainingProject } from "./training.ts";

const counts = (rows) => rows.map(({ completion }) => JSON.parse(completion[0].content).count).sort();

test("readings that passed their checks are SFT rows, checked ones are GRPO rows, and unchecked ones are neither", () => {
  const { shio, rows } = trainingProject();
  expect(shio("train", "main.shio").stdout).toContain("left out 3 of the readings: nothing checks it");
  expect(counts(rows("sft"))).toEqual([2, 3]);
  expect(rows("sft")[0].prompt).toEqual([{ role: "user", content: expect.stringContaining("of B7.") }]);
  expect(rows("grpo")).toHaveLength(3);
});

test("the reward ranks right above wrong above unparsable, with live lookups and no action", () => {
  const { shio, rows, rewards, read } = trainingProject();
  shio("train", "main.shio");
  const row = rows("grpo").find(({ prompt }) => prompt[0].content.includes("4 of B7"));
  const completions = ['{"id": "B7", "count": 4}', '{"id": "B7", "count": 5}', '{"id": "C9", "count": 4}', "Sure!"];
  expect(rewards(row, completions)).toEqual([1, 0.55, 0.1, 0]);
  expect(read("shipped")).toBe("xx");
});

test("labels are obeyed, the latest first, and an erased record is left out", () => {
  const { shio, rows, recordOf, verify } = trainingProject();
  const [two, three, four] = [2, 3, 4].map(recordOf);
  for (const [record, verdict] of [
    [two, "--right"],
    [two, "--wrong"],
    [four, "--right"],
  ])
    expect(shio("label", record, "order", verdict).status).toBe(0);
  shio("erase", three, "--reason", "request 5");
  shio("train", "main.shio");
  expect(counts(rows("sft"))).toEqual([40]);
  expect(rows("grpo")).toEqual([]);
  expect(verify().status).toBe(0);
});

test("classified values go in only by the flag", () => {
  const { shio, rows } = trainingProject("pii");
  expect(shio("train", "main.shio")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("--include-classified"),
  });
  expect([rows("sft"), rows("grpo")]).toEqual([[], []]);
  shio("train", "main.shio", "--include-classified");
  expect(counts(rows("sft"))).toEqual([2, 3]);
});
