import { toInteger, toSize, toText } from "../calls/arguments.ts";
import { Dict } from "../collections/dict.ts";
import { List, Tuple } from "../collections/sequences.ts";
import { toBound } from "../collections/slice.ts";
import { defineMethods, type MethodDefinitions, variadic } from "../core/definitions.ts";
import type { Keywords, Value } from "../core/value.ts";
import { Exception, exceptions, fail, unsupported } from "../errors/exception.ts";
import { fillTemplate } from "../formatting/template.ts";
import { asInt } from "../numbers/int.ts";
import { getItem, typeLabel } from "../operators/access.ts";
import { capitalize, caseFold, isLowerText, isTitleText, isUpperText, swapCase, titleCase } from "./casing.ts";
import { HAN_NUMERALS, isAsciiText, OTHER_DIGITS, SPACES } from "./characters.ts";
import { codePointOf, repeatText, textLength, toUnitOffset, widePoints } from "./code-points.ts";
import { joinText, partitionText, splitLines, splitText, splitTextFromEnd, stripText } from "./splitting.ts";

/** `text[start:end]` and where it starts; undefined when `start` is past `end`, where not even "" is found. */
function windowOf(text: string, start: Value, end: Value): { part: string; offset: number } | undefined {
  if (start === null && end === null) return { part: text, offset: 0 };
  const size = textLength(text);
  const fromStart = (bound: number): number => (bound < 0 ? Math.max(bound + size, 0) : bound);
  const offset = fromStart(toBound(start) ?? 0);
  const stop = Math.min(fromStart(toBound(end) ?? size), size);
  if (offset > stop) return undefined;
  return { part: text.slice(toUnitOffset(text, offset), toUnitOffset(text, stop)), offset };
}

function finder(direction: "indexOf" | "lastIndexOf", mustFind: boolean): MethodDefinitions<string>[string] {
  return (text, wanted, start = null, end = null) => {
    const within = windowOf(text, start, end);
    const needle = toText(wanted);
    const at = within?.part[direction](needle) ?? -1;
    if (within === undefined || at < 0) return mustFind ? fail("ValueError", "substring not found") : -1;
    return within.offset + (widePoints(text) ? [...within.part.slice(0, at)].length : at);
  };
}

function countIn(text: string, wanted: Value, start: Value = null, end: Value = null): number {
  const part = windowOf(text, start, end)?.part;
  const needle = toText(wanted);
  if (part === undefined) return 0;
  if (needle === "") return textLength(part) + 1;
  let count = 0;
  for (let at = part.indexOf(needle); at >= 0; at = part.indexOf(needle, at + needle.length)) count++;
  return count;
}

function affixTest(name: "startswith" | "endswith"): MethodDefinitions<string>[string] {
  const has = (part: string | undefined, affix: string): boolean =>
    part !== undefined && (name === "startswith" ? part.startsWith(affix) : part.endsWith(affix));
  return (text, affix, start = null, end = null) => {
    const part = start === null && end === null ? text : windowOf(text, start, end)?.part;
    if (typeof affix === "string") return has(part, affix);
    if (!(affix instanceof Tuple)) {
      fail("TypeError", `${name} first arg must be str or a tuple of str, not ${typeLabel(affix)}`);
    }
    return affix.items.some((choice) => {
      if (typeof choice === "string") return has(part, choice);
      return fail("TypeError", `tuple for ${name} must only contain str, not ${typeLabel(choice)}`);
    });
  };
}

function replaceIn(text: string, from: Value, to: Value, count: Value = -1): string {
  const old = toText(from, "replace() argument 1");
  const replacement = toText(to, "replace() argument 2");
  const most = toSize(count);
  if (old !== "") return replaceUpTo(text, old, replacement, most);
  const gaps = ["", ...text, ""];
  return most < 0 ? gaps.join(replacement) : gaps.slice(0, most + 1).join(replacement) + gaps.slice(most + 1).join("");
}

