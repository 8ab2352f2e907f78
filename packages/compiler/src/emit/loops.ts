import { statementsIn } from "@shio/boundary";
import type { Expression, For, While } from "@shio/parser";
import { type Context, lines } from "./context.ts";
import { test, value } from "./expressions.ts";
import { block } from "./statements.ts";
import { assign } from "./targets.ts";

export function whileLoop(cx: Context, node: While): string {
  const condition = `($line = ${cx.line(node)}, ${test(cx, node.test)})`;
  return withOtherwise(cx, node, (body) => `while ${condition} {\n${body}\n}`);
}

export function forLoop(cx: Context, node: For): string {
  const source = iterationOf(cx, node.iterable);
  return withOtherwise(cx, node, (body) => forEach(cx, node.target, node.iterable, source, body));
}

/** The JavaScript iterable for a Shio one. Python starts on a generator expression's first iterable at once. */
export function iterationOf(cx: Context, iterable: Expression, startsNow = false): string {
  const code = value(cx, iterable);
  const source = startsNow ? cx.call("started", code) : code;
  return cx.call(cx.waiting.iterates(iterable) ? "iterateOrSuspend" : "iterate", source);
}

export function forEach(cx: Context, target: Expression, iterable: Expression, source: string, body: string): string {
  const item = cx.fresh("item");
  return lines(
    `for (const ${item} of ${source}) {`,
    cx.waiting.iterates(iterable) && `if (${item} instanceof ${cx.helper("Wait")}) { yield ${item}; continue; }`,
    assign(cx, target, item),
    body,
    "}",
  );
}

/** Writes a loop around its body, and its `else` after it, where `break` jumps past. */
export function withOtherwise(cx: Context, node: For | While, write: (body: string) => string): string {
  const check = statementsIn(node.body).find(({ kind }) => kind === "Check" || kind === "When");
  const loop = { node, label: cx.fresh("loop"), turn: check ? cx.fresh("turn") : null };
  cx.loops.push(loop);
  const turn = check !== undefined && `const ${loop.turn} = ${cx.frame(cx.scopeOf(check))}.results.count;`;
  const body = lines(turn, block(cx, node.body));
  cx.loops.pop();
  return lines(`${loop.label}: {`, write(body), block(cx, node.otherwise), "}");
}
