import { relayMcp } from "@shio/guard";
import { defineCommand, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { printable, warn } from "../../terminal.ts";
import { AS_OPTION, text } from "../records/ledger.ts";

const BLIND_SPOT =
  "MCP does not carry the user's request, so the gate cannot know which calls the user asked for, and never sees the reply. " +
  "It allows every declared tool, with addresses and names that come from --request or a trusted tool.";

export const command = defineCommand({
  usage: "mcp <file>",
  summary: "Put an MCP server's tools behind the gate: shio mcp FILE -- SERVER [ARGS]",
  options: (parser) =>
    parser
      .positional("file", { type: "string", demandOption: true, describe: "The .shio file that declares the tools" })
      .options({
        request: text("Standing instructions, whose addresses and names count as the user's"),
        traces: text("The records folder (default ./shio-traces)"),
        as: AS_OPTION,
      })
      .epilogue(BLIND_SPOT),
  run: (args) =>
    showingFaults(args.file, async () => {
      const [server, ...rest] = [args["--"] ?? []].flat().map(String);
      if (!server)
        throw new UsageError("name the server's command after --", `shio mcp ${args.file} -- node server.js`);
      const log = (line: string): void => warn(`shio mcp: ${printable(line)}`);
      const stopper = new AbortController();
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => stopper.abort());
      log(BLIND_SPOT);
      const status = await relayMcp({
        program: args.file,
        server: [server, ...rest],
        request: args.request,
        store: args.traces,
        actor: args.as,
        input: process.stdin,
        output: process.stdout,
        log,
        stop: stopper.signal,
      });
      return status === 0 ? 0 : 2;
    }),
});