function replaceUpTo(text: string, old: string, replacement: string, most: number): string {
  let result = "";
  let done = 0;
  for (let at = text.indexOf(old), left = most; at >= 0 && left !== 0; at = text.indexOf(old, done), left--) {
    result += text.slice(done, at) + replacement;
    done = at + old.length;
  }
  return result + text.slice(done);
}

/** `leftShare` says how much of the padding goes in front. */
function padder(leftShare: (padding: number, width: number) => number): MethodDefinitions<string>[string] {
  return (text, width, fill = " ") => {
    const padding = Math.max(0, toSize(width) - textLength(text));
    if (typeof fill !== "string")
      fail("TypeError", `The fill character must be a unicode character, not ${typeLabel(fill)}`);
    if (textLength(fill) !== 1) fail("TypeError", "The fill character must be exactly one character long");
    const left = leftShare(padding, toSize(width));
    return repeatText(fill, left) + text + repeatText(fill, padding - left);
  };
}

function expandTabs(text: string, tabSize: Value = 8): string {
  const size = toSize(tabSize);
  let [result, column] = ["", 0];
  for (const character of text) {
    const piece = character !== "\t" ? character : repeatText(" ", size > 0 ? size - (column % size) : 0);
    result += piece;
    column = character === "\n" || character === "\r" ? 0 : column + textLength(piece);
  }
  return result;
}

function translate(text: string, table: Value): string {
  return Array.from(text, (character) => {
    const found = lookUp(table, codePointOf(character));
    if (found === null || typeof found === "string") return found ?? "";
    const point = asInt(found) ?? fail("TypeError", "character mapping must return integer, None or str");
    if (point < 0 || point > 0x10ffff) fail("ValueError", "character mapping must be in range(0x110000)");
    return String.fromCodePoint(Number(point));
  }).join("");
}

function lookUp(table: Value, point: number): Value {
  if (table instanceof Dict && table.typeName === "dict" && !table.contains(point)) return point;
  try {
    return getItem(table, point);
  } catch (thrown) {
    if (thrown instanceof Exception && exceptions.LookupError.isInstance(thrown)) return point;
    throw thrown;
  }
}

/** `str.maketrans` */
export function makeTranslation(from: Value, to?: Value, removed: Value = ""): Dict {
  if (to === undefined) {
    if (!(from instanceof Dict)) fail("TypeError", "if you give only one argument to maketrans it must be a dict");
    return Dict.from(Array.from(from.entries(), ([key, item]) => [toTranslationKey(key), item]));
  }
  const targets = Array.from(toText(to, "maketrans() argument 2"), codePointOf);
  const dropped = toText(removed, "maketrans() argument 3");
  if (typeof from !== "string")
    fail("TypeError", "first maketrans argument must be a string if there is a second argument");
  const sources = Array.from(from, codePointOf);
  if (sources.length !== targets.length) fail("ValueError", "the first two maketrans arguments must have equal length");
  const table = Dict.from(sources.map((point, at) => [point, targets[at] as number]));
  for (const character of dropped) table.set(codePointOf(character), null);
  return table;
}

function toTranslationKey(key: Value): Value {
  if (typeof key !== "string")
    return asInt(key) ?? fail("TypeError", "keys in translate table must be strings or integers");
  return textLength(key) === 1
    ? codePointOf(key)
    : fail("ValueError", "string keys in translate table must be of length 1");
}

/** Tests that a string is not empty and has only characters of a class. */
function only(characterClass: () => string): (text: string) => boolean {
  let other: RegExp | undefined;
  const ofAscii: boolean[] = [];
  const test = (text: string): boolean => {
    other ??= new RegExp(`[^${characterClass()}]`, "u");
    return text !== "" && !other.test(text);
  };
  return (text) => {
    if (text.length !== 1 || text.charCodeAt(0) > 127) return test(text);
    ofAscii[text.charCodeAt(0)] ??= test(text);
    return ofAscii[text.charCodeAt(0)] === true;
  };
}

