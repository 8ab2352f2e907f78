import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./project.ts";
import { trainingProject } from "./training.ts";

test("the script runs SFT and GRPO steps with TRL, and its reward ranks right above wrong above unparsable", () => {
  execFileSync("bash", [join(ROOT, "test", "install-trl.sh")], { stdio: "inherit" });
  const { shio, env, path, rows } = trainingProject();
  env.PATH = join(env.SHIO_TOOLS, "trl", "bin") + delimiter + env.PATH;
  const steps = ["--sft-steps", "2", "--grpo-steps", "1", "--generations", "2", "--max-completion", "16"];
  const { status, stdout, stderr } = shio("train", "main.shio", "--go", "--", ...steps);
  expect(status, stderr).toBe(0);
  expect(stdout.match(/'train_loss'/g)).toHaveLength(2);
  expect(stdout).toContain("rewards/checks/mean");
  expect(existsSync(path("shio-train/take/model/model.safetensors"))).toBe(true);

  const { record, read } = rows("grpo").find(({ prompt }) => prompt[0].content.includes("2 of B7"));
  const completions = ['{"id": "B7", "count": 2}', '{"id": "B7", "count": 9}', "two"].map((content) => [{ content }]);
  const ask = "import json, sys, train; c, r, i = json.loads(sys.argv[1]); print(train.Checks()(c, [r] * 3, [i] * 3))";
  const answer = execFileSync("python3", ["-c", ask, JSON.stringify([completions, record, read])], {
    cwd: path("shio-train/take"),
    env,
    encoding: "utf8",
  });
  const [right, wrong, unparsable] = JSON.parse(answer);
  expect([right > wrong, wrong > unparsable]).toEqual([true, true]);
});
