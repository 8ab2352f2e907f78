import yargs, { type Argv } from "yargs";
import manifest from "../package.json" with { type: "json" };
import { type Command, type Commands, type ExitCode, UsageError } from "./command.ts";
import { oversightCommands } from "./commands/oversight/index.ts";
import { policyCommands } from "./commands/policies/index.ts";
import { programCommands } from "./commands/programs/index.ts";
import { recordCommands } from "./commands/records/index.ts";
import { replayCommands } from "./commands/replays/index.ts";
import { reportCommands } from "./commands/reports/index.ts";
import { paint, printableLines, warn } from "./terminal.ts";

const COMMANDS: Commands = {
  ...programCommands,
  ...recordCommands,
  ...oversightCommands,
  ...replayCommands,
  ...reportCommands,
  ...policyCommands,
  mcp: () => import("./commands/tools/mcp.ts"),
};

/** Runs the `shio` command on its arguments, and gives the exit code. */
export async function main(args: string[]): Promise<number> {
  let exitCode: ExitCode = 0;
  for (const stream of [process.stdout, process.stderr])
    stream.off("error", ignoreClosedPipe).on("error", ignoreClosedPipe);
  const stopWatching = watchForStall();
  try {
    const parser = newParser(args);
    for (const command of await commandsFor(args[0])) {
      parser.command(command.usage, command.summary, command.options, async (parsed) => {
        exitCode = await command.run(parsed);
      });
    }
    await parser.parseAsync();
    return exitCode;
  } catch (error) {
    report(await withoutPasswords(error instanceof Error ? error.message : String(error), args), hintOf(error));
    return 2;
  } finally {
    stopWatching();
  }
}

/** A reader that has seen enough, such as `head`, must not end a run between two payments. */
function ignoreClosedPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

/** A run reports its own stall. But a host module may stall as it loads, and Node would then end without a word. */
function watchForStall(): () => void {
  const onIdle = (): unknown => process.once("exit", reportStall);
  process.once("beforeExit", onIdle);
  return () => process.off("beforeExit", onIdle).off("exit", reportStall);
}

function reportStall(): void {
  report("host code waits for a promise that never settles", "Look for a top-level await in what the program imports.");
  process.exitCode = 2;
}

function newParser(args: string[]): Argv {
  return yargs(args)
    .scriptName("shio")
    .version(manifest.version)
    .locale("en")
    .parserConfiguration({ "parse-numbers": false, "parse-positional-numbers": false, "populate--": true })
    .alias("h", "help")
    .demandCommand(1, "name a command")
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .fail((message, error) => {
      throw error ?? new UsageError(message, "Add --help to see what is accepted.");
    });
}

/** Loads only the command that was named; help and typing mistakes need them all. */
async function commandsFor(name: string | undefined): Promise<Command[]> {
  const named = Object.entries(COMMANDS).filter(([candidate]) => candidate === name);
  const wanted = named.length > 0 ? named : Object.entries(COMMANDS);
  return Promise.all(wanted.map(async ([, load]) => (await load()).command));
}

/** A URL that was given in the wrong place is repeated as a file's name, and may hold a password. */
async function withoutPasswords(message: string, args: readonly string[]): Promise<string> {
  const { isUrl, showPlace } = await import("@shio/ledger");
  const urls = args.map((arg) => arg.replace(/^--[\w-]+=/, "")).filter(isUrl);
  return urls.reduce((text, url) => text.replaceAll(url, () => showPlace(url)), message);
}

function hintOf(error: unknown): string {
  return error instanceof Error && "hint" in error && error.hint ? String(error.hint) : "";
}

function report(message: string, hint: string): void {
  warn(`${paint("red", "error", process.stderr)}: ${printableLines(message)}`);
  if (hint) warn(`  ${printableLines(hint)}`);
}
