import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say } from "../../terminal.ts";
import { STARTER } from "./starter.ts";

export const command = defineCommand({
  usage: "new <folder>",
  summary: "Start a project, with an agent that runs with no model or key",
  options: (parser) => parser.positional("folder", { type: "string", demandOption: true, describe: "Where to put it" }),
  async run({ folder }) {
    const files = Object.entries(STARTER).map(([name, text]) => ({ path: join(folder, name), text }));
    const taken = files.find(({ path }) => existsSync(path));
    if (taken) throw new UsageError(`${taken.path} already exists`, "Nothing was written. Choose another folder.");
    await mkdir(folder, { recursive: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EEXIST" && error.code !== "ENOTDIR") throw error;
      throw new UsageError(`cannot make the folder ${folder}: a file is in the way`, "Choose another folder.");
    });
    for (const { path, text } of files) await writeFile(path, text, { flag: "wx" });
    const agent = printable(join(folder, "agent.shio"));
    say(`created ${agent}\n  next: shio run ${agent}`);
    return 0;
  },
});
