import { expect, test } from "vitest";
import { trainingProject } from "../../../test/training.ts";
import { withPostgres } from "./support/setup.ts";

const postgres = withPostgres();

test("label and train take a URL, and write its password nowhere", () => {
  const url = postgres.newUrl({ user: "erase_user" });
  const { password } = new URL(url);
  const { shio, rows, rewards, read, env } = trainingProject("", url);
  const records = JSON.parse(shio("show", url, "--json").stdout);
  const [two, three] = [2, 3].map((count) => records.find(({ inputs }) => inputs.note.includes(`${count} of`)).id);
  expect(shio("label", two, "order", "--wrong", "--traces", url).stdout).toBe(
    "labelled order wrong, in labels.jsonl\n",
  );
  shio("label", three, "mood", "--right", "--traces", url, "--labels", "mine.jsonl");

  const train = (...more) => shio("train", "main.shio", "--traces", url, ...more);
  expect(train("--labels", "mien.jsonl")).toMatchObject({ status: 2 });
  expect(train("--labels", "mine.jsonl").stdout).toContain("3 rows in sft.jsonl and 3 in grpo.jsonl");
  const { stdout } = train();
  expect(stdout).toContain("1 row in sft.jsonl and 2 in grpo.jsonl, from 3 records and 1 label");
  expect(stdout + read("shio-train/take/train.json") + read("shio-train/take/grpo.jsonl")).not.toContain(password);

  env.PGPASSWORD = decodeURIComponent(password);
  const row = rows("grpo").find(({ prompt }) => prompt[0].content.includes("4 of B7"));
  expect(rewards(row, ['{"id": "B7", "count": 4}', "Sure!"])).toEqual([1, 0]);
});
