import type { ProgramStamp, Settler } from "@shio/ledger";
import {
  Exception,
  exceptions,
  loadStandardModule,
  ShioModule,
  type Steps,
  str,
  toPlainJson,
  type Value,
} from "@shio/values";
import manifest from "../package.json" with { type: "json" };
import { Agent } from "./agents/agent.ts";
import { kernel } from "./execution/kernel.ts";
import { nextEpoch, type Session, Strand } from "./execution/strand.ts";
import { type HostAgent, toHostAgent } from "./host/agent-function.ts";
import { toHostError } from "./host/error.ts";
import { Handle } from "./host/handle.ts";
import type { Link, LoadedModule, ProgramImage } from "./image.ts";
import { globals, shioModule } from "./library/globals.ts";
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
    const { main } = await loadModules(image, session, settings, "__main__");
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

function newSession(image: ProgramImage, platform: Platform): Session {
  const sources = image.modules.map(({ file, text }) => ({ file, text, sha256: platform.crypto.sha256(text) }));
  const entry = sources.at(-1);
  const stamp: ProgramStamp = {
    file: entry?.file ?? "",
    ...(platform.folder === undefined ? undefined : { folder: platform.folder }),
    sha256: entry?.sha256 ?? "",
    shio: manifest.version,
    regulated: image.regulated,
    imports: [
      ...sources.slice(0, -1).map(({ file, sha256 }) => ({ file, kind: "shio" as const, sha256 })),
      ...image.hostFiles.map(({ file, sha256 }) => ({ file, kind: "host" as const, sha256 })),
    ],
  };
  return {
    platform,
    stamp,
    sources,
    journal: [],
    classified: [],
    settleBlocks: [],
    warned: new Set(),
    frozenBelow: null,
  };
}

/** Runs each file's top level in turn. The floor rises before each, which freezes those before it. */
async function loadModules(
  image: ProgramImage,
  session: Session,
  settings: Settings,
  entryName?: string,
): Promise<LoadedModule> {
  const modules = await importOutside(image);
  const linkFor = (moduleName: string): Link => ({
    global: (name) => (name === "__name__" ? moduleName : (globals.get(name) ?? null)),
    settle: (block) => session.settleBlocks.push(block),
    module: (kind, name) => modules.get(`${kind} ${name}`) ?? null,
  });
  let loaded: LoadedModule = { names: [], main: null };
  for (const { file, body } of image.modules) {
    const link = linkFor((file === image.modules.at(-1)?.file && entryName) || stemOf(file));
    loaded = await new Strand(session, settings, nextEpoch(), true).drive(body(kernel, link));
    const members = loaded.names.flatMap(([name, value]): [string, Value][] =>
      value === undefined ? [] : [[name, value]],
    );
    modules.set(`shio ${file}`, new ShioModule(stemOf(file), new Map(members)));
  }
  session.frozenBelow = nextEpoch();
  return loaded;
}

async function importOutside(image: ProgramImage): Promise<Map<string, Value>> {
  const modules = new Map<string, Value>();
  for (const name of image.standardModules) {
    modules.set(`standard ${name}`, name === "shio" ? shioModule : await loadStandardModule(name));
  }
  for (const [specifier, load] of image.hostModules)
    modules.set(`host ${specifier}`, new Handle(await load(), stemOf(specifier)));
  return modules;
}

function stemOf(path: string): string {
  return path.replace(/^\.\//, "").replace(/\.(shio|m?[jt]s)$/, "");
}
