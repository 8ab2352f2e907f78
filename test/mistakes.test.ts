import { expect, test } from "vitest";
import { project } from "./project.ts";

test("a command that is given the wrong thing names the command or flag for it", () => {
  const { shio, sign } = project({
    "main.shio": "agent greet():\n    return 1\nmain:\n    greet()",
    "bank.policy": 'policy "Bank" version 1:\n    effective 2020-01-01\n    Email: vault',
  });
  sign();
  shio("run", "main.shio", "--traces", "records");
  shio("evidence", "records", "--from", "2020-01-01", "--to", "2020-01-31", "-o", "pack");
  for (const mistake of [
    ["check", "main.shio", "bank.policy"],
    ["verify", "pack"],
  ]) {
    const { status, stderr } = shio(...mistake);
    const [, advice] = /Run shio (.*)/.exec(stderr);
    expect([status, shio(...advice.split(" ")).status], advice).toEqual([2, 0]);
  }
  for (const mistake of [["signoff", "4b61eaeb"], ["settle"]]) {
    expect(shio(...mistake)).toMatchObject({ status: 2, stderr: expect.stringContaining("--traces") });
  }
});
