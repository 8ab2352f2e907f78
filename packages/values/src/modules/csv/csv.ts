import { byName } from "../../builtins/type.ts";
import { callMethod, callMethodOrSuspend, finishNow, settle } from "../../calls/call.ts";
import { defineFunctions } from "../../calls/function.ts";
import { Dict } from "../../collections/dict.ts";
import { List } from "../../collections/sequences.ts";
import { defineMethods, type MethodTable, variadic } from "../../core/definitions.ts";
import { ShioObject } from "../../core/object.ts";
import { type Steps, Task, Wait } from "../../core/suspension.ts";
import type { Keywords, Value } from "../../core/value.ts";
import { fail } from "../../errors/exception.ts";
import { type Flow, iterate, ShioIterator, toArray, toIterator } from "../../iteration/iterator.ts";
import { typeLabel } from "../../operators/access.ts";
import { repr, str } from "../../text/repr.ts";
import { csvError, type Dialect, quotings, toDialect } from "./dialect.ts";
import { RowParser, spellRow } from "./rows.ts";

/** An iterator with data fields, such as `line_num`. */
class Reader extends ShioIterator {
  constructor(
    kind: string,
    rows: Flow,
    private readonly field: (name: string) => Value | undefined,
  ) {
    super(kind, rows, true);
  }

  override attribute(name: string): Value | undefined {
    return this.field(name);
  }
}

function reader(source: Value, dialect: Value | undefined, options: Keywords): Reader {
  if (typeof source === "string") fail("TypeError", "csv reads lines, not one string; pass io.StringIO(text)");
  const [lines, parser] = [toIterator(source), new RowParser(toDialect(dialect, options))];
  let lineCount = 0;
  function* rows(): Flow {
    for (let line = lines.step(); line !== undefined; line = lines.step()) {
      if (line instanceof Wait) {
        yield line;
        continue;
      }
      if (typeof line !== "string") {
        throw csvError.create(
          `iterator should return strings, not ${typeLabel(line)} (the file should be opened in text mode)`,
        );
      }
      lineCount++;
      const row = parser.feed(line);
      if (row !== undefined) yield new List(row);
    }
    const last = parser.finish();
    if (last !== undefined) yield new List(last);
  }
  return new Reader("reader", rows(), (name) => (name === "line_num" ? lineCount : undefined));
}

function dictReader(
  source: Value,
  given: Value = null,
  restKey: Value = null,
  restValue: Value = null,
  dialect?: Value,
  options: Keywords = new Map(),
): Reader {
  const rows = reader(source, dialect, options);
  let heading = given;
  function* readHeading(): Steps {
    heading ??= (yield* rows.take()) ?? null;
    return heading;
  }
  function* dicts(): Flow {
    const names = toArray((yield* readHeading()) ?? "");
    const areDistinct = names.every((name) => typeof name === "string") && new Set(names).size === names.length;
    for (let row = rows.step(); row !== undefined; row = rows.step()) {
      if (row instanceof Wait) {
        yield row;
        continue;
      }
      const cells = toArray(row);
      const dict =
        areDistinct && cells.length === names.length
          ? Dict.ofDistinct(names as string[], cells)
          : Dict.from(names.map((name, at) => [name, cells[at] ?? restValue]));
      if (cells.length > names.length) dict.set(restKey, new List(cells.slice(names.length)));
      if (cells.length > 0) yield dict;
    }
  }
  return new Reader("DictReader", dicts(), (name) =>
    name === "fieldnames" ? finishNow(readHeading()) : rows.attribute(name),
  );
}

class Writer extends ShioObject {
  constructor(
    private readonly target: Value,
    private readonly dialect: Dialect,
    readonly cellsOf: (row: Value) => Value[],
    readonly heading?: Value[],
  ) {
    super();
  }

  get typeName(): string {
    return this.heading ? "DictWriter" : "writer";
  }

  write(cells: Value[]): Value | Task {
    return callMethodOrSuspend(this.target, "write", [spellRow(cells, this.dialect)]);
  }

  *writeAll(rows: Value): Steps {
    for (const row of iterate(rows)) yield* settle(this.write(this.cellsOf(row)));
    return null;
  }

  override methodTable(): MethodTable {
    return writerMethods;
  }
}

const writerMethods = defineMethods<Writer>({
  "writerow([row], /)": (self, row) => self.write(self.cellsOf(row)),
  "writerows([rows], /)": (self, rows) => new Task(self.writeAll(rows)),
  "writeheader()": (self) => self.write(self.heading ?? fail("AttributeError", "only a DictWriter has a header")),
});

function dictWriter(
  target: Value,
  names: Value,
  restValue: Value = "",
  extras: Value = "raise",
  dialect?: Value,
  options: Keywords = new Map(),
): Writer {
  if (extras !== "raise" && extras !== "ignore")
    fail("ValueError", `extrasaction (${str(extras)}) must be 'raise' or 'ignore'`);
  const heading = new List(toArray(names));
  const cellsOf = (row: Value): Value[] => {
    const unknown =
      extras === "raise" ? toArray(callMethod(row, "keys", [])).filter((key) => !heading.contains(key)) : [];
    if (unknown.length > 0)
      fail("ValueError", `dict contains fields not in fieldnames: ${unknown.map(repr).join(", ")}`);
    return heading.items.map((name) => callMethod(row, "get", [name, restValue]));
  };
  return new Writer(target, toDialect(dialect, options), cellsOf, heading.items);
}

export const members: [string, Value][] = [
  ...quotings.map((name, code): [string, Value] => [name, code]),
  ...byName(csvError),
  ...defineFunctions({
    "reader(csvfile, /, dialect?, **options)": variadic(reader),
    "DictReader(f, [fieldnames]?, restkey?, restval?, dialect?, **options)": variadic(dictReader),
    "writer(csvfile, /, dialect?, **options)": variadic(
      (target: Value, dialect: Value | undefined, options: Keywords) =>
        new Writer(target, toDialect(dialect, options), toArray),
    ),
    "DictWriter(f, [fieldnames], restval?, extrasaction?, dialect?, **options)": variadic(dictWriter),
  }),
];
