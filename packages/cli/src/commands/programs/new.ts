import { existsSync } from "node:fs";
import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say } from "../../terminal.ts";
import { AGENT, EXAMPLES, type Files, filesOfExample, IGNORED, MANIFEST } from "./starter.ts";

export const command = defineCommand({
  usage: "new <folder>",
  summary: "Start a project, with an agent that runs with no model or key",
  options: (parser) =>
    parser
      .positional("folder", { type: "string", demandOption: true, describe: "Where to put it" })
      .option("from", { choices: EXAMPLES, requiresArg: true, describe: "Start from a copy of this example" }),
  async run({ folder, from }) {
    if (from === undefined) {
      await create(folder, new Map([["agent.shio", AGENT]]));
      const agent = printable(join(folder, "agent.shio"));
      say(`created ${agent}\n  next: shio run ${agent}`);
      return 0;
    }
    const files = await filesOfExample(from);
    if (!existsSync(join(folder, "package.json"))) files.set("package.json", MANIFEST);
    await create(folder, files);
    say(`copied the ${from} example to ${printable(folder)}\n  next: follow ${printable(join(folder, "README.md"))}`);
    return 0;
  },
});

/** It writes no file unless it can write them all without replacing one. */
async function create(folder: string, files: Files): Promise<void> {
  const paths = Array.from(files.keys(), (name) => join(folder, name));
  const taken = paths.find((path) => existsSync(path));
  if (taken) throw new UsageError(`${taken} already exists`, "Nothing was written. Choose another folder.");
  for (const path of new Set(paths.map((path) => dirname(path)))) await makeFolder(path);
  await ignoreSecrets(join(folder, ".gitignore"));
  for (const [name, content] of files) await writeFile(join(folder, name), content, { flag: "wx" });
}

async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EEXIST" && error.code !== "ENOTDIR") throw error;
    throw new UsageError(`cannot make the folder ${path}: a file is in the way`, "Choose another folder.");
  });
}

/** A file that is already there keeps its lines, and gains the patterns that it lacks. */
async function ignoreSecrets(path: string): Promise<void> {
  if (!existsSync(path)) return writeFile(path, IGNORED, { flag: "wx" });
  const present = new Set((await readFile(path, "utf8")).split(/\r?\n/));
  const missing = IGNORED.split("\n").filter((line) => /^[^#]/.test(line) && !present.has(line));
  if (missing.length === 0) return;
  await appendFile(path, `\n# Shio's keys and records\n${missing.join("\n")}\n`);
  say(`added ${missing.join(" ")} to ${printable(path)}`);
}
