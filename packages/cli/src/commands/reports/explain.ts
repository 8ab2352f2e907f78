import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { decisionMap, toHtml, toMarkdown } from "@shio/evidence";
import { nodeCryptography } from "@shio/ledger/node";
import { CompileError, checkSources } from "@shio/loader";
import { sourcesAt } from "@shio/loader/node";
import { defineCommand, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { printable, printableLines, say, sayJson } from "../../terminal.ts";
import { JSON_OPTION, text } from "../records/ledger.ts";

export const command = defineCommand({
  usage: "explain <file>",
  summary: "Write a program's decision map, without running it",
  options: (parser) =>
    parser.positional("file", { type: "string", demandOption: true, describe: "The .shio program" }).options({
      output: { ...text("The file to write; one that ends in .html is a page"), alias: ["o", "out"] },
      html: { type: "boolean", describe: "One page that needs nothing else, instead of Markdown" },
      json: { ...JSON_OPTION, conflicts: ["html", "output"] },
    }),
  run: ({ file, output, html, json }) =>
    showingFaults(file, async () => {
      if (output?.endsWith(".shio"))
        throw new UsageError(`${output} would be overwritten with a map`, "Name a .md or .html file.");
      const program = checkSources(sourcesAt(file));
      if (program.diagnostics.length > 0) throw new CompileError(program.diagnostics);
      const map = decisionMap(program, nodeCryptography);
      const written = html || /\.html?$/i.test(output ?? "") ? toHtml(map) : toMarkdown(map);
      if (json) sayJson(map);
      else if (output === undefined) process.stdout.write(printableLines(written));
      else {
        await mkdir(dirname(output), { recursive: true });
        await writeFile(output, written);
        say(`wrote ${printable(output)}`);
      }
      return 0;
    }),
});
