import { serve } from "@shio/language-server";
import { defineCommand } from "../../command.ts";

export const command = defineCommand({
  usage: "lsp",
  summary: "Serve an editor with errors, hover, completion and navigation",
  options: (parser) =>
    parser.options({
      stdio: { type: "boolean", describe: "Speak on standard input and output, which is the only way" },
      clientProcessId: { type: "string", hidden: true },
    }),
  run() {
    serve(process.stdin, process.stdout);
    // The server ends the process, with the status that the protocol asks for.
    return new Promise(() => undefined);
  },
});
