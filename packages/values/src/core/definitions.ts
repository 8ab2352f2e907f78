import type { Method } from "../calls/function.ts";
import type { Task } from "./suspension.ts";
import type { Value } from "./value.ts";

/** Takes one argument for each parameter of its signature. */
export type Implementation = (...args: never[]) => Value | Task;

/** Built-in functions, keyed by name and signature: `"round(number, ndigits?)"`. An omitted argument is undefined. */
export type FunctionDefinitions = Record<string, (...args: Value[]) => Value | Task>;

export type MethodDefinitions<Self> = Record<string, (self: Self, ...args: Value[]) => Value | Task>;

/** A type's methods. They are indexed on first use, so that defining them costs nothing at start-up. */
export interface MethodTable {
  readonly definitions: Record<string, Implementation>;
  readonly inherited: MethodTable | undefined;
  /** Set for a class that CPython writes in Python, whose methods tell of wrong arguments as a `def` does. */
  readonly className?: string;
  index: Map<string, Method> | undefined;
}

export function defineMethods<Self>(definitions: MethodDefinitions<Self>, inherited?: MethodTable): MethodTable {
  return { definitions, inherited, index: undefined };
}

/** Admits to a table of definitions one that takes `*rest` (an array) or `**keywords` (a map). */
export function variadic(implementation: Implementation): (...args: unknown[]) => Value | Task {
  // The signature beside it, not the type checker, vouches for the arguments.
  return implementation as (...args: unknown[]) => Value | Task;
}

/** `"round(number)"` gives `["round", "number"]`. */
export function splitHeading(heading: string): [name: string, signature: string] {
  const open = heading.indexOf("(");
  return [heading.slice(0, open), heading.slice(open + 1, -1)];
}
