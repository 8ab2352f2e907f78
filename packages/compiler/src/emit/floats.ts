// A float is boxed, so a formula would make a box for each step. Where all of its variables turn out to hold floats,
// it is computed in JavaScript's own doubles instead, which for `+`, `-` and `*` are Python's.

import type { Binary, Expression } from "@shio/parser";
import { type Context, identifier } from "./context.ts";

/** `general` is the code that serves for any values. */
export function onFloats(cx: Context, node: Binary, general: string): string {
  const variables = new Set<string>();
  const formula = formulaOf(cx, node, variables);
  if (formula === undefined || variables.size === 0) return general;
  const float = cx.helper("Float");
  const areFloats = [...variables].map((name) => `typeof ${name} === "object" && ${name} instanceof ${float}`);
  return `(${areFloats.join(" && ")} ? new ${float}(${formula}) : ${general})`;
}

/** Undefined unless the expression is made only of plain variables and floats. It adds the variables that it meets. */
function formulaOf(cx: Context, node: Expression, variables: Set<string>): string | undefined {
  if (node.kind === "Float") return String(node.value);
  if (node.kind === "Name" && cx.variableOf(node).role === "plain") {
    variables.add(identifier(node.id));
    return `${identifier(node.id)}.value`;
  }
  if (node.kind !== "Binary" || !["+", "-", "*"].includes(node.operator)) return undefined;
  const left = formulaOf(cx, node.left, variables);
  const right = left && formulaOf(cx, node.right, variables);
  return right && `(${left} ${node.operator} ${right})`;
}
