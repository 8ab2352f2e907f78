import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { build } from "@shio/loader/node";
import { defineCommand, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { printable, say } from "../../terminal.ts";

/** How a built module begins. Any other file is someone's work, such as the host code that the program imports. */
const BUILT = /^import \{ link \} from "shio";\s+const program = await link\(/;

export const command = defineCommand({
  usage: "build <file>",
  summary: "Write a program as a JavaScript module, with its types and source map",
  options: (parser) =>
    parser.positional("file", { type: "string", demandOption: true, describe: "The .shio program" }).option("output", {
      alias: ["o", "out"],
      type: "string",
      requiresArg: true,
      describe: "The module to write (default FILE.js)",
    }),
  run: ({ file, output = `${file}.js` }) =>
    showingFaults(file, async () => {
      if (!/\.m?js$/.test(output)) throw new UsageError(`${output} is not a JavaScript file`, "Name it .js or .mjs.");
      if (existsSync(output) && !BUILT.test(await readFile(output, "utf8"))) {
        throw new UsageError(
          `${output} is not a file that shio build wrote`,
          "Nothing was written. Choose another name.",
        );
      }
      const { code, map, declarations } = await build(file, output);
      const files = {
        [output]: `${code}//# sourceMappingURL=${encodeURIComponent(basename(output))}.map\n`,
        [`${output}.map`]: map,
        [output.replace(/\.(m?)js$/, ".d.$1ts")]: declarations,
      };
      await mkdir(dirname(output), { recursive: true });
      for (const [path, text] of Object.entries(files)) await writeFile(path, text);
      say(`wrote ${printable(Object.keys(files).join(", "))}`);
      return 0;
    }),
});
