// A float is boxed, so a formula would make a box for each step. Where all of its variables turn out to hold floats,
// it is computed in JavaScript's own doubles instead, which are Python's for `+`, `-`, `*` and division by a constant.

import type { Binary, Expression } from "@shio/parser";
import { type Context, identifier } from "./context.ts";

/** `general` is the code that serves for any values. */
export function onFloats(cx: Context, node: Binary, general: string): string {
  const variables = new Set<string>();
  const formula = formulaOf(cx, node, variables);
  if (formula === undefined || variables.size === 0) return general;
  const float = cx.helper("Float");
  const areFloats = [...variables].map((name) => `${name}?.constructor === ${float}`);
  return `(${areFloats.join(" && ")} ? new ${float}(${formula}) : ${general})`;
}

/** Undefined unless the expression is a float whenever its variables are. It adds the variables that it meets. */
function formulaOf(cx: Context, node: Expression, variables: Set<string>): string | undefined {
  if (node.kind === "Float") return String(node.value);
  if (node.kind === "Name" && cx.variableOf(node).role === "plain") {
    variables.add(identifier(node.id));
    return `${identifier(node.id)}.value`;
  }
  if (node.kind === "Unary" && node.operator === "-") {
    const operand = formulaOf(cx, node.operand, variables);
    return operand && `(-${operand})`;
  }
  if (node.kind !== "Binary" || !isExact(node) || (isInt(node.left) && isInt(node.right))) return undefined;
  const operand = (side: Expression): string | undefined =>
    isInt(side) ? String(constantOf(side)) : formulaOf(cx, side, variables);
  const left = operand(node.left);
  const right = left && operand(node.right);
  return right && `(${left} ${node.operator} ${right})`;
}

function isExact({ operator, right }: Binary): boolean {
  return operator === "/" ? Boolean(constantOf(right)) : ["+", "-", "*"].includes(operator);
}

function isInt(node: Expression): boolean {
  return node.kind === "Constant" && typeof node.value === "number";
}

function constantOf(node: Expression): number | undefined {
  return (node.kind === "Constant" || node.kind === "Float") && typeof node.value === "number" ? node.value : undefined;
}
