import {
  builtins,
  exceptions,
  Fn,
  fail,
  loadStandardModule,
  ShioModule,
  standardModuleNames,
  Task,
  toText,
  truthy,
  type Value,
} from "@shio/values";
import { currentStrand, type Strand } from "../execution/strand.ts";
import { HostFunction } from "../host/handle.ts";
import { TypeValue } from "../types/type.ts";
import { fileNames } from "./files.ts";
import { modelNames } from "./models.ts";
import { parallel } from "./parallel.ts";
import { inForce } from "./tables.ts";

/** The names that Shio adds to Python's built-ins. */
const OWN: Record<string, Value> = {
  ...fileNames,
  ...modelNames,
  in_force: inForce,
  lookup: new Fn("lookup", "fn, type?, /", toLookup),
  parallel: new Fn(
    "parallel",
    "fn, items, limit?",
    (fn: Value, items: Value, limit?: Value) => new Task(parallel(fn, items, limit)),
    true,
  ),
  env: new Fn("env", "name, default?", (name: Value, fallback: Value = null) => {
    return inMain("env").session.platform.network.env(toText(name, "a variable's name")) ?? fallback;
  }),
  exit: new Fn("exit", "status?", (status: Value = 0) => {
    if (currentStrand().run) fail("BoundaryError", "only main may call exit()");
    throw exceptions.SystemExit.create(status);
  }),
};

export const globals: ReadonlyMap<string, Value> = new Map([...builtins, ...Object.entries(OWN)]);

/** For the checker: every name that needs no import, and every module that needs no file. */
export const GLOBAL_NAMES: ReadonlySet<string> = new Set([...globals.keys(), "argv", "__name__"]);
export const MODULE_NAMES: readonly string[] = [...standardModuleNames, "shio"];

const shioModule = new ShioModule(
  "shio",
  new Map([
    ...Object.entries(OWN),
    ...(["Undecided", "HostError", "RegulatedError", "BoundaryError"] as const).map((name): [string, Value] => [
      name,
      exceptions[name],
    ]),
    ["configure", new Fn("configure", "*, vault?, jurisdiction?", configure)],
  ]),
);

/** Only a module's top level may vouch for a function, where a reviewer will see it. */
function toLookup(fn: Value, type?: Value): Value {
  const { isLoading, run } = currentStrand();
  if (!isLoading || run) fail("BoundaryError", "lookup(fn) belongs at the top level of a file");
  if (!(fn instanceof HostFunction))
    fail("TypeError", "lookup() takes a host function; a check can call a 'def' as it is");
  if (type !== undefined && !(type instanceof TypeValue))
    fail("TypeError", "write the answer's type in place: lookup(fn, T)");
  return new HostFunction(fn.target, fn.name, fn.self, true, type?.type ?? fn.answer);
}

function configure(vault?: Value, jurisdiction?: Value): Value {
  const strand = inMain("shio.configure");
  strand.settings = { ...strand.settings };
  if (vault !== undefined) strand.settings.vault = truthy(vault);
  if (jurisdiction !== undefined)
    strand.settings.jurisdiction = jurisdiction === null ? null : toText(jurisdiction, "jurisdiction");
  return null;
}

function inMain(name: string): Strand {
  const strand = currentStrand();
  return strand.run || strand.isLoading ? fail("BoundaryError", `only main may call ${name}()`) : strand;
}

export async function loadModule(name: string): Promise<ShioModule> {
  return name === "shio" ? shioModule : loadStandardModule(name);
}
