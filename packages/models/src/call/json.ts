import type { Usage } from "../model.ts";

/** What is at `path` in a provider's JSON, which may have any shape at all. */
export function pick(json: unknown, ...path: (string | number)[]): unknown {
  let value = json;
  for (const key of path) value = typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
  return value;
}

export function pickText(json: unknown, ...path: (string | number)[]): string | null {
  const value = pick(json, ...path);
  return typeof value === "string" ? value : null;
}

export function pickList(json: unknown, ...path: (string | number)[]): unknown[] {
  const value = pick(json, ...path);
  return Array.isArray(value) ? value : [];
}

/** The `text` parts of a list of content parts, joined. Reasoning has another type, and is left out. */
export function joinTextParts(parts: unknown[]): string {
  return parts.map((part) => (pick(part, "type") === "text" ? pickText(part, "text") : null) ?? "").join("");
}

export function toUsage(input: unknown, output: unknown): Usage | null {
  const count = (value: unknown): number | null =>
    typeof value === "number" && Number.isSafeInteger(value) ? value : null;
  const usage = { inputTokens: count(input), outputTokens: count(output) };
  return usage.inputTokens === null && usage.outputTokens === null ? null : usage;
}
