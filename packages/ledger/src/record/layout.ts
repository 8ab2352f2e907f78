import { toText } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { canonicalJson, type Json, type JsonObject, membersOf, repeatsKey, toObject } from "../json.ts";

/** Containers nested this deep stay on one line. */
const INLINE_DEPTH = 3;

/** What starts a line at each depth. */
const BREAKS = ["\n", "\n  ", "\n    ", "\n      "];

/** A part of a file, and its RFC 8785 text. They differ only in white space, so one walk makes both. */
export interface LaidOut {
  canonical: string;
  lines: string;
}

/** The bytes of a record or vault file. The layout is fixed, so that the hash of a file follows from its value. */
export function toFileText(value: Json): string {
  return `${toLines(value, 0)}\n`;
}

export function toLines(value: Json, depth: number): string {
  return layOut(value, depth).lines;
}

export function layOut(value: Json, depth: number): LaidOut {
  const layout = new Layout();
  layout.add(value, depth);
  return layout;
}

class Layout implements LaidOut {
  canonical = "";
  lines = "";

  add(value: Json, depth: number): void {
    if (depth === INLINE_DEPTH || typeof value !== "object" || value === null) this.write(canonicalJson(value));
    else if (Array.isArray(value)) this.addList(value, depth);
    else this.addObject(value, depth);
  }

  private addList(items: Json[], depth: number): void {
    let opening = "[";
    for (const item of items) {
      this.write(opening, opening + BREAKS[depth + 1]);
      this.add(item, depth + 1);
      opening = ",";
    }
    if (opening === ",") this.write("]", `${BREAKS[depth]}]`);
    else this.write("[]");
  }

  private addObject(object: JsonObject, depth: number): void {
    let opening = "{";
    for (const { key, first, later, label } of membersOf(object)) {
      const member = object[key];
      if (member === undefined) continue;
      this.write(opening === "{" ? first : later, `${opening}${BREAKS[depth + 1]}${label} `);
      this.add(member, depth + 1);
      opening = ",";
    }
    if (opening === ",") this.write("}", `${BREAKS[depth]}}`);
    else this.write("{}");
  }

  private write(canonical: string, lines = canonical): void {
    this.canonical += canonical;
    this.lines += lines;
  }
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
