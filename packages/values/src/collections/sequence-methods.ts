import { toSize } from "../calls/arguments.ts";
import { defineMethods } from "../core/definitions.ts";
import { willChange } from "../core/purity.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { asInt } from "../numbers/int.ts";
import { isSameOrEqual } from "../operators/comparison.ts";
import { repr } from "../text/repr.ts";
import { List, type Sequence } from "./sequences.ts";
import { Slice, toPosition } from "./slice.ts";
import { sortThen } from "./sorting.ts";

export const tupleMethods = defineMethods<Sequence>({
  "count(value, /)": (self, wanted) => self.items.filter((item) => isSameOrEqual(item, wanted)).length,
  "index(value, start?, stop?, /)": (self, wanted, start = 0, stop = self.items.length) => {
    if (asInt(start) === undefined || asInt(stop) === undefined)
      fail("TypeError", "slice indices must be integers or have an __index__ method");
    const within = new Slice(start, stop, null).resolve(self.items.length);
    const at = self.indexOf(wanted, within.start);
    if (at >= 0 && at < within.stop) return at;
    fail("ValueError", self instanceof List ? `${repr(wanted)} is not in list` : "tuple.index(x): x not in tuple");
  },
});

export const listMethods = defineMethods<List>(
  {
    "append(object, /)": (self, item) => self.append(item),
    "extend([iterable], /)": (self, source) => {
      self.extend(source);
      return null;
    },
    "insert(index, object, /)": (self, index, item) => {
      self.replace(Math.max(-self.items.length, Math.min(toSize(index), self.items.length)), 0, [item]);
      return null;
    },
    "pop(index?, /)": (self, index = -1) => {
      const { items } = self;
      const at = toPosition(toSize(index), items.length) ?? -1;
      if (at < 0) fail("IndexError", items.length === 0 ? "pop from empty list" : "pop index out of range");
      willChange(self);
      return (at === items.length - 1 ? items.pop() : at === 0 ? items.shift() : items.splice(at, 1)[0]) as Value;
    },
    "remove(value, /)": (self, item) => {
      const at = self.indexOf(item, 0);
      if (at < 0) fail("ValueError", "list.remove(x): x not in list");
      self.replace(at, 1, []);
      return null;
    },
    "clear()": (self) => {
      self.replace(0, self.items.length, []);
      return null;
    },
    "copy()": (self) => new List(self.items.slice()),
    "reverse()": (self) => {
      willChange(self);
      self.items.reverse();
      return null;
    },
    "sort(*, key?, reverse?)": (self, key = null, reverse = false) => {
      willChange(self);
      return sortThen(self.items.slice(), key, reverse, (sorted) => {
        if (sorted.length !== self.items.length) fail("ValueError", "list modified during sort");
        self.replace(0, sorted.length, sorted);
        return null;
      });
    },
  },
  tupleMethods,
);
