import { ShioModule } from "../calls/module.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";

type Loader = () => Promise<{ members: Iterable<readonly [string, Value]> }>;

const loaders = new Map<string, Loader>([]);

export const standardModuleNames: readonly string[] = [...loaders.keys()];

/** Each module is imported on first use, so a program pays only for those that it names. */
export async function loadStandardModule(name: string): Promise<ShioModule> {
  const load = loaders.get(name) ?? fail("ModuleNotFoundError", `No module named '${name}'`);
  return new ShioModule(name, new Map((await load()).members));
}
