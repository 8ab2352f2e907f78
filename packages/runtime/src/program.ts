import type { Settler } from "@shio/ledger";
import { Exception, exceptions, type Steps, str, toPlainJson, type Value } from "@shio/values";
import { Agent } from "./agents/agent.ts";
import { loadModules, newSession } from "./execution/loading.ts";
import { type Session, Strand } from "./execution/strand.ts";
import { type HostAgent, toHostAgent } from "./host/agent-function.ts";
import { toHostError } from "./host/error.ts";
import type { LoadedModule, ProgramImage } from "./image.ts";
import { BlockRunner } from "./oversight/settlement.ts";
import type { Platform, Settings } from "./platform.ts";

/** How `main` ended: with what it returned, as JSON unless that was None, or by calling `exit`. */
export type Ending =
  { kind: "returned"; json: string | null } | { kind: "exited"; status: number; message: string | null };

/** Loads a program and gives its top-level agents. `toSettings` turns one call's options into its settings. */
export async function startProgram<Options>(
  image: ProgramImage,
  platform: Platform,
  toSettings: (options: Options | undefined) => Settings,
): Promise<Record<string, HostAgent<Record<string, unknown>, Options>>> {
  const { session, entry } = await start(image, platform, toSettings(undefined));
  const begin = (options: Options | undefined): Strand =>
    new Strand(session, toSettings(options), session.frozenBelow ?? 0);
  return Object.fromEntries(
    entry.names.flatMap(([name, value]) => (value instanceof Agent ? [[name, toHostAgent(value, begin)]] : [])),
  );
}

/** Loads a program so that its `settle` blocks can be run. */
export async function startSettler(image: ProgramImage, platform: Platform, settings: Settings): Promise<Settler> {
  const { session } = await start(image, platform, settings);
  return new BlockRunner(session, settings);
}

/** Loads a program and runs its `main`. A file without one has then run its top level. */
export async function runProgram(image: ProgramImage, platform: Platform, settings: Settings): Promise<Ending> {
  const session = newSession(image, platform);
  try {
    const { main } = await loadModules(image, session, settings, { entryName: "__main__" });
    const json = main && (await new Strand(session, settings, session.frozenBelow ?? 0).drive(toJson(main())));
    return { kind: "returned", json };
  } catch (thrown) {
    if (!(thrown instanceof Exception && thrown.type === exceptions.SystemExit)) throw toHostError(thrown);
    return toExit(thrown.args[0] ?? null);
  }
}

async function start(
  image: ProgramImage,
  platform: Platform,
  settings: Settings,
): Promise<{ session: Session; entry: LoadedModule }> {
  const session = newSession(image, platform);
  try {
    return { session, entry: await loadModules(image, session, settings) };
  } catch (thrown) {
    throw toHostError(thrown);
  }
}

function* toJson(main: Steps): Steps<string | null> {
  const result = yield* main;
  return result === null ? null : toPlainJson(result, 2);
}

/** As in Python, anything but a number or None is a message, and means failure. */
function toExit(status: Value): Ending {
  const isNumber = typeof status === "number" || typeof status === "boolean" || status === null;
  return { kind: "exited", status: isNumber ? Number(status) : 1, message: isNumber ? null : str(status) };
}
