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
  const layout = new Layout();
  layout.add(value, depth);
  return layout.lines.join("");
}

export function layOut(value: Json, depth: number): LaidOut {
  const layout = new Layout();
  layout.add(value, depth);
  return { canonical: layout.canonical.join(""), lines: layout.lines.join("") };
}

/** Collects pieces to join: a text that waits for its batch as thousands of linked pieces keeps the collector busy. */
class Layout {
  readonly canonical: string[] = [];
  readonly lines: string[] = [];

  add(value: Json, depth: number): void {
    if (depth === INLINE_DEPTH || typeof value !== "object" || value === null) this.write(canonicalJson(value));
    else if (Array.isArray(value)) this.addList(value, depth);
    else this.addObject(value, depth);
  }

  private addList(items: Json[], depth: number): void {
    let opening = "[";
    for (const item of items) {
      this.write(opening, BREAKS[depth + 1]);
      this.add(item, depth + 1);
      opening = ",";
    }
    this.close(opening === "," ? "]" : "[]", depth);
  }

  private addObject(object: JsonObject, depth: number): void {
    let opening = "{";
    for (const { key, label } of membersOf(object)) {
      const member = object[key];
      if (member === undefined) continue;
      this.write(opening, BREAKS[depth + 1]);
      this.write(label, " ");
      this.add(member, depth + 1);
      opening = ",";
    }
    this.close(opening === "," ? "}" : "{}", depth);
  }

  /** An empty container is closed by both its brackets, on one line. */
  private close(brackets: string, depth: number): void {
    if (brackets.length === 1) this.write("", BREAKS[depth]);
    this.write(brackets);
  }

  private write(text: string, space?: string): void {
    this.canonical.push(text);
    this.lines.push(text);
    if (space) this.lines.push(space);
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
