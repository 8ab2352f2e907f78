import { foldName } from "@shio/ledger";
import { Dict, List, Tuple, type Value } from "@shio/values";

/** The keys under which a dict says what was decided. */
export const OUTCOME_KEYS: readonly string[] = ["status", "action", "decision", "outcome"];

/** An outcome, or an item of one that is a list. */
export interface Item {
  value: Value;
  /** The indexes that lead to it. */
  path: readonly number[];
}

export function itemsOf(value: Value, path: readonly number[] = []): Item[] {
  if (!(value instanceof List || value instanceof Tuple)) return [{ value, path }];
  return value.items.flatMap((item, index) => itemsOf(item, [...path, index]));
}

/** `PAY` matches the string "PAY", and a dict that has it under one of the outcome keys. Null, for `*`, matches all. */
export function isMatch(name: string | null, value: Value): boolean {
  if (name === null) return true;
  const isNamed = ([key]: readonly [Value, Value]): boolean =>
    typeof key === "string" && OUTCOME_KEYS.includes(foldName(key));
  const words = value instanceof Dict ? [...value.entries()].filter(isNamed).map(([, word]) => word) : [value];
  return words.some((word) => typeof word === "string" && foldName(word) === foldName(name));
}
