import type { Comprehension, DictComprehension } from "@shio/parser";
import { type Context, lines } from "./context.ts";
import { test, value } from "./expressions.ts";
import { forEach, iterationOf } from "./loops.ts";

/** A function that is called on the spot with its first iterable, which Python evaluates outside it. */
export function comprehension(cx: Context, node: Comprehension | DictComprehension): string {
  const scope = cx.scopeOf(node);
  const waits = cx.waiting.within(scope);
  const first = node.clauses.slice(0, 1).map(({ iterable }) => iterationOf(cx, iterable, node.kind === "Generator"));
  const body = cx.declaring(scope, [], () => {
    const loops = node.clauses.reduceRight(
      (inner, clause, index) => {
        const filters = clause.conditions.map((condition) => `if (!${test(cx, condition)}) continue;`);
        const source = index === 0 ? "$first" : iterationOf(cx, clause.iterable);
        return forEach(cx, clause.target, clause.iterable, source, lines(...filters, inner));
      },
      produce(cx, node),
    );
    return node.kind === "Generator"
      ? loops
      : lines(`const $result = ${empty(cx, node)};`, loops, `return ${finish(cx, node)};`);
  });
  const code = `(function${waits || node.kind === "Generator" ? "*" : ""} ($first) {\n${body}\n})(${first.join("")})`;
  if (node.kind === "Generator") return cx.call("generator", code, String(waits));
  return waits ? `(yield* ${code})` : code;
}

function empty(cx: Context, node: Comprehension | DictComprehension): string {
  return node.kind === "DictComprehension" ? `new ${cx.helper("Dict")}()` : "[]";
}

function produce(cx: Context, node: Comprehension | DictComprehension): string {
  if (node.kind === "DictComprehension") return `$result.set(${value(cx, node.key)}, ${value(cx, node.item)});`;
  return node.kind === "Generator" ? `yield ${value(cx, node.item)};` : `$result.push(${value(cx, node.item)});`;
}

function finish(cx: Context, node: Comprehension | DictComprehension): string {
  if (node.kind === "DictComprehension") return "$result";
  return node.kind === "SetComprehension"
    ? `${cx.helper("ShioSet")}.from($result)`
    : `new ${cx.helper("List")}($result)`;
}
