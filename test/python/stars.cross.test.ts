import { execFileSync } from "node:child_process";
import { builtins, loadStandardModule, standardModuleNames, starNames } from "@shio/values";
import { expect, test } from "vitest";

/** Members that only say what to write instead. */
const REFUSED = ["getcontext", "localcontext"];

test.each(standardModuleNames.filter((name) => name !== "grounding"))(
  "from %s import * brings what Python's does, and leaves no built-in in the place of one",
  async (name) => {
    const script = `names = {}; exec("from ${name} import *", names); print(*names)`;
    const python = execFileSync("python3", ["-c", script], { encoding: "utf8" }).trim().split(" ");
    const { members } = await loadStandardModule(name);
    const wanted = python.filter((id) => (members.has(id) || builtins.has(id)) && !REFUSED.includes(id));
    expect(starNames(name).toSorted()).toEqual(wanted.toSorted());
  },
);
