import { BuiltinType, byName } from "../builtins/type.ts";
import { toSize, toText } from "../calls/arguments.ts";
import { List } from "../collections/sequences.ts";
import { Slice } from "../collections/slice.ts";
import { ambient } from "../core/ambient.ts";
import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { ShioObject } from "../core/object.ts";
import { willChange } from "../core/purity.ts";
import type { Value } from "../core/value.ts";
import { fail, unsupported } from "../errors/exception.ts";
import { toArray } from "../iteration/iterator.ts";
import { length } from "../operators/access.ts";
import { getTextItem, textLength } from "../text/code-points.ts";
import { repr } from "../text/repr.ts";

/** `io.StringIO`: text in memory, which is what `csv` reads and writes. */
class TextBuffer extends ShioObject {
  readonly born = ambient.epoch;
  /** Undefined once closed. */
  private content: string | undefined;
  private at = 0;

  constructor(
    initial: string,
    private readonly newline: Value,
  ) {
    super();
    if (newline !== null && newline !== "" && newline !== "\n") unsupported(`StringIO(newline=${repr(newline)})`);
    this.content = this.translated(initial);
  }

  get typeName(): string {
    return "StringIO";
  }

  override get qualifiedTypeName(): string {
    return "_io.StringIO";
  }

  override repr(): string {
    return "<_io.StringIO object>";
  }

  override attribute(name: string): Value | undefined {
    return name === "closed" ? this.content === undefined : super.attribute(name);
  }

  get text(): string {
    return this.content ?? fail("ValueError", "I/O operation on closed file");
  }

  get position(): number {
    return textLength(this.text.slice(0, this.at));
  }

  /** Where a read of `size` characters would end. */
  endOf(size: Value = null): number {
    const count = size === null ? -1 : toSize(size);
    if (count < 0) return this.text.length;
    return this.at + getTextItem(this.text.slice(this.at, this.at + 2 * count), new Slice(null, count, null)).length;
  }

  seek(position: number, whence: number): void {
    if (whence < 0 || whence > 2) fail("ValueError", `Invalid whence (${whence}, should be 0, 1 or 2)`);
    if (whence === 0 && position < 0) fail("ValueError", `Negative seek position ${position}`);
    if (whence !== 0 && position !== 0) fail("OSError", "Can't do nonzero cur-relative seeks");
    if (position > textLength(this.text)) unsupported("seeking past the end");
    if (whence === 0) this.moveTo(getTextItem(this.text, new Slice(null, position, null)).length);
    if (whence === 2) this.moveTo(this.text.length);
  }

  close(): void {
    willChange(this);
    this.content = undefined;
  }

  private translated(text: string): string {
    return this.newline === null ? text.replace(/\r\n?/g, "\n") : text;
  }

  /** Moves to `end`, and gives what was passed over. */
  moveTo(end: number): string {
    willChange(this);
    const passed = this.text.slice(this.at, end);
    this.at = end;
    return passed;
  }

  readLine(size?: Value): string {
    if (size === undefined && this.newline !== "")
      return this.moveTo(this.text.indexOf("\n", this.at) + 1 || this.text.length);
    const lineEnd = this.newline === "" ? /\r\n?|\n/g : /\n/g;
    lineEnd.lastIndex = this.at;
    return this.moveTo(Math.min(lineEnd.test(this.text) ? lineEnd.lastIndex : Infinity, this.endOf(size)));
  }

  write(added: string): void {
    willChange(this);
    const [text, piece] = [this.text, this.translated(added)];
    const after =
      this.at === text.length ? "" : getTextItem(text.slice(this.at), new Slice(textLength(piece), null, null));
    this.content = text.slice(0, this.at) + piece + after;
    this.at += piece.length;
  }

  override *iterate(): Iterable<Value> {
    for (let line = this.readLine(); line !== ""; line = this.readLine()) yield line;
  }

  override methodTable(): MethodTable {
    return bufferMethods;
  }
}

const bufferMethods = defineMethods<TextBuffer>({
  "getvalue()": (self) => self.text,
  "read(size?, /)": (self, size) => self.moveTo(self.endOf(size)),
  "readline(size?, /)": (self, size) => self.readLine(size),
  "readlines()": (self) => new List(toArray(self)),
  "write(s, /)": (self, text) => {
    self.write(toText(text));
    return length(text);
  },
  "writelines([lines], /)": (self, lines) => {
    for (const line of toArray(lines)) self.write(toText(line));
    return null;
  },
  "tell()": (self) => self.position,
  "seek(pos, whence?, /)": (self, position, whence = 0) => {
    self.seek(toSize(position), toSize(whence));
    return self.position;
  },
  "close()": (self) => {
    self.close();
    return null;
  },
});

export const members = byName(
  new BuiltinType("_io.StringIO", {
    construct: [
      "initial_value?, newline?",
      (text = null, newline = "\n") => new TextBuffer(toText(text ?? ""), newline),
    ],
  }),
);
