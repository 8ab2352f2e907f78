import { Sequence, Tuple } from "../collections/sequences.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { isIterable, toArray } from "../iteration/iterator.ts";
import { typeLabel } from "../operators/access.ts";
import { isSpaceUnit, trimSpaces } from "./characters.ts";
import { flattened, widePoints } from "./code-points.ts";

/** `text.split(separator, most)` */
export function splitText(text: string, separator: Value, most: number): string[] {
  if (separator === null) return splitWords(text, most);
  const by = toSeparator(separator, "must be str or None");
  const parts: string[] = [];
  let start = 0;
  for (let at = text.indexOf(by); at >= 0 && parts.length !== most; at = text.indexOf(by, start)) {
    parts[parts.length] = text.slice(start, at);
    start = at + by.length;
  }
  parts[parts.length] = text.slice(start);
  return parts;
}

function splitWords(text: string, most: number): string[] {
  const words: string[] = [];
  for (let at = 0; at < text.length; at++) {
    if (isSpaceUnit(text.charCodeAt(at))) continue;
    const start = at;
    if (words.length === most) at = text.length;
    while (at < text.length && !isSpaceUnit(text.charCodeAt(at))) at++;
    words[words.length] = text.slice(start, at);
  }
  return words;
}

/** `text.rsplit(separator, most)` */
export function splitTextFromEnd(text: string, separator: Value, most: number): string[] {
  const backwards = (part: string): string => part.split("").reverse().join("");
  const by = typeof separator === "string" ? backwards(separator) : separator;
  return splitText(backwards(text), by, most).map(backwards).reverse();
}

export function splitLines(text: string, keepEnds: boolean): string[] {
  const lines: string[] = [];
  let start = 0;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are Python's line ends
  for (const end of text.matchAll(/\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g)) {
    const next = end.index + end[0].length;
    lines.push(text.slice(start, keepEnds ? next : end.index));
    start = next;
  }
  if (start < text.length) lines.push(text.slice(start));
  return lines;
}

export function partitionText(text: string, separator: Value, fromEnd: boolean): Tuple {
  const by = toSeparator(separator, "must be str");
  const at = fromEnd ? text.lastIndexOf(by) : text.indexOf(by);
  if (at < 0) return new Tuple(fromEnd ? ["", "", text] : [text, "", ""]);
  return new Tuple([text.slice(0, at), by, text.slice(at + by.length)]);
}

function toSeparator(separator: Value, requirement: string): string {
  if (typeof separator !== "string") fail("TypeError", `${requirement}, not ${typeLabel(separator)}`);
  return separator === "" ? fail("ValueError", "empty separator") : separator;
}

export function joinText(separator: string, source: Value): string {
  if (!isIterable(source)) fail("TypeError", "can only join an iterable");
  const items = source instanceof Sequence ? source.items : toArray(source);
  // The engine's own join is slow to start.
  const isShort = items.length < 8;
  let text = "";
  for (let at = 0; at < items.length; at++) {
    const item = items[at] as Value;
    if (typeof item !== "string")
      fail("TypeError", `sequence item ${at}: expected str instance, ${typeLabel(item)} found`);
    if (isShort) text += at === 0 ? item : separator + item;
  }
  return isShort ? flattened(text) : items.join(separator);
}

export function stripText(text: string, characters: Value, name: "strip" | "lstrip" | "rstrip"): string {
  if (characters === null) return trimSpaces(text, name !== "rstrip", name !== "lstrip");
  if (typeof characters !== "string") fail("TypeError", `${name} arg must be None or str`);
  const unwanted = widePoints(characters) ?? characters;
  const points = typeof unwanted === "string" ? text : [...text];
  let [start, end] = [0, points.length];
  while (name !== "rstrip" && start < end && unwanted.includes(points[start] as string)) start++;
  while (name !== "lstrip" && end > start && unwanted.includes(points[end - 1] as string)) end--;
  return typeof points === "string" ? points.slice(start, end) : points.slice(start, end).join("");
}
