import { toText } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { canonicalJson, type Json, repeatsKey, toObject } from "../json.ts";

/** Containers nested this deep stay on one line. */
const INLINE_DEPTH = 3;

/** One value as RFC 8785 text, and as the same text broken into lines. */
export interface LaidOut {
  canonical: string;
  lines: string;
}

/** The bytes of a record or vault file. The layout is fixed, so that the hash of a file follows from its value. */
export function toFileText(value: Json): string {
  return `${layOut(value, 0).lines}\n`;
}

export function layOut(value: Json, depth: number): LaidOut {
  if (depth === INLINE_DEPTH || typeof value !== "object" || value === null) {
    const canonical = canonicalJson(value);
    return { canonical, lines: canonical };
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => layOut(item, depth + 1));
    return enclose("[", "]", depth, items);
  }
  const members: LaidOut[] = [];
  for (const key of Object.keys(value).sort()) {
    if (value[key] !== undefined) members.push(member(key, layOut(value[key], depth + 1)));
  }
  return enclose("{", "}", depth, members);
}

export function member(key: string, value: LaidOut): LaidOut {
  const name = canonicalJson(key);
  return { canonical: `${name}:${value.canonical}`, lines: `${name}: ${value.lines}` };
}

export function enclose(open: string, close: string, depth: number, parts: LaidOut[]): LaidOut {
  const indent = `\n${"  ".repeat(depth)}`;
  let canonical = "";
  let lines = "";
  for (const part of parts) {
    const comma = canonical === "" ? "" : ",";
    canonical += comma + part.canonical;
    lines += `${comma}${indent}  ${part.lines}`;
  }
  return { canonical: open + canonical + close, lines: open + lines + (parts.length > 0 ? indent : "") + close };
}

/** Whether a file is the one with this hash, as it was written or reformatted. */
export function hasHash(crypto: Cryptography, bytes: Uint8Array, sha256: string): boolean {
  if (crypto.sha256(bytes) === sha256) return true;
  const text = toText(bytes);
  const value = toObject(text);
  if (!value) return false;
  try {
    const original = toFileText(value);
    return crypto.sha256(original) === sha256 && !repeatsKey(text, original);
  } catch {
    // A number or a nesting that we could not have written.
    return false;
  }
}
