import { LedgerError } from "./error.ts";

export type Json = null | boolean | number | string | Json[] | JsonObject;

export type JsonObject = { [key: string]: Json };

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that JSON escapes.
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;
const [FEW_KEYS, MOST_FIRST_KEYS, MOST_ALIKE] = [24, 256, 15];
const STRING_AND_COLON = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

/** A key, and how it is written: alone, as an object's first, and as any later one. */
interface Member {
  key: string;
  label: string;
  first: string;
  later: string;
}

/** By their first key. */
const shapes = new Map<string | undefined, { keys: string[]; members: Member[] }[]>();

/** The RFC 8785 text of a value. A property that is `undefined` is left out. */
export function canonicalJson(value: Json): string {
  if (typeof value === "string") return quote(value);
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return `${value}`;
  if (typeof value !== "object") throw new LedgerError("bad_input", `JSON cannot hold ${String(value)}`);
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += text === "" ? canonicalJson(item) : `,${canonicalJson(item)}`;
    return `[${text}]`;
  }
  for (const { key, first, later } of membersOf(value)) {
    const member = value[key];
    if (member !== undefined) text += (text === "" ? first : later) + canonicalJson(member);
  }
  return text === "" ? "{}" : `${text}}`;
}

/** An object's keys in the order of RFC 8785. Records have the same few shapes, so each is sorted and quoted once. */
export function membersOf(object: JsonObject): readonly Member[] {
  const keys = Object.keys(object);
  if (keys.length > FEW_KEYS) return keys.sort().map(toMember);
  const alike = shapes.get(keys[0]) ?? [];
  for (const shape of alike) if (isSameList(shape.keys, keys)) return shape.members;
  const members = keys.toSorted().map(toMember);
  if (shapes.size >= MOST_FIRST_KEYS) shapes.clear();
  shapes.set(keys[0], [{ keys, members }, ...alike.slice(0, MOST_ALIKE)]);
  return members;
}

function toMember(key: string): Member {
  const label = `${quote(key)}:`;
  return { key, label, first: `{${label}`, later: `,${label}` };
}

function isSameList(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Undefined unless the text is a JSON object. */
export function toObject(text: string): JsonObject | undefined {
  try {
    const value: Json = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A repeated key lets two readers see two values in one text, so a reformatted copy may not have one. */
export function repeatsKey(text: string, canonical: string): boolean {
  return countKeys(text) !== countKeys(canonical);
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function quote(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

function countKeys(text: string): number {
  let count = 0;
  for (const match of text.matchAll(STRING_AND_COLON)) if (match[1]) count++;
  return count;
}
