import { Dict, Fn, fail, type Keywords, ShioObject, ShioType, Struct, type Value } from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import { noteClassified } from "../records/classes.ts";
import { conform } from "./conform.ts";

export type Type =
  | { kind: "str" | "int" | "float" | "bool" | "decimal" | "date" | "source" | "any" }
  | { kind: "choice"; options: readonly string[] }
  | { kind: "optional"; inner: Type }
  | { kind: "list"; item: Type }
  | { kind: "dict"; key: Type; item: Type }
  | { kind: "declared"; name: string; find(): Value | undefined };

/** A field, or an agent's parameter. */
export interface Slot {
  name: string;
  type: Type;
  dataClass: string | null;
  description: string | null;
  fallback: Value | undefined;
}

/** A value of a declared type is a dict, so it has these besides its fields. */
export const DICT_METHODS: ReadonlySet<string> = new Set(
  Object.keys(new Dict().methodTable().definitions).map((heading) => heading.slice(0, heading.indexOf("("))),
);

/** What a `type` statement binds. Calling it with the fields by name makes a value. */
export class DeclaredType extends ShioType {
  /** Refuses arguments that are not its fields, in Python's words. */
  private readonly binder: Fn;

  constructor(
    name: string,
    readonly description: string | null,
    readonly fields: readonly Slot[],
  ) {
    super(name);
    this.binder = new Fn(name, `*, ${fields.map((field) => `${field.name}?`).join(", ")}`, () => null);
  }

  isInstance(value: Value): boolean {
    return value instanceof Struct && value.declaredTypeName === this.name;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value {
    this.binder.invoke(args, keywords);
    const type: Type = { kind: "declared", name: this.name, find: () => this };
    const made = conform(type, Dict.from(keywords ?? []), this.name);
    noteClassified(currentStrand(), { type, dataClass: null }, made, null);
    return made;
  }
}

/** The `T` of `lookup(fn, T)`. */
export class TypeValue extends ShioObject {
  constructor(readonly type: Type) {
    super();
  }

  get typeName(): string {
    return "type";
  }
}

export function typeValue(type: Type): TypeValue {
  return new TypeValue(type);
}

export function declarationOf(type: Extract<Type, { kind: "declared" }>): DeclaredType {
  const found = type.find();
  return found instanceof DeclaredType ? found : fail("NameError", `the type '${type.name}' is not declared yet`);
}

/** A type as a program writes it. */
export function spell(type: Type): string {
  switch (type.kind) {
    case "choice":
      return type.options.map((option) => JSON.stringify(option)).join(" | ");
    case "optional":
      return `${spell(type.inner)}?`;
    case "list":
      return type.item.kind === "any" ? "list" : `list[${spell(type.item)}]`;
    case "dict":
      return type.item.kind === "any" ? "dict" : `dict[${spell(type.key)}, ${spell(type.item)}]`;
    case "declared":
      return type.name;
    default:
      return type.kind === "source" ? "Source" : type.kind;
  }
}
