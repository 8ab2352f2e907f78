import type { Comprehension, DictComprehension } from "@shio/parser";
import { type Context, lines } from "./context.ts";
import { test, value } from "./expressions.ts";
import { declare, iterationOf } from "./iteration.ts";
import { arithmetic } from "./operators.ts";

type Node = Comprehension | DictComprehension;

/** What becomes of the items. A generator expression that goes straight into a built-in is never made. */
export type Consumer = "list" | "sum" | "any" | "all";

/** The code before the loops, in the innermost one, and after them. */
type Parts = [before: string, each: string, after: string];

/** A function that is called on the spot with its first iterable, which Python evaluates outside it. */
export function comprehension(cx: Context, node: Node, consumer?: Consumer): string {
  const scope = cx.scopeOf(node);
  const waits = cx.waiting.within(scope);
  const isLazy = node.kind === "Generator" && !consumer;
  const [first] = node.clauses.slice(0, 1).map(({ target, iterable }) => iterationOf(cx, target, iterable));
  const body = cx.declaring(scope, [], () => {
    const [before, each, after] = partsOf(cx, node, consumer ?? node.kind);
    const loops = node.clauses.reduceRight((inner, { target, iterable, conditions }, index) => {
      const turn = lines(...conditions.map((condition) => `if (!${test(cx, condition)}) continue;`), inner);
      const iteration = index === 0 && first ? first : iterationOf(cx, target, iterable);
      return lines(index > 0 && declare(iteration), iteration.loop(turn));
    }, each);
    return lines(before, consumer ? asGenerator(cx, loops) : loops, after);
  });
  const given = first?.given ?? {};
  const head = `function${waits || isLazy ? "*" : ""} (${Object.keys(given).join(", ")})`;
  const code = `(${head} {\n${body}\n})(${Object.values(given).join(", ")})`;
  if (isLazy) return cx.call("generator", code, String(waits));
  return waits ? `(yield* ${code})` : code;
}

function partsOf(cx: Context, node: Node, kind: Consumer | Node["kind"]): Parts {
  const item = (): string => value(cx, node.item);
  const into = (empty: string, each: string, result = "$result"): Parts => [
    `let $result = ${empty};`,
    `${each};`,
    `return ${result};`,
  ];
  if (node.kind === "DictComprehension")
    return into(`new ${cx.helper("Dict")}()`, `$result.set(${value(cx, node.key)}, ${item()})`);
  switch (kind) {
    case "Generator":
      return ["", `yield ${item()};`, ""];
    case "any":
      return ["", `if (${test(cx, node.item)}) return true;`, "return false;"];
    case "all":
      return ["", `if (!${test(cx, node.item)}) return false;`, "return true;"];
    case "sum":
      return into("0", `$result = ${arithmetic(cx, "+", ["$result", item()])}`);
    case "SetComprehension":
      return into(`${cx.helper("ShioSet")}.from([])`, `$result.add(${item()})`);
    default:
      return into(
        "[]",
        `$result[$result.length] = ${item()}; ${cx.call("checkItemCount", "$result.length")}`,
        `new ${cx.helper("List")}($result)`,
      );
  }
}

function asGenerator(cx: Context, loops: string): string {
  return lines("try {", loops, "} catch ($thrown) {", `throw ${cx.call("leavingGenerator", "$thrown")};`, "}");
}
