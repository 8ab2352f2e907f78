// What the analysis knows of built-ins and standard modules, which it cannot look into. It goes by their names.

import { MUTATORS } from "../rules/purity.ts";

export const WAITING_NAMES: ReadonlySet<string> = new Set(["parallel", "from_pdf"]);

/** Their results hold nothing of their arguments. */
export const SCALAR_BUILTINS: ReadonlySet<string> = new Set(
  "len str int float bool repr range any all print replay".split(" "),
);

/** Whether a method puts its arguments into its object. */
export function storesInObject(method: string): boolean {
  return MUTATORS.has(method) || method === "appendleft" || method === "extendleft";
}

/** As those of `heapq` and `bisect` do. */
export function storesInFirstArgument(name: string): boolean {
  return /^(heappush|heapreplace|insort)/.test(name);
}
