import { Dict, Fn, fail, type Keywords, ShioObject, ShioType, Struct, type Task, type Value } from "@shio/values";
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

/** What a `type` statement binds. Calling it with the fields by name makes a value. */
export class DeclaredType extends ShioType {
  constructor(
    name: string,
    readonly description: string | null,
    readonly fields: readonly Slot[],
  ) {
    super(name);
  }

  isInstance(value: Value): boolean {
    return value instanceof Struct && value.declaredTypeName === this.name;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    const type: Type = { kind: "declared", name: this.name, find: () => this };
    const make = (): Value => {
      const made = conform(type, Dict.from(keywords ?? []), this.name);
      noteClassified(currentStrand(), { type, dataClass: null }, made, null);
      return made;
    };
    return new Fn(this.name, `*, ${this.fields.map(({ name }) => `${name}?`).join(", ")}`, make).invoke(args, keywords);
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
