import { foldName } from "@shio/ledger";
import { Dict, List, Tuple, type Value } from "@shio/values";

/** The keys under which a dict says what was decided. */
const OUTCOME_KEYS: readonly string[] = ["status", "action", "decision", "outcome"];

/** An outcome, or an item of one that is a list. */
interface Item {
  value: Value;
  /** The indexes that lead to it. */
  path: readonly number[];
}

export function itemsOf(value: Value, path: readonly number[] = []): Item[] {
  if (!(value instanceof List || value instanceof Tuple)) return [{ value, path }];
  return value.items.flatMap((item, index) => itemsOf(item, [...path, index]));
}

/**
 * What could be an outcome inside a dict: every dict at any depth, as in `{"status": "done", "payments": [...]}`, and the
 * strings of a dict that does not itself say what was decided, as in `{"first": "PAY"}`.
 */
export function wrappedIn(value: Value): Value[] {
  if (!(value instanceof Dict)) return [];
  const onlyWraps = fieldsNamed(value, OUTCOME_KEYS).length === 0;
  return [...value.entries()]
    .flatMap(([, field]) => itemsOf(field))
    .flatMap(({ value: inner }) => {
      if (inner instanceof Dict) return [inner, ...wrappedIn(inner)];
      return onlyWraps && typeof inner === "string" ? [inner] : [];
    });
}

/** `PAY` matches the string "PAY", and a dict that has it under one of the outcome keys. Null, for `*`, matches all. */
export function isMatch(name: string | null, value: Value): boolean {
  if (name === null) return true;
  return wordsOf(value).some((word) => typeof word === "string" && foldName(word) === foldName(name));
}

/** What says which outcome a value is. */
export function wordsOf(value: Value): Value[] {
  return value instanceof Dict ? fieldsNamed(value, OUTCOME_KEYS) : [value];
}

/** What a dict holds under any of these keys, however they are capitalised or spaced. */
export function fieldsNamed(value: Value, keys: readonly string[]): Value[] {
  if (!(value instanceof Dict)) return [];
  return [...value.entries()]
    .filter(([key]) => typeof key === "string" && keys.includes(foldName(key)))
    .map(([, field]) => field);
}
