// How a `for` statement or clause walks its iterable. `range`, `enumerate` and `zip` are written out as the loops that
// they stand for, so that no iterator or tuple is made.

import type { Expression } from "@shio/parser";
import { builtinCall } from "./calls.ts";
import { type Context, lines } from "./context.ts";
import { unchanging, value } from "./expressions.ts";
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
  const [items, item] = [cx.fresh("items"), cx.fresh("item")];
  const waits = cx.waiting.iterates(iterable);
  const source = iterable.kind === "List" ? unchanging(cx, iterable) : value(cx, iterable);
  return {
    given: { [items]: cx.call(waits ? "iterateOrSuspend" : "iterate", source) },
    loop: (body) =>
      lines(
        `for (const ${item} of ${items}) {`,
        waits && `if (${item} instanceof ${cx.helper("Wait")}) { yield ${item}; continue; }`,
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
        `for (${start}; ${goesOn}; ${at} = ${cx.call("add", at, step)}) {`,
        assign(cx, target, at),
        body,
        "}",
      );
    },
  };
}

function enumerated(cx: Context, targets: Expression[], source: Expression, start?: Expression): Iteration {
  const [items, item, first, at] = [cx.fresh("items"), cx.fresh("item"), cx.fresh("first"), cx.fresh("at")];
  const kept = cx.temporary();
  return {
    given: {
      [first]: `(${kept} = ${value(cx, source)}, ${start ? cx.call("toInteger", value(cx, start)) : 0})`,
      [items]: cx.call("iterate", kept),
    },
    loop: (body) =>
      lines(
        `let ${at} = ${cx.call("sub", first, "1")};`,
        `for (const ${item} of ${items}) {`,
        assignEach(cx, targets, [cx.call("add", at, "1"), item], [at, item]),
        body,
        "}",
      ),
  };
}

function zipped(cx: Context, targets: Expression[], left: Expression, right: Expression): Iteration {
  const [items, item, others, other] = [cx.fresh("items"), cx.fresh("item"), cx.fresh("others"), cx.fresh("other")];
  const [first, second] = [cx.temporary(), cx.temporary()];
  return {
    given: {
      [items]: `(${first} = ${value(cx, left)}, ${second} = ${value(cx, right)}, ${cx.call("iterate", first)})`,
      [others]: `${cx.call("iterate", second)}[Symbol.iterator]()`,
    },
    loop: (body) =>
      lines(
        `for (const ${item} of ${items}) {`,
        `const ${other} = ${others}.next();`,
        `if (${other}.done) break;`,
        assignEach(cx, targets, [item, `${other}.value`]),
        body,
        "}",
      ),
  };
}
