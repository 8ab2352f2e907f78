import type { Keywords, Value } from "../core/value.ts";

/** How a call is written. Its arguments come in one row: `count` positional ones, then one for each keyword. */
export interface CallShape {
  readonly count: number;
  readonly keywords: readonly string[];
  /** Whether an argument may be an iterator that waits. */
  readonly waits: boolean;
}

/** How a built-in calls a key or another function of one item. */
export const ONE_ITEM: CallShape = { count: 1, keywords: [], waits: true };

export function splitArguments({ count, keywords }: CallShape, row: unknown[]): [Value[], Keywords | undefined] {
  const args = row as Value[];
  if (keywords.length === 0) return [args, undefined];
  const named = new Map<string, Value>();
  for (let at = 0; at < keywords.length; at++) named.set(keywords[at] as string, args[count + at] as Value);
  return [args.slice(0, count), named];
}
