import { declarationOf, GATE, textKinds } from "@shio/boundary";
import type { Guard, Tool, ToolCall, TypeExpression } from "@shio/parser";
import { keywordsOf } from "./calls.ts";
import { type Context, literal } from "./context.ts";
import { items, optional, value } from "./expressions.ts";
import { signatureOf } from "./functions.ts";
import { assign } from "./targets.ts";
import { slot } from "./types.ts";

const GATE_MODULE = `$link.module("shio", ${literal(GATE.path)})`;

export function tool(cx: Context, node: Tool): string {
  const slots = node.parameters.map((parameter) => slot(cx, { ...parameter, type: asPlainType(cx, parameter.type) }));
  const parts = [
    `name: ${literal(node.name.id)}`,
    `signature: ${signatureOf(node.parameters)}`,
    `declaration: ${JSON.stringify(declarationOf(cx.unit, node))}`,
    `parameters: [${slots.join(", ")}]`,
    `implementation: ${value(cx, node.implementation)}`,
  ];
  return assign(cx, node.name, `new ${cx.helper("Tool")}({ ${parts.join(", ")} })`);
}

export function guard(cx: Context, { request, model, approver }: Guard): string {
  return `yield* ${cx.call("guard", GATE_MODULE, value(cx, request), value(cx, model), optional(cx, approver))};`;
}

export function toolCall(cx: Context, { call, result }: ToolCall): string {
  const args = [GATE_MODULE, value(cx, call.callee), items(cx, call.args), ...keywordsOf(cx, call)];
  const code = `(yield* ${cx.call("callTool", ...args)})`;
  if (result === null) return `${code};`;
  return result === "return" ? `return ${code};` : assign(cx, result, code);
}

/** An `email` and its kin are a `str`. */
function asPlainType(cx: Context, type: TypeExpression | null): TypeExpression | null {
  if (type?.kind === "Optional") return { ...type, inner: asPlainType(cx, type.inner) ?? type.inner };
  if (type?.kind !== "Named") return type;
  const name = textKinds(cx.unit).includes(type.name.id) ? { ...type.name, id: "str" } : type.name;
  return { ...type, name, args: type.args.flatMap((argument) => asPlainType(cx, argument) ?? []) };
}
