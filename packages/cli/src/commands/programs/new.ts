import { existsSync } from "node:fs";
import { appendFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say } from "../../terminal.ts";
import { AGENT, IGNORED } from "./starter.ts";

export const command = defineCommand({
  usage: "new <folder>",
  summary: "Start a project, with an agent that runs with no model or key",
  options: (parser) => parser.positional("folder", { type: "string", demandOption: true, describe: "Where to put it" }),
  async run({ folder }) {
    const path = join(folder, "agent.shio");
    if (existsSync(path)) throw new UsageError(`${path} already exists`, "Nothing was written. Choose another folder.");
    await mkdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EEXIST" && error.code !== "ENOTDIR") throw error;
      throw new UsageError(`cannot make the folder ${folder}: a file is in the way`, "Choose another folder.");
    });
    await ignoreSecrets(join(folder, ".gitignore"));
    await writeFile(path, AGENT, { flag: "wx" });
    const agent = printable(path);
    say(`created ${agent}\n  next: shio run ${agent}`);
    return 0;
  },
});

/** A file that is already there keeps its lines, and gains the patterns that it lacks. */
async function ignoreSecrets(path: string): Promise<void> {
  if (!existsSync(path)) return writeFile(path, IGNORED, { flag: "wx" });
  const present = new Set((await readFile(path, "utf8")).split(/\r?\n/));
  const missing = IGNORED.split("\n").filter((line) => /^[^#]/.test(line) && !present.has(line));
  if (missing.length === 0) return;
  await appendFile(path, `\n# Shio's keys and records\n${missing.join("\n")}\n`);
  say(`added ${missing.join(" ")} to ${printable(path)}`);
}
