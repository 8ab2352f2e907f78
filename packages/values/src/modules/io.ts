import { BuiltinType, byName } from "../builtins/type.ts";
import { toText } from "../calls/arguments.ts";
import { List } from "../collections/sequences.ts";
import { Slice } from "../collections/slice.ts";
import { ambient } from "../core/ambient.ts";
import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { ShioObject } from "../core/object.ts";
import { willChange } from "../core/purity.ts";
import type { Value } from "../core/value.ts";
import { unsupported } from "../errors/exception.ts";
import { toArray } from "../iteration/iterator.ts";
import { length } from "../operators/access.ts";
import { getTextItem, textLength } from "../text/code-points.ts";
import { repr } from "../text/repr.ts";

/** `io.StringIO`: text in memory, which is what `csv` reads and writes. */
class TextBuffer extends ShioObject {
  readonly born = ambient.epoch;
  text: string;
  private at = 0;

  constructor(
    initial: string,
    private readonly newline: Value,
  ) {
    super();
    if (newline !== null && newline !== "" && newline !== "\n") unsupported(`StringIO(newline=${repr(newline)})`);
    this.text = this.translated(initial);
  }

  get typeName(): string {
    return "StringIO";
  }

  override get qualifiedTypeName(): string {
    return "_io.StringIO";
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

  readLine(): string {
    const lineEnd = this.newline === "" ? /\r\n?|\n/g : /\n/g;
    lineEnd.lastIndex = this.at;
    return this.moveTo(lineEnd.test(this.text) ? lineEnd.lastIndex : this.text.length);
  }

  write(added: string): void {
    willChange(this);
    const [text, piece] = [this.text, this.translated(added)];
    const after =
      this.at === text.length ? "" : getTextItem(text.slice(this.at), new Slice(textLength(piece), null, null));
    this.text = text.slice(0, this.at) + piece + after;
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
  "read()": (self) => self.moveTo(self.text.length),
  "readline()": (self) => self.readLine(),
  "readlines()": (self) => new List(toArray(self)),
  "write(s, /)": (self, text) => {
    self.write(toText(text));
    return length(text);
  },
  "seek(pos, /)": (self, position) => {
    if (position !== 0) unsupported("seeking to anywhere but the start");
    self.moveTo(0);
    return 0;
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
