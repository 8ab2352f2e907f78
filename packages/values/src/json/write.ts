import { Dict } from "../collections/dict.ts";
import { List, Sequence } from "../collections/sequences.ts";
import { sortValues } from "../collections/sorting.ts";
import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { isCollection } from "../crossing/host.ts";
import { Moment } from "../dates/moments.ts";
import { fail } from "../errors/exception.ts";
import { toArray } from "../iteration/iterator.ts";
import { Float } from "../numbers/float.ts";
import { flattened } from "../text/code-points.ts";
import { str } from "../text/repr.ts";

export interface JsonStyle {
  /** Undefined for one line. */
  readonly indent: string | undefined;
  readonly itemSeparator: string;
  readonly keySeparator: string;
  readonly asciiOnly: boolean;
  readonly sortKeys: boolean;
  /** Spells NaN or an infinity, given its JavaScript name. */
  nonFinite(name: string): string;
  longInt(int: bigint): string;
  /** Gives a stand-in for a value that JSON has no form for. */
  replace(value: ShioObject): Value;
  /** Gives a stand-in for such a key, or undefined to leave its entry out. */
  replaceKey(key: ShioObject): string | undefined;
}

/** Ordinary JSON for people and other programs: order kept, exact digits, decimals and dates as strings. */
export function toPlainJson(value: Value, indent?: number): string {
  return writeJson(value, {
    indent: indent ? " ".repeat(indent) : undefined,
    itemSeparator: indent ? "," : ", ",
    keySeparator: ": ",
    asciiOnly: false,
    sortKeys: false,
    longInt: String,
    nonFinite: (name) => `"${name}"`,
    replace: (other) =>
      isCollection(other) ? new List(toArray(other)) : other instanceof Moment ? other.isoText() : other.str(),
    replaceKey: str,
  });
}

export function writeJson(value: Value, style: JsonStyle): string {
  return new Writer(style).write(value, "\n");
}

class Writer {
  private readonly open: ShioObject[] = [];
  private readonly labels = new Map<string, string>();

  constructor(private readonly style: JsonStyle) {}

  /** `margin` is what starts a line at this depth. */
  write(value: Value, margin: string): string {
    if (typeof value === "string") return this.quote(value);
    if (typeof value === "number") return `${value}`;
    if (typeof value === "bigint") return this.style.longInt(value);
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof Float)
      return Number.isFinite(value.value) ? value.repr() : this.style.nonFinite(String(value.value));
    if (this.open.includes(value)) fail("ValueError", "Circular reference detected");
    this.open.push(value);
    const text = this.writeObject(value, margin);
    this.open.pop();
    return text;
  }

  private writeObject(value: ShioObject, margin: string): string {
    const { indent, itemSeparator } = this.style;
    if (!(value instanceof Sequence || value instanceof Dict)) return this.write(this.style.replace(value), margin);
    const inner = indent === undefined ? margin : margin + indent;
    const start = value instanceof Dict ? "{" : "[";
    const end = value instanceof Dict ? "}" : "]";
    const between = indent === undefined ? itemSeparator : itemSeparator + inner;
    const parts = value instanceof Dict ? this.members(value, inner, between) : this.items(value, inner, between);
    return indent === undefined || parts === "" ? start + parts + end : start + inner + parts + margin + end;
  }

  private items({ items }: Sequence, margin: string, between: string): string {
    let text = "";
    for (const item of items) text += (text && between) + this.write(item, margin);
    return text;
  }

  private members(dict: Dict, margin: string, between: string): string {
    const keys = this.style.sortKeys ? sortValues(toArray(dict)) : dict.keyList();
    const items = this.style.sortKeys ? keys.map((key) => dict.get(key) as Value) : dict.itemList();
    let text = "";
    for (let place = 0; place < keys.length; place++) {
      const label = this.labelOf(keys[place] as Value);
      if (label !== undefined) text += (text && between) + label + this.write(items[place] as Value, margin);
    }
    return text;
  }

  /** A key in quotes, and what follows it. */
  private labelOf(key: Value): string | undefined {
    const name = this.nameOf(key);
    if (name === undefined) return undefined;
    let label = this.labels.get(name);
    if (label === undefined) {
      label = flattened(this.quote(name) + this.style.keySeparator);
      if (this.labels.size < 100) this.labels.set(name, label);
    }
    return label;
  }

  private nameOf(key: Value): string | undefined {
    if (typeof key === "string") return key;
    return key instanceof ShioObject && !(key instanceof Float) ? this.style.replaceKey(key) : this.write(key, "");
  }

  private quote(text: string): string {
    if (isPlainText(text)) return `"${text}"`;
    const quoted = JSON.stringify(text);
    const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
    return this.style.asciiOnly ? quoted.replace(/[^ -~]/g, escapeUnit) : quoted;
  }
}

/** Whether it is all printable ASCII that needs no escape. */
function isPlainText(text: string): boolean {
  if (text.length > 24) return !/[^ !#-[\]-~]/.test(text);
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    if (unit < 32 || unit > 126 || unit === 34 || unit === 92) return false;
  }
  return true;
}
