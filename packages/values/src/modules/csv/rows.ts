import { toFloat } from "../../builtins/types.ts";
import type { Value } from "../../core/value.ts";
import { Decimal } from "../../decimal/decimal.ts";
import { Float } from "../../numbers/float.ts";
import { asInt } from "../../numbers/int.ts";
import { str } from "../../text/repr.ts";
import { splitText } from "../../text/splitting.ts";
import { csvError, type Dialect } from "./dialect.ts";

type State = "row" | "field" | "plain" | "quoted" | "afterQuote" | "plainEscape" | "quotedEscape" | "lineEnd";

/** Takes lines one at a time, since a quoted field may run over several. */
export class RowParser {
  private state: State = "row";
  private fields: Value[] = [];
  private field = "";
  private isQuoted = false;

  constructor(private readonly dialect: Dialect) {}

  /** The row that this line completes, if it does. */
  feed(line: string): Value[] | undefined {
    const cells = this.state === "row" ? this.splitPlain(line) : undefined;
    if (cells !== undefined) return cells;
    for (const character of line) this.state = this.advance(character);
    if (this.state === "quoted" || (this.state === "plain" && /[\r\n]$/.test(line))) return undefined;
    if (this.state !== "plainEscape" && this.state !== "quotedEscape") return this.takeRow();
    this.state = this.advance("\n");
    return undefined;
  }

  /** The row that the end of the text cuts short, if any. */
  finish(): Value[] | undefined {
    if (this.state === "row") return undefined;
    if (this.dialect.strict) throw csvError.create("unexpected end of data");
    return this.takeRow();
  }

  /** Most lines have nothing in them but text and delimiters. Undefined for any other. */
  private splitPlain(line: string): string[] | undefined {
    const { delimiter, quotechar, escapechar, skipinitialspace, quoting } = this.dialect;
    if (escapechar !== undefined || skipinitialspace || quoting === "QUOTE_NONNUMERIC") return undefined;
    const body = line.slice(0, line.length - (line.endsWith("\r\n") ? 2 : line.endsWith("\n") ? 1 : 0));
    const isPlain = body !== "" && !/[\r\n]/.test(body) && (quotechar === undefined || !body.includes(quotechar));
    return isPlain ? splitText(body, delimiter, -1) : undefined;
  }

  private takeRow(): Value[] {
    if (this.state !== "row" && this.state !== "lineEnd") this.endField("row");
    const row = this.fields;
    [this.fields, this.state] = [[], "row"];
    return row;
  }

  private advance(character: string): State {
    const { state, dialect } = this;
    const isQuote = character === dialect.quotechar && dialect.quoting !== "QUOTE_NONE";
    const isLineEnd = character === "\n" || character === "\r";
    if (state === "plainEscape" || state === "quotedEscape")
      return this.keep(character, state === "plainEscape" ? "plain" : "quoted");
    if (state === "quoted") {
      if (character === dialect.escapechar) return "quotedEscape";
      return !isQuote ? this.keep(character, state) : dialect.doublequote ? "afterQuote" : "plain";
    }
    if (isLineEnd) return state === "row" || state === "lineEnd" ? "lineEnd" : this.endField("lineEnd");
    if (state === "lineEnd") {
      throw csvError.create(
        "new-line character seen in unquoted field - do you need to open the file with newline=''?",
      );
    }
    if (state === "afterQuote" && isQuote) return this.keep(character, "quoted");
    if (state === "row" || state === "field") {
      this.isQuoted = isQuote;
      if (isQuote) return "quoted";
      if (character === " " && dialect.skipinitialspace) return "field";
    }
    if (character === dialect.delimiter) return this.endField("field");
    if (state !== "afterQuote") return character === dialect.escapechar ? "plainEscape" : this.keep(character, "plain");
    if (dialect.strict) throw csvError.create(`'${dialect.delimiter}' expected after '${dialect.quotechar}'`);
    return this.keep(character, "plain");
  }

  private keep(character: string, next: State): State {
    this.field += character;
    return next;
  }

  private endField(next: State): State {
    const isNumber = this.dialect.quoting === "QUOTE_NONNUMERIC" && !this.isQuoted && this.field !== "";
    this.fields.push(isNumber ? toFloat(this.field) : this.field);
    this.field = "";
    return next;
  }
}

export function spellRow(row: Value[], dialect: Dialect): string {
  const line = row.map((value) => spellField(value, dialect)).join(dialect.delimiter);
  if (line !== "" || row.length === 0) return line + dialect.lineterminator;
  if (dialect.quoting === "QUOTE_NONE") throw csvError.create("single empty field record must be quoted");
  return `${dialect.quotechar}${dialect.quotechar}${dialect.lineterminator}`;
}

function spellField(
  value: Value,
  { delimiter, quotechar, escapechar, doublequote, lineterminator, quoting }: Dialect,
): string {
  const isNumber = value instanceof Float || value instanceof Decimal || asInt(value) !== undefined;
  let needsQuotes = quoting === "QUOTE_ALL" || (quoting === "QUOTE_NONNUMERIC" && !isNumber);
  const spelled = Array.from(str(value ?? ""), (character) => {
    if (![delimiter, quotechar, escapechar].includes(character) && !lineterminator.includes(character))
      return character;
    if (quoting === "QUOTE_NONE" || character === escapechar || (character === quotechar && !doublequote)) {
      if (escapechar === undefined) throw csvError.create("need to escape, but no escapechar set");
      return escapechar + character;
    }
    needsQuotes = true;
    return character === quotechar ? character + character : character;
  }).join("");
  return needsQuotes ? quotechar + spelled + quotechar : spelled;
}
