import { meaningOf } from "@shio/boundary";
import type { Field, TypeDeclaration, TypeExpression } from "@shio/parser";
import { type Context, identifier, known, literal } from "./context.ts";
import { value } from "./expressions.ts";

/** The runtime's description of a type. A declared type is looked up when first used, so its place does not matter. */
export function typeOf(cx: Context, type: TypeExpression | null): string {
  if (!type) return '{ kind: "any" }';
  if (type.kind === "Choice") return `{ kind: "choice", options: ${literal(type.options)} }`;
  if (type.kind === "Optional") return `{ kind: "optional", inner: ${typeOf(cx, type.inner)} }`;
  const meaning = known(meaningOf(cx.unit, type));
  if (meaning.kind === "declared") {
    const root = identifier(type.name.id);
    const found = type.member ? `${root}?.attribute(${literal(type.member)})` : root;
    return `{ kind: "declared", name: ${literal(meaning.declaration.name.id)}, find: () => ${found} }`;
  }
  const [first = null, second = null] = type.args;
  if (meaning.name === "list") return `{ kind: "list", item: ${typeOf(cx, first)} }`;
  if (meaning.name === "dict") return `{ kind: "dict", key: ${typeOf(cx, first)}, item: ${typeOf(cx, second)} }`;
  return `{ kind: ${literal(meaning.name)} }`;
}

export function declaration(cx: Context, node: TypeDeclaration): string {
  const fields = node.fields.map((field) => `${slot(cx, field)},`);
  return `new ${cx.helper("DeclaredType")}(${literal(node.name.id)}, ${literal(node.description)}, [\n${fields.join("\n")}\n])`;
}

/** A field, or an agent's parameter. */
export function slot(
  cx: Context,
  node: Pick<Field, "name" | "dataClass" | "default"> & { type: TypeExpression | null; description?: string | null },
): string {
  const parts = [
    `name: ${literal(node.name.id)}`,
    `type: ${typeOf(cx, node.type)}`,
    `dataClass: ${literal(node.dataClass)}`,
    `description: ${literal(node.description ?? null)}`,
    `fallback: ${node.default ? value(cx, node.default) : "undefined"}`,
  ];
  return `{ ${parts.join(", ")} }`;
}
