import type { JsonSchema, ModelRequest } from "../model.ts";

const WRAPPER_KEY = "value";
const KEPT = new Set(["type", "enum", "const", "description", "format", "$ref"]);

/** A request in the form that hosted providers enforce. */
interface StrictRequest {
  prompt: string;
  schema: JsonSchema;
  name: string;
  wrappedIn: string | undefined;
  unions: number;
}

/**
 * The root becomes an object, every property is required, no other is allowed, and bounds go; the reply is still
 * validated against the whole type. Null when the type has no such form, as with a dict of any keys.
 */
export function toStrictRequest({ prompt, schema, schemaName }: ModelRequest): StrictRequest | null {
  const wraps = schema.type !== "object";
  const { $defs, ...inner } = schema;
  const root = wraps ? { type: "object", properties: { [WRAPPER_KEY]: inner }, ...($defs ? { $defs } : {}) } : schema;
  const tally = { unions: 0, isOpen: false };
  const strict = tighten(root, tally);
  if (tally.isOpen) return null;
  return {
    prompt: wraps ? `${prompt}\nPut that value in a JSON object, under the key "${WRAPPER_KEY}".` : prompt,
    schema: strict,
    name: schemaName.replace(/[^\w-]/g, "_").slice(0, 64) || "reading",
    wrappedIn: wraps ? WRAPPER_KEY : undefined,
    unions: tally.unions,
  };
}

function tighten(schema: unknown, tally: { unions: number; isOpen: boolean }): JsonSchema {
  const entries = entriesOf(schema);
  const given = new Map(entries);
  const each = (schemas: unknown): JsonSchema =>
    Object.fromEntries(entriesOf(schemas).map(([name, inner]) => [name, tighten(inner, tally)]));
  const strict: Record<string, unknown> = Object.fromEntries(entries.filter(([keyword]) => KEPT.has(keyword)));
  const types = [strict.type].flat();
  const options = given.get("anyOf") ?? given.get("oneOf");
  if (Array.isArray(options)) strict.anyOf = options.map((option) => tighten(option, tally));
  if (options || types.length > 1) tally.unions++;
  if (types.includes("array")) strict.items = tighten(given.get("items"), tally);
  if (given.has("$defs")) strict.$defs = each(given.get("$defs"));
  if (types.includes("object")) {
    const properties = each(given.get("properties"));
    Object.assign(strict, { properties, required: Object.keys(properties), additionalProperties: false });
    tally.isOpen ||= !given.has("properties");
  }
  tally.isOpen ||= !["type", "anyOf", "enum", "const", "$ref"].some((keyword) => keyword in strict);
  return strict;
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}
