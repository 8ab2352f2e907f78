import type { Span } from "../diagnostics/source.ts";
import type { Expression, Walrus } from "../syntax/expressions.ts";
import type { Progress } from "./progress.ts";

const DESCRIPTIONS: Partial<Record<Expression["kind"], string>> = {
  Call: "a call",
  Constant: "a literal",
  Float: "a literal",
  Ellipsis: "a literal",
  Template: "an f-string",
  Comparison: "a comparison",
  Tuple: "several names at once",
  List: "several names at once",
};

export function toValue(p: Progress, value: Expression): Expression {
  return value.kind === "Starred" ? p.fail("misplaced-star", value) : value;
}

/** What `=` and `for` bind: a name, an item, or a list of targets with at most one starred. The checker judges an attribute. */
export function toTarget(p: Progress, target: Expression): Expression {
  if (target.kind === "Attribute") return target;
  if (target.kind !== "Tuple" && target.kind !== "List") return toSingleTarget(p, target, "assigned to");
  const second = target.items.filter((item) => item.kind === "Starred")[1];
  if (second) p.fail("misplaced-star", second);
  for (const item of target.items) toTarget(p, item.kind === "Starred" ? item.value : item);
  return target;
}

export function toSingleTarget(p: Progress, target: Expression, action: string): Expression {
  if (target.kind === "Name" || target.kind === "Subscript") return target;
  if (target.kind === "Attribute") p.fail("attribute-assignment", target);
  return p.fail("bad-target", toValue(p, target), DESCRIPTIONS[target.kind] ?? "this expression", action);
}

export function toDeleted(p: Progress, target: Expression): Expression[] {
  if (target.kind === "Tuple" || target.kind === "List") return target.items.flatMap((item) => toDeleted(p, item));
  return [toSingleTarget(p, target, "deleted")];
}

export function toWalrus(p: Progress, target: Expression, value: Expression, { start, end }: Span): Walrus {
  if (target.kind !== "Name" || target.start !== start) p.fail("bad-target", target, "this", "assigned to with ':='");
  return { kind: "Walrus", target, value, start, end };
}
