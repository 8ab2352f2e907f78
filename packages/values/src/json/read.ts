import { Dict } from "../collections/dict.ts";
import { List } from "../collections/sequences.ts";
import type { Value } from "../core/value.ts";
import { ExceptionType, exceptions, fail } from "../errors/exception.ts";
import { MAX_DEPTH } from "../errors/limits.ts";
import { Float } from "../numbers/float.ts";
import { parseInteger } from "../numbers/int.ts";
import { textLength, toPointOffset } from "../text/code-points.ts";

export interface JsonHooks {
  /** Makes the value of a number with a fraction or exponent, from its digits. */
  readonly float?: (digits: string) => Value;
  readonly int?: (digits: string) => Value;
  /** For `NaN`, `Infinity` and `-Infinity`. */
  readonly constant?: (name: string) => Value;
  readonly object?: (entries: [string, Value][]) => Value;
  /** False lets a string hold raw control characters. */
  readonly strict?: boolean;
}

let decodeError: ExceptionType | undefined;

export function jsonDecodeError(): ExceptionType {
  decodeError ??= new ExceptionType("json.decoder.JSONDecodeError", [exceptions.ValueError]);
  return decodeError;
}

/** Python's `json.loads`: `1` is an int of any size, `1.0` a float, and keys keep their order. */
export function parseJson(text: string, hooks: JsonHooks = {}): Value {
  return new Reader(text, hooks).readAll();
}

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|NaN|-?Infinity/y;
const literals = [null, true, false];
const escapes: Record<string, string> = { '"': '"', "\\": "\\", "/": "/", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

const [QUOTE, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT, END] = [34, 44, 58, 91, 93, 123, 125, -1];

class Reader {
  private at = 0;
  /** Objects at one depth mostly have the same keys, which they can then share. */
  private readonly lastKeys: (readonly string[])[] = [];

  constructor(
    private readonly text: string,
    private readonly hooks: JsonHooks,
  ) {}

  readAll(): Value {
    if (this.text.startsWith("\ufeff")) this.refuse("Unexpected UTF-8 BOM (decode using utf-8-sig)");
    const value = this.readValue(0);
    return this.peek() === END ? value : this.refuse("Extra data");
  }

  /** The next code unit after any space. */
  private peek(): number {
    for (; this.at < this.text.length; this.at++) {
      const unit = this.text.charCodeAt(this.at);
      if (unit !== 32 && unit !== 10 && unit !== 13 && unit !== 9) return unit;
    }
    return END;
  }

  private skip(unit: number): boolean {
    if (this.peek() !== unit) return false;
    this.at++;
    return true;
  }

  private readValue(depth: number): Value {
    if (depth > MAX_DEPTH) fail("RecursionError", `the JSON is nested more than ${MAX_DEPTH} deep`);
    if (this.skip(QUOTE)) return this.readString();
    if (this.skip(OPEN_OBJECT)) return this.readObject(depth);
    if (this.skip(OPEN_LIST)) return this.readList(depth);
    return this.readCount() ?? this.readWord();
  }

  /** A short run of digits, which most numbers are; undefined for anything else. */
  private readCount(): number | undefined {
    const { text, at } = this;
    let count = 0;
    for (let end = at; end < text.length && end < at + 10; end++) {
      const unit = text.charCodeAt(end);
      if (unit >= 48 && unit <= 57 && (count > 0 || end === at)) count = count * 10 + unit - 48;
      else if (end === at || unit === 46 || unit === 69 || unit === 101 || this.hooks.int) return undefined;
      else {
        this.at = end;
        return count;
      }
    }
    return undefined;
  }

  private readWord(): Value {
    NUMBER.lastIndex = this.at;
    if (NUMBER.test(this.text)) return this.readNumber(this.text.slice(this.at, NUMBER.lastIndex));
    const literal = literals.find((value) => this.text.startsWith(String(value), this.at));
    if (literal === undefined) this.refuse("Expecting value");
    this.at += String(literal).length;
    return literal;
  }

  private readNumber(digits: string): Value {
    this.at += digits.length;
    const number = Number(digits);
    const isWhole = Number.isInteger(number) || !Number.isFinite(number) ? !/[^-\d]/.test(digits) : false;
    const hook = isWhole ? this.hooks.int : /[Ny]$/.test(digits) ? this.hooks.constant : this.hooks.float;
    if (hook !== undefined) return hook(digits);
    if (!isWhole) return new Float(number);
    return Number.isSafeInteger(number) ? number + 0 : parseInteger(digits, 10);
  }

  private readList(depth: number): List {
    const items: Value[] = [];
    if (this.skip(CLOSE_LIST)) return new List(items);
    do items[items.length] = this.readValue(depth + 1);
    while (this.goesOn(CLOSE_LIST));
    return new List(items);
  }

  private readObject(depth: number): Value {
    const last = this.lastKeys[depth] ?? [];
    const items: Value[] = [];
    let keys = last;
    for (let more = !this.skip(CLOSE_OBJECT); more; more = this.goesOn(CLOSE_OBJECT)) {
      const key = this.readKey();
      if (keys === last && (items.length === last.length || key !== last[items.length]))
        keys = last.slice(0, items.length);
      if (keys !== last) (keys as string[]).push(key);
      items[items.length] = this.readValue(depth + 1);
    }
    const isRepeat = keys === last && items.length === last.length && !this.hooks.object;
    return isRepeat ? Dict.ofDistinct(last, items) : this.toObject(keys.slice(0, items.length), items, depth);
  }

  private toObject(keys: string[], items: Value[], depth: number): Value {
    const entries = keys.map((key, place): [string, Value] => [key, items[place] as Value]);
    if (this.hooks.object) return this.hooks.object(entries);
    const dict = Dict.from(entries);
    if (dict.size === keys.length) this.lastKeys[depth] = keys;
    return dict;
  }

  private readKey(): string {
    if (!this.skip(QUOTE)) this.refuse("Expecting property name enclosed in double quotes");
    const key = this.readString();
    return this.skip(COLON) ? key : this.refuse("Expecting ':' delimiter");
  }

  /** Passes a comma or the closer, and says whether it was a comma. */
  private goesOn(closer: number): boolean {
    return this.skip(COMMA) || (!this.skip(closer) && this.refuse("Expecting ',' delimiter"));
  }

  private readString(): string {
    const { text } = this;
    const opening = this.at - 1;
    let result = "";
    for (let start = this.at; this.at < text.length; ) {
      const unit = text.charCodeAt(this.at++);
      if (unit === 34) return result + text.slice(start, this.at - 1);
      if (unit < 32 && this.hooks.strict !== false) this.refuse("Invalid control character at", this.at - 1);
      if (unit !== 92 || this.at === text.length) continue;
      result += text.slice(start, this.at - 1) + this.readEscape();
      start = this.at;
    }
    this.refuse("Unterminated string starting at", opening);
  }

  private readEscape(): string {
    const letter = this.text.charAt(this.at++);
    if (letter !== "u") return escapes[letter] ?? this.refuse("Invalid \\escape", this.at - 2);
    const hex = this.text.slice(this.at, this.at + 4);
    if (!/^[0-9a-f]{4}$/i.test(hex)) this.refuse("Invalid \\uXXXX escape", this.at - 1);
    this.at += 4;
    return String.fromCharCode(Number.parseInt(hex, 16));
  }

  private refuse(message: string, offset = this.at): never {
    const lines = this.text.slice(0, offset).split("\n");
    const [pos, lineno, colno] = [toPointOffset(this.text, offset), lines.length, textLength(lines.at(-1) ?? "") + 1];
    const error = jsonDecodeError().create(`${message}: line ${lineno} column ${colno} (char ${pos})`);
    error.fields = new Map(Object.entries({ msg: message, doc: this.text, pos, lineno, colno }));
    throw error;
  }
}
