import { Slice, toPosition } from "../collections/slice.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { checkTextLength } from "../errors/limits.ts";
import { typeLabel } from "../operators/access.ts";

// A str is a JavaScript string, but Python counts code points. The two agree unless the string has surrogates.

const SURROGATE = /[\ud800-\udfff]/;

/** The long strings last looked at, so that indexing in a loop does not scan them each time. */
const recent: { text: string; points: string[] | undefined }[] = [];

/** The characters of a string that has surrogates; undefined for any other. Only for reading. */
export function widePoints(text: string): readonly string[] | undefined {
  if (text.length > 32) return widePointsOfLong(text);
  for (let at = 0; at < text.length; at++) if ((text.charCodeAt(at) & 0xf800) === 0xd800) return [...text];
  return undefined;
}

function widePointsOfLong(text: string): readonly string[] | undefined {
  for (const entry of recent) if (entry.text === text) return entry.points;
  const points = SURROGATE.test(text) ? [...text] : undefined;
  if (recent.unshift({ text, points }) > 3) recent.pop();
  return points;
}

export function textLength(text: string): number {
  return (widePoints(text) ?? text).length;
}

/** From a position in code points to one in UTF-16 units. */
export function toUnitOffset(text: string, position: number): number {
  const points = position === 0 ? undefined : widePoints(text);
  if (points === undefined) return position;
  let offset = 0;
  for (let at = 0; at < position; at++) offset += points[at]?.length ?? 1;
  return offset;
}

/** From a position in UTF-16 units to one in code points. */
export function toPointOffset(text: string, offset: number): number {
  const points = offset <= 0 ? undefined : widePoints(text);
  if (points === undefined) return offset;
  let position = 0;
  for (let at = 0; at < offset; position++) at += points[position]?.length ?? 1;
  return position;
}

export function getTextItem(text: string, index: Value): string {
  const points = widePoints(text);
  if (typeof index === "object" && index instanceof Slice) {
    if (points !== undefined) return index.select(points).join("");
    const { start, step, count } = index.resolve(text.length);
    return step === 1 ? text.slice(start, start + count) : index.select(text.split("")).join("");
  }
  const at = toPosition(index, points === undefined ? text.length : points.length);
  if (at === undefined) fail("TypeError", `string indices must be integers, not '${typeLabel(index)}'`);
  if (at < 0) fail("IndexError", "string index out of range");
  return points === undefined ? text.charAt(at) : (points[at] as string);
}

/** Orders by code point: negative, zero or positive. */
export function compareText(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  for (let at = 0; at < shorter; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return (a.codePointAt(at) as number) - (b.codePointAt(at) as number);
  }
  return a.length - b.length;
}

export function repeatText(text: string, times: number): string {
  checkTextLength(text.length * times);
  return times > 0 && text !== "" ? text.repeat(times) : "";
}

export function codePointOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

const lastRead = { unit: 0 };

/** The engine keeps a sum of strings as a tree until it is read. Reading a short one at once lets its parts die young. */
export function flattened(text: string): string {
  if (text.length > 12 && text.length < 256) lastRead.unit = text.charCodeAt(0);
  return text;
}
