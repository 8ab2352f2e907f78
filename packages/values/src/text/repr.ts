import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { intToText } from "../numbers/int.ts";
import { codePointOf } from "./code-points.ts";

export function str(value: Value): string {
  if (typeof value === "string") return value;
  if (typeof value === "number") return `${value}`;
  return value instanceof ShioObject ? value.str() : repr(value);
}

export function repr(value: Value): string {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "boolean":
      return value ? "True" : "False";
    case "object":
      return value === null ? "None" : value.repr();
    default:
      return intToText(value);
  }
}

export function ascii(value: Value): string {
  return repr(value).replace(/[^\0-\x7f]/gu, escapeCharacter);
}

const inProgress = new Set<ShioObject>();

/** A container's repr, or `again` where it meets itself. */
export function reprOnce(container: ShioObject, again: string, describe: () => string): string {
  if (inProgress.has(container)) return again;
  inProgress.add(container);
  try {
    return describe();
  } finally {
    inProgress.delete(container);
  }
}

let unprintable: RegExp | undefined;

function quote(text: string): string {
  if (!/[^ -&(-[\]-~]/.test(text)) return `'${text}'`;
  unprintable ??= /(?! )[\\\p{C}\p{Z}]/gu;
  const body = text.replace(unprintable, escapeCharacter);
  return text.includes("'") && !text.includes('"') ? `"${body}"` : `'${body.replaceAll("'", "\\'")}'`;
}

const shortEscapes: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function escapeCharacter(character: string): string {
  const point = codePointOf(character);
  const [prefix, width] = point < 0x100 ? ["x", 2] : point < 0x10000 ? ["u", 4] : ["U", 8];
  return shortEscapes[character] ?? `\\${prefix}${point.toString(16).padStart(width, "0")}`;
}
