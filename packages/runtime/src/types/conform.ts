// Turns a value into one of a given type, or says where it does not fit. A message names the place and the kind of
// value, never the value: it may be personal data.

import {
  CivilDate,
  copy,
  Decimal,
  Dict,
  Float,
  fail,
  fromBig,
  List,
  ShioObject,
  Struct,
  Tuple,
  typeName,
  type Value,
} from "@shio/values";
import { Source } from "../reads/source.ts";
import { type DeclaredType, declarationOf, type Slot, spell, type Type } from "./type.ts";

/** A number in a model's reply, as it was written. Its type decides what it becomes. */
export class Digits extends ShioObject {
  constructor(readonly text: string) {
    super();
  }

  get typeName(): string {
    return "number";
  }
}

export const NUMBER_PATTERN = "^\\s*-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]{1,3})?\\s*$";

const NUMBER = new RegExp(NUMBER_PATTERN);

class Misfit {
  readonly path: string[] = [];

  constructor(readonly problem: string) {}
}

/** `lenient` takes what models really write: a number in quotes, a choice in another letter case. */
export function conform(type: Type, value: Value, subject: string, lenient = false): Value {
  try {
    return convert(type, value, lenient);
  } catch (thrown) {
    if (!(thrown instanceof Misfit)) throw thrown;
    return fail("TypeError", `${subject}${thrown.path.reverse().join("")} ${thrown.problem}`);
  }
}

/** An agent's or a tool's arguments, each as its parameter's type. As in Python, a default of None needs no `?`. */
export function conformArguments(parameters: readonly Slot[], given: readonly (Value | undefined)[]): Value[] {
  return parameters.map(({ name, type, fallback }, index) => {
    const value = given[index] === undefined ? (fallback ?? null) : given[index];
    return value === null && fallback === null ? null : conform(type, value, name);
  });
}

function convert(type: Type, value: Value, lenient: boolean): Value {
  const converted = attempt(type, value, lenient);
  if (converted !== undefined) return converted;
  const isSpelling = typeof value === "string" && ["choice", "decimal", "date"].includes(type.kind);
  const wanted = type.kind === "date" ? "a date, written like 2027-01-31" : spell(type);
  throw new Misfit(`must be ${wanted}${isSpelling ? "" : `, not ${value === null ? "None" : typeName(value)}`}`);
}

function attempt(type: Type, value: Value, lenient: boolean): Value | undefined {
  switch (type.kind) {
    case "any":
      return value;
    case "str":
      return typeof value === "string" ? value : undefined;
    case "bool":
      return typeof value === "boolean" ? value : undefined;
    case "int":
      return typeof value === "number" || typeof value === "bigint" ? value : toWhole(digitsOf(value, lenient));
    case "float":
      return toFloat(value, lenient);
    case "decimal":
      return toDecimal(value);
    case "date":
      return typeName(value) === "date" ? value : typeof value === "string" ? toDate(value) : undefined;
    case "source":
      return value instanceof Source ? value : value instanceof Dict ? Source.fromFields(value) : undefined;
    case "choice":
      return typeof value === "string" ? toChoice(type.options, value, lenient) : undefined;
    case "optional":
      return value === null ? null : convert(type.inner, value, lenient);
    case "list":
      if (!(value instanceof List || value instanceof Tuple)) return undefined;
      return new List(value.items.map((item, index) => part(type.item, item, lenient, index)));
    case "dict":
      return value instanceof Dict ? toDict(type, value) : undefined;
    case "declared":
      return value instanceof Dict ? toStruct(declarationOf(type), value, lenient) : undefined;
  }
}

function part(type: Type, value: Value | undefined, lenient: boolean, step: string | number): Value {
  try {
    if (value === undefined) throw new Misfit("is missing");
    return convert(type, value, lenient);
  } catch (thrown) {
    if (thrown instanceof Misfit) thrown.path.push(typeof step === "number" ? `[${step}]` : `.${step}`);
    throw thrown;
  }
}

/** Fields that the type does not declare are left behind. */
function toStruct(declared: DeclaredType, given: Dict, lenient: boolean): Struct {
  const struct = new Struct(declared.name);
  for (const field of declared.fields) {
    const value = given.get(field.name);
    struct.set(field.name, part(field.type, value === undefined ? defaultOf(field) : value, lenient, field.name));
  }
  return struct;
}

function defaultOf({ type, fallback }: Slot): Value | undefined {
  if (fallback !== undefined) return copy(fallback);
  return type.kind === "optional" ? null : undefined;
}

function toDict(type: Extract<Type, { kind: "dict" }>, given: Dict): Dict {
  const entries = Array.from(given.entries(), ([key, item]): [Value, Value] => [
    part(type.key, key, false, "keys()"),
    part(type.item, item, false, "values()"),
  ]);
  return Dict.from(entries);
}

function digitsOf(value: Value, lenient: boolean): string | undefined {
  if (value instanceof Digits) return NUMBER.test(value.text) ? value.text : undefined;
  return lenient && typeof value === "string" && NUMBER.test(value) ? value.trim() : undefined;
}

/** `3.0` and `3e2` are whole; `3.5` is not. */
function toWhole(digits: string | undefined): Value | undefined {
  const exact = digits === undefined ? undefined : Decimal.parse(digits);
  if (!exact) return undefined;
  const scale = 10n ** BigInt(Math.abs(exact.exponent));
  if (exact.exponent < 0 && exact.coefficient % scale !== 0n) return undefined;
  const size = exact.exponent < 0 ? exact.coefficient / scale : exact.coefficient * scale;
  return fromBig(exact.negative ? -size : size);
}

/** NaN compares false with everything, so it would slip past a check such as `not amount > limit`. */
function toFloat(value: Value, lenient: boolean): Float | undefined {
  if (value instanceof Float) {
    if (Number.isFinite(value.value)) return value;
    throw new Misfit("must be a finite number");
  }
  const isWhole = typeof value === "number" || typeof value === "bigint";
  const number = Number(isWhole ? value : digitsOf(value, lenient));
  return Number.isFinite(number) ? new Float(number) : undefined;
}

/** A decimal crosses to the host as a string, so it may come back as one. */
function toDecimal(value: Value): Decimal | undefined {
  const digits = digitsOf(value, true);
  if (digits !== undefined) return Decimal.parse(digits);
  return typeof value === "boolean" ? undefined : Decimal.coerce(value);
}

function toDate(text: string): CivilDate | undefined {
  return /^\d{4}-\d\d-\d\d$/.test(text) ? CivilDate.parse(text) : undefined;
}

function toChoice(options: readonly string[], value: string, lenient: boolean): string | undefined {
  if (options.includes(value)) return value;
  const near = lenient ? options.filter((option) => option.toLowerCase() === value.toLowerCase()) : [];
  return near.length === 1 ? near[0] : undefined;
}
