import type { AugmentedAssign, Collection, Expression } from "@shio/parser";
import { type Context, known, lines, literal } from "./context.ts";
import { drained, value } from "./expressions.ts";
import { onFloats } from "./floats.ts";
import { load, store } from "./names.ts";
import { arithmetic, viaObject } from "./operators.ts";

/** Statements that assign `code` to a target. They evaluate it once, and first. */
export function assign(cx: Context, target: Expression, code: string): string {
  switch (target.kind) {
    case "Name":
      return `${store(cx, target, code)};`;
    case "Starred":
      return assign(cx, target.value, code);
    case "Tuple":
    case "List":
      return unpack(cx, target, code);
    case "Subscript": {
      const item = cx.temporary();
      const set = viaObject(
        cx,
        "setItem",
        "setItem",
        value(cx, target.object),
        value(cx, target.index),
        drained(cx, target, item),
      );
      return lines(`${item} = ${code};`, `${set};`);
    }
    case "Attribute":
      return lines(`${code};`, `${cx.call("refuseAttribute", value(cx, target.object), literal(target.name))};`);
    default:
      throw new Error(`internal error: cannot assign to ${target.kind}`);
  }
}

/** Statements that evaluate all the codes into `holders`, and then assign each to its target. */
export function assignEach(
  cx: Context,
  targets: readonly Expression[],
  codes: readonly string[],
  holders = codes.map(() => cx.temporary()),
): string {
  return lines(
    ...holders.map((holder, index) => holder !== codes[index] && `${holder} = ${codes[index]};`),
    ...targets.map((target, index) => assign(cx, target, known(holders[index]))),
  );
}

/** The items of a tuple or list display with no `*`, if it has as many as wanted. */
export function fixedItems(node: Expression, count?: number): Expression[] | undefined {
  if (node.kind !== "Tuple" && node.kind !== "List") return undefined;
  const fits = node.items.length === (count ?? node.items.length);
  return fits && node.items.every((item) => item.kind !== "Starred") ? node.items : undefined;
}

export function augment(cx: Context, node: AugmentedAssign): string {
  const { target, operator } = node;
  const general = (a: string, b: string): string =>
    operator === "+" ? cx.call("addInPlace", a, b) : cx.call("augment", literal(operator), a, b);
  const combine = (current: string): string => arithmetic(cx, operator, [current, drained(cx, node.value)], general);
  if (target.kind !== "Subscript") {
    const formula = { ...node, kind: "Binary", left: target, right: node.value } as const;
    return assign(cx, target, onFloats(cx, formula, combine(current(cx, target))));
  }
  const [object, index] = [cx.temporary(), cx.temporary()];
  return lines(
    `${object} = ${value(cx, target.object)};`,
    `${index} = ${value(cx, target.index)};`,
    `${viaObject(cx, "setItem", "setItem", object, index, combine(viaObject(cx, "getItem", "getItem", object, index)))};`,
  );
}

export function remove(cx: Context, target: Expression): string {
  if (target.kind === "Subscript")
    return `${cx.call("deleteItem", value(cx, target.object), value(cx, target.index))};`;
  return lines(`${current(cx, target)};`, assign(cx, target, "undefined"));
}

function current(cx: Context, target: Expression): string {
  return target.kind === "Name" ? load(cx, target) : value(cx, target);
}

function unpack(cx: Context, target: Collection, code: string): string {
  const parts = cx.temporary();
  const star = target.items.findIndex((item) => item.kind === "Starred");
  const source = drained(cx, target, code);
  const count = target.items.length;
  const fits = `(${parts} = ${source})?.constructor === ${cx.helper("Tuple")} && ${parts}.items.length === ${count}`;
  const split =
    star < 0
      ? `${fits} ? ${parts}.items : ${cx.call("unpack", parts, String(count))}`
      : cx.call("unpackStarred", source, String(star), String(count - star - 1));
  return lines(`${parts} = ${split};`, ...target.items.map((item, index) => assign(cx, item, `${parts}[${index}]`)));
}
