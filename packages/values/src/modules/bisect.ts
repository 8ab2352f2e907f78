import { toSize } from "../calls/arguments.ts";
import { callMethod } from "../calls/call.ts";
import { defineFunctions } from "../calls/function.ts";
import { withCallbacks } from "../calls/restart.ts";
import type { FunctionDefinitions } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { getItem, length } from "../operators/access.ts";
import { lessThan } from "../operators/comparison.ts";

function searcher(side: "left" | "right", inserts: boolean): FunctionDefinitions[string] {
  return (items, item, from = 0, to = null, key = null) =>
    withCallbacks((callBack) => {
      const keyOf = (value: Value): Value => (key === null ? value : callBack(key, value));
      const wanted = inserts ? keyOf(item) : item;
      let [low, high] = [toSize(from), to === null ? length(items) : toSize(to)];
      if (low < 0) fail("ValueError", "lo must be non-negative");
      while (low < high) {
        const middle = Math.floor((low + high) / 2);
        const found = keyOf(getItem(items, middle));
        if (side === "left" ? lessThan(found, wanted) : !lessThan(wanted, found)) low = middle + 1;
        else high = middle;
      }
      return inserts ? callMethod(items, "insert", [low, item]) : low;
    });
}

export const members = defineFunctions({
  "bisect(a, x, lo?, hi?, *, key?)": searcher("right", false),
  "bisect_right(a, x, lo?, hi?, *, key?)": searcher("right", false),
  "bisect_left(a, x, lo?, hi?, *, key?)": searcher("left", false),
  "insort(a, x, lo?, hi?, *, key?)": searcher("right", true),
  "insort_right(a, x, lo?, hi?, *, key?)": searcher("right", true),
  "insort_left(a, x, lo?, hi?, *, key?)": searcher("left", true),
});
