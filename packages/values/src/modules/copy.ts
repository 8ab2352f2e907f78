import { defineFunctions } from "../calls/function.ts";
import { Dict } from "../collections/dict.ts";
import { List } from "../collections/sequences.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";

/** A value that is held twice is copied once. Lists and dicts are noted while still empty, so they may hold themselves. */
function deepCopy(value: Value, copies: Map<Value, Value>): Value {
  if (!(value instanceof ShioObject) || !value.copyWith) return value;
  const known = copies.get(value);
  if (known !== undefined) return known;
  const copyItem = (item: Value): Value => deepCopy(item, copies);
  const copy = value instanceof List ? new List([]) : value instanceof Dict ? value.blank() : value.copyWith(copyItem);
  copies.set(value, copy);
  if (value instanceof List && copy instanceof List) for (const item of value.items) copy.append(copyItem(item));
  if (value instanceof Dict && copy instanceof Dict)
    for (const [key, item] of value.entries()) copy.set(key, copyItem(item));
  return copy;
}

export const members = defineFunctions({
  "copy(x)": (value) => (value instanceof ShioObject && value.copyWith ? value.copyWith((item) => item) : value),
  "deepcopy(x)": (value) => deepCopy(value, new Map()),
});
