import type { Value } from "../core/value.ts";
import { exceptions } from "../errors/exception.ts";
import { builtinFunctions } from "./functions.ts";
import { ELLIPSIS, NOT_IMPLEMENTED } from "./singletons.ts";
import { builtinTypes } from "./types.ts";

/** Every name that a program has without importing it. */
export const builtins: ReadonlyMap<string, Value> = new Map([
  ...builtinFunctions,
  ...builtinTypes,
  ...Object.entries(exceptions),
  ["Ellipsis", ELLIPSIS],
  ["NotImplemented", NOT_IMPLEMENTED],
  ["IOError", exceptions.OSError],
]);
