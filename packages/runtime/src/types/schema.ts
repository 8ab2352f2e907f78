import type { JsonSchema } from "@shio/models";
import { NUMBER_PATTERN } from "./conform.ts";
import { type DeclaredType, declarationOf, spell, type Type } from "./type.ts";

/** A model is shown the `asked` schema. Its reply must fit the `accepted` one, which forgives harmless untidiness. */
type Purpose = "asked" | "accepted";

export function toSchema(type: Type, purpose: Purpose): JsonSchema {
  const isAsked = purpose === "asked";
  switch (type.kind) {
    case "str":
      return { type: "string" };
    case "bool":
      return { type: "boolean" };
    case "int":
    case "float":
    case "decimal":
      return isAsked
        ? { type: type.kind === "int" ? "integer" : "number" }
        : { type: ["number", "string"], pattern: NUMBER_PATTERN };
    case "date":
      return isAsked ? { type: "string", format: "date" } : { type: "string" };
    case "choice":
      return isAsked ? { type: "string", enum: type.options } : { type: "string" };
    case "optional":
      return { anyOf: [toSchema(type.inner, purpose), { type: "null" }] };
    case "list":
      return { type: "array", items: toSchema(type.item, purpose) };
    case "declared":
      return objectSchema(declarationOf(type), purpose);
    default:
      throw new Error(`internal error: a model cannot be asked for ${spell(type)}`);
  }
}

function objectSchema({ description, fields }: DeclaredType, purpose: Purpose): JsonSchema {
  const described = (text: string | null): JsonSchema => (text && purpose === "asked" ? { description: text } : {});
  const properties = fields.map((field) => [
    field.name,
    { ...toSchema(field.type, purpose), ...described(field.description) },
  ]);
  const required = fields.filter(({ type, fallback }) => type.kind !== "optional" && fallback === undefined);
  return {
    type: "object",
    ...described(description),
    properties: Object.fromEntries(properties),
    required: required.map(({ name }) => name),
    additionalProperties: purpose === "accepted",
  };
}
