import { ShioModule } from "../calls/module.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";

type Loader = () => Promise<{ members: Iterable<readonly [string, Value]> }>;

const loaders = new Map<string, Loader>([
  ["bisect", () => import("./bisect.ts")],
  ["collections", () => import("./collections/collections.ts")],
  ["copy", () => import("./copy.ts")],
  ["csv", () => import("./csv/csv.ts")],
  ["datetime", () => import("./datetime/datetime.ts")],
  ["decimal", () => import("./decimal.ts")],
  ["difflib", () => import("./difflib/difflib.ts")],
  ["functools", () => import("./functools.ts")],
  ["grounding", () => import("./grounding/grounding.ts")],
  ["heapq", () => import("./heapq.ts")],
  ["io", () => import("./io.ts")],
  ["itertools", () => import("./itertools.ts")],
  ["json", () => import("./json.ts")],
  ["math", () => import("./math.ts")],
  ["operator", () => import("./operator.ts")],
  ["re", () => import("./re/re.ts")],
  ["statistics", () => import("./statistics.ts")],
  ["string", () => import("./string.ts")],
  ["textwrap", () => import("./textwrap.ts")],
  ["unicodedata", () => import("./unicodedata.ts")],
  ["zoneinfo", () => import("./datetime/zoneinfo.ts")],
]);

export const standardModuleNames: readonly string[] = [...loaders.keys()];

/** Each module is imported on first use, so a program pays only for those that it names. */
export async function loadStandardModule(name: string): Promise<ShioModule> {
  const load = loaders.get(name) ?? fail("ModuleNotFoundError", `No module named '${name}'`);
  return new ShioModule(name, new Map((await load()).members));
}
