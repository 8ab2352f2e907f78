import type { Json } from "../json.ts";

/** A value of a record on one line, with the encoding's markers made readable. Text that stands alone has no quotes. */
export function spell(value: Json): string {
  return typeof value === "string" ? value : spellPart(value);
}

function spellPart(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(spellPart).join(", ")}]`;
  if ("$sealed" in value || "$dropped" in value) return "$sealed" in value ? "<sealed>" : "<dropped>";
  const entries = Object.entries(value).filter(([key]) => key !== "$order");
  const [key = "", inner = null] = entries[0] ?? [];
  if (key.startsWith("$")) return spell(inner);
  return `{${entries.map(([name, item]) => `${JSON.stringify(name)}: ${spellPart(item)}`).join(", ")}}`;
}
