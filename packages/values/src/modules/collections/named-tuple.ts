import { tupleType } from "../../builtins/types.ts";
import { Fn } from "../../calls/function.ts";
import { NamedTuple } from "../../collections/sequences.ts";
import type { Task } from "../../core/suspension.ts";
import { ShioType } from "../../core/type.ts";
import type { Keywords, Value } from "../../core/value.ts";
import { fail } from "../../errors/exception.ts";
import { toArray } from "../../iteration/iterator.ts";
import { repr, str } from "../../text/repr.ts";

/** `collections.namedtuple` */
export function namedTupleType(name: Value, names: Value, defaults: Value = null): Value {
  const fields = typeof names === "string" ? (names.match(/[^\s,]+/g) ?? []) : toArray(names).map(str);
  const invalid = [str(name), ...fields].find((word) => !/^\p{XID_Start}\p{XID_Continue}*$/u.test(word));
  if (invalid !== undefined)
    fail("ValueError", `Type names and field names must be valid identifiers: ${repr(invalid)}`);
  if (new Set(fields).size < fields.length) fail("ValueError", "Encountered duplicate field name");
  const fallbacks = defaults === null ? [] : toArray(defaults);
  if (fallbacks.length > fields.length) fail("TypeError", "Got more default values than field names");
  return new NamedTupleType(str(name), fields, fallbacks);
}

class NamedTupleType extends ShioType {
  private readonly construct: Fn;

  constructor(name: string, fields: readonly string[], defaults: readonly Value[]) {
    super(`__main__.${name}`, [tupleType]);
    const required = fields.length - defaults.length;
    const signature = fields.map((field, at) => (at < required ? field : `${field}?`)).join(", ");
    this.construct = new Fn(name, signature, (...given: (Value | undefined)[]) => {
      const items = fields.map((_, at) => (given[at] === undefined ? defaults[at - required] : given[at]) ?? null);
      return new NamedTuple(name, fields, items, this);
    });
  }

  isInstance(value: Value): boolean {
    return value instanceof NamedTuple && value.type === this;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    return this.construct.invoke(args, keywords);
  }
}
