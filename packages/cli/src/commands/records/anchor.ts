import { existsSync, writeFileSync } from "node:fs";
import { anchorLedger } from "@shio/ledger";
import { DEFAULT_FOLDER } from "@shio/ledger/node";
import { defineCommand } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { counted, JSON_OPTION, readNamedFile, text, withLedger } from "./ledger.ts";

export const command = defineCommand({
  usage: "anchor [folder]",
  summary: "Sign a checkpoint, to keep where the ledger's writers cannot reach",
  options: (parser) =>
    parser.positional("folder", { type: "string", default: DEFAULT_FOLDER }).options({
      output: {
        ...text("The file to write (default: print it). It replaces only an earlier checkpoint"),
        alias: ["o", "out"],
      },
      checkpoint: text("An earlier checkpoint; nothing is signed unless the ledger has only grown since"),
      json: JSON_OPTION,
    }),
  async run({ folder, output, checkpoint, json }) {
    const replaced = output !== undefined && existsSync(output) ? output : undefined;
    const since = [checkpoint, replaced].flatMap((path) => (path === undefined ? [] : [readNamedFile(path)]));
    const anchor = await withLedger(folder, (ledger) => anchorLedger(ledger, { since }));
    if (output !== undefined) writeFileSync(output, anchor.checkpoint, { flush: true });
    if (json) sayJson(anchor);
    else if (output === undefined) say(anchor.checkpoint.trimEnd());
    else {
      say(`anchored ${counted(anchor.size, "entry", "entries")} in ${printable(output)}`);
      say(`  verifier key ${anchor.verifierKey}`);
    }
    return 0;
  },
});
