import type { TableStamp } from "@shio/ledger";
import type { Table } from "@shio/policy";
import { decode, type ExceptionName, Fn, fail, repr, ShioObject, toText, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import { raising } from "../records/governance.ts";

export const inForce = new Fn("in_force", "name, /", (given: Value) => {
  const name = toText(given, "a table's name");
  const { run } = currentStrand();
  if (!run) fail("BoundaryError", "in_force() goes by the date of a decision, so it belongs in an agent");
  if (!run.governance) {
    fail("RegulatedError", `the table "${name}" needs policies: name their folder with --policies or SHIO_POLICIES`);
  }
  const { rules, tables } = run.governance;
  const table = raising("RegulatedError", () => rules.table(name));
  const stamp = tables.get(name) ?? { ...table.stamp, values: Object.create(null) };
  tables.set(name, stamp);
  return new TableValue(table, stamp);
});

/** One version of a table. Each value that is read goes into the run's stamp of it. */
class TableValue extends ShioObject {
  constructor(
    private readonly table: Table,
    private readonly stamp: TableStamp,
  ) {
    super();
  }

  get typeName(): string {
    return "table";
  }

  override repr(): string {
    return `<table ${repr(this.stamp.name)} version ${this.stamp.version}>`;
  }

  override attribute(name: string): Value {
    return this.read(name, "AttributeError");
  }

  override getItem(key: Value): Value {
    return this.read(toText(key, "a table's key"), "LookupError");
  }

  private read(key: string, missing: ExceptionName): Value {
    const { values } = this.table;
    const value = values.get(key);
    if (value === undefined) fail(missing, `${this.repr()} has no '${key}'; it has ${[...values.keys()].join(", ")}`);
    this.stamp.values[key] = value;
    return decode(value);
  }
}
