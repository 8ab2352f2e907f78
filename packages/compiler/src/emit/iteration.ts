// How a `for` statement or clause walks its iterable. `range`, `enumerate` and `zip` are written out as the loops that
// they stand for, so that no iterator or tuple is made.

import type { Expression } from "@shio/parser";
import { builtinCall } from "./calls.ts";
import { type Context, lines } from "./context.ts";
import { unchanging, value } from "./expressions.ts";
import { arithmetic } from "./operators.ts";
import { assign, assignEach, fixedItems } from "./targets.ts";

export interface Iteration {
  /** The variables that the loop reads, and the code for each. They are evaluated first, in order. */
  given: Record<string, string>;
  loop(body: string): string;
}

export function iterationOf(cx: Context, target: Expression, iterable: Expression): Iteration {
  const { name, args = [] } = builtinCall(cx, iterable) ?? {};
  const [first, second] = args;
  const pair = cx.waiting.iterates(iterable) ? undefined : fixedItems(target, 2);
  if (name === "range" && first && args.length <= 3) return counted(cx, target, iterable);
  if (name === "enumerate" && pair && first && args.length <= 2) return enumerated(cx, pair, first, second);
  if (name === "zip" && pair && first && second && args.length === 2) return zipped(cx, pair, first, second);
  return general(cx, target, iterable);
}

/** Statements that evaluate what the loop is given, where it stands. */
export function declare({ given }: Iteration): string {
  return lines(...Object.entries(given).map(([name, code]) => `const ${name} = ${code};`));
}

function general(cx: Context, target: Expression, iterable: Expression): Iteration {
  const source = iterable.kind === "List" ? unchanging(cx, iterable) : value(cx, iterable);
  if (cx.waiting.iterates(iterable)) return waiting(cx, target, source);
  const { items, at, item, advance } = walker(cx);
  return {
    given: { [items]: cx.call("walk", source) },
    loop: (body) => lines(`for (let ${at} = 0; ; ) {`, advance, assign(cx, target, item), body, "}"),
  };
}

/** The names for going through what `walk` gives, and the statements that take the next item or leave the loop. */
function walker(cx: Context): Record<"items" | "at" | "item" | "advance", string> {
  const [items, at, item] = [cx.fresh("items"), cx.fresh("at"), cx.fresh("item")];
  const advance = lines(
    `let ${item};`,
    `if (${at} < (${items}.length ?? 0)) ${item} = ${items}[${at}++];`,
    `else if (!${items}.next || (${item} = ${items}.next()).done) break;`,
    `else ${item} = ${item}.value;`,
  );
  return { items, at, item, advance };
}

function waiting(cx: Context, target: Expression, source: string): Iteration {
  const [items, item] = [cx.fresh("items"), cx.fresh("item")];
  return {
    given: { [items]: cx.call("iterateOrSuspend", source) },
    loop: (body) =>
      lines(
        `for (const ${item} of ${items}) {`,
        `if (${item} instanceof ${cx.helper("Wait")}) { yield ${item}; continue; }`,
        assign(cx, target, item),
        body,
        "}",
      ),
  };
}

function counted(cx: Context, target: Expression, call: Expression): Iteration {
  const [range, at, stop, step] = [cx.fresh("range"), cx.fresh("at"), cx.fresh("stop"), cx.fresh("step")];
  return {
    given: { [range]: value(cx, call) },
    loop: (body) => {
      const start = `let { start: ${at}, stop: ${stop}, step: ${step} } = ${range}`;
      const goesOn = `${step} > 0 ? ${at} < ${stop} : ${at} > ${stop}`;
      return lines(
        `for (${start}; ${goesOn}; ${at} = ${arithmetic(cx, "+", [at, step])}) {`,
        assign(cx, target, at),
        body,
        "}",
      );
    },
  };
}

function enumerated(cx: Context, targets: Expression[], source: Expression, start?: Expression): Iteration {
  const { items, at, item, advance } = walker(cx);
  const [first, count, kept] = [cx.fresh("first"), cx.fresh("count"), cx.temporary()];
  return {
    given: {
      [first]: `(${kept} = ${value(cx, source)}, ${start ? cx.call("toInteger", value(cx, start)) : 0})`,
      [items]: cx.call("walk", kept),
    },
    loop: (body) =>
      lines(
        `for (let ${at} = 0, ${count} = ${first}; ; ${count} = ${arithmetic(cx, "+", [count, "1"])}) {`,
        advance,
        assignEach(cx, targets, [count, item], [count, item]),
        body,
        "}",
      ),
  };
}

function zipped(cx: Context, targets: Expression[], left: Expression, right: Expression): Iteration {
  const [one, other] = [walker(cx), walker(cx)];
  const [first, second] = [cx.temporary(), cx.temporary()];
  const pair = [one.item, other.item];
  return {
    given: {
      [one.items]: `(${first} = ${value(cx, left)}, ${second} = ${value(cx, right)}, ${cx.call("walk", first)})`,
      [other.items]: cx.call("walk", second),
    },
    loop: (body) =>
      lines(
        `for (let ${one.at} = 0, ${other.at} = 0; ; ) {`,
        one.advance,
        other.advance,
        assignEach(cx, targets, pair, pair),
        body,
        "}",
      ),
  };
}
