import { statementsIn } from "@shio/boundary";
import type { For, While } from "@shio/parser";
import { type Context, lines } from "./context.ts";
import { test } from "./expressions.ts";
import { declare, iterationOf } from "./iteration.ts";
import { block } from "./statements.ts";

export function whileLoop(cx: Context, node: While): string {
  const condition = `($line = ${cx.line(node)}, ${test(cx, node.test)})`;
  return withOtherwise(cx, node, (body) => `while ${condition} {\n${body}\n}`);
}

export function forLoop(cx: Context, node: For): string {
  const iteration = iterationOf(cx, node.target, node.iterable);
  return withOtherwise(cx, node, (body) => lines(declare(iteration), iteration.loop(body)));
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