export const textMethods = defineMethods<string>({
  "lower()": (text) => text.toLowerCase(),
  "upper()": (text) => text.toUpperCase(),
  "casefold()": (text) => caseFold(text),
  "capitalize()": (text) => capitalize(text),
  "title()": (text) => titleCase(text),
  "swapcase()": (text) => swapCase(text),
  "strip(chars?, /)": (text, characters = null) => stripText(text, characters, "strip"),
  "lstrip(chars?, /)": (text, characters = null) => stripText(text, characters, "lstrip"),
  "rstrip(chars?, /)": (text, characters = null) => stripText(text, characters, "rstrip"),
  "removeprefix(prefix, /)": (text, affix) => {
    const prefix = toText(affix, "removeprefix() argument");
    return text.startsWith(prefix) ? text.slice(prefix.length) : text;
  },
  "removesuffix(suffix, /)": (text, affix) => {
    const suffix = toText(affix, "removesuffix() argument");
    return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
  },
  "split(sep?, maxsplit?)": (text, by = null, most = -1) => new List(splitText(text, by, toSize(most))),
  "rsplit(sep?, maxsplit?)": (text, by = null, most = -1) => new List(splitTextFromEnd(text, by, toSize(most))),
  "splitlines(keepends?)": (text, keepEnds = false) => new List(splitLines(text, toInteger(keepEnds) !== 0)),
  "partition(sep, /)": (text, by) => partitionText(text, by, false),
  "rpartition(sep, /)": (text, by) => partitionText(text, by, true),
  "join([iterable], /)": (text, source) => joinText(text, source),
  "find(sub, start?, end?, /)": finder("indexOf", false),
  "rfind(sub, start?, end?, /)": finder("lastIndexOf", false),
  "index(sub, start?, end?, /)": finder("indexOf", true),
  "rindex(sub, start?, end?, /)": finder("lastIndexOf", true),
  "count(sub, start?, end?, /)": countIn,
  "startswith(prefix, start?, end?, /)": affixTest("startswith"),
  "endswith(suffix, start?, end?, /)": affixTest("endswith"),
  "replace(old, new, count?, /)": replaceIn,
  "ljust(width, fillchar?, /)": padder(() => 0),
  "rjust(width, fillchar?, /)": padder((padding) => padding),
  "center(width, fillchar?, /)": padder((padding, width) => Math.floor(padding / 2) + (padding & width & 1)),
  "zfill(width, /)": (text, width) => {
    const zeros = repeatText("0", toSize(width) - textLength(text));
    return /^[+-]/.test(text) ? text.charAt(0) + zeros + text.slice(1) : zeros + text;
  },
  "expandtabs(tabsize?)": expandTabs,
  "translate(table, /)": translate,
  "maketrans(x, y?, z?, /)": (_, from, to, removed) => makeTranslation(from, to, removed),
  "format(*args, **keywords)": variadic((text: string, args: Value[], keywords: Keywords) =>
    fillTemplate(text, args, (name) => keywords.get(name) ?? getItem(Dict.from(keywords), name)),
  ),
  "format_map(mapping, /)": (text, mapping) => fillTemplate(text, undefined, (name) => getItem(mapping, name)),
  "encode(encoding?, errors?)": () => unsupported("bytes; keep text as str"),
  "isalpha()": only(() => "\\p{L}"),
  "isalnum()": only(() => "\\p{L}\\p{N}"),
  "isdecimal()": only(() => "\\p{Nd}"),
  "isdigit()": only(() => `\\p{Nd}${OTHER_DIGITS}`),
  "isnumeric()": only(() => `\\p{N}${HAN_NUMERALS}`),
  "isspace()": only(() => SPACES),
  "isascii()": (text) => isAsciiText(text),
  "isprintable()": (text) => !/(?! )[\p{C}\p{Z}]/u.test(text),
  "isidentifier()": (text) => /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(text),
  "islower()": (text) => isLowerText(text),
  "isupper()": (text) => isUpperText(text),
  "istitle()": (text) => isTitleText(text),
});
