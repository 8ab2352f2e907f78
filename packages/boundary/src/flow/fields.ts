import type { Read, TypeExpression } from "@shio/parser";
import type { Unit } from "../program/unit.ts";
import { meaningOf } from "../rules/types.ts";

/** A reading, or a field of one. Lists and `?` add no level: `invoice.lines.amount` is the amount of any line. */
export class ReadingField {
  readonly kind = "field";
  private children: Map<string, ReadingField> | undefined;

  private constructor(
    readonly read: Read,
    /** As a program writes it, starting with the reading's name. */
    readonly path: string,
    /** Declared `unchecked`, or inside a field that is. */
    readonly unchecked: boolean,
    private readonly unit: Unit,
    private readonly type: TypeExpression,
  ) {}

  static of(unit: Unit, read: Read): ReadingField {
    return new ReadingField(read, read.name.id, false, unit, read.type);
  }

  /** Whether its length or truth says nothing of what it holds. */
  get isContainer(): boolean {
    const type = this.type.kind === "Optional" ? this.type.inner : this.type;
    return this.fields().size > 0 || (type.kind === "Named" && type.args.length > 0);
  }

  field(name: string): ReadingField | undefined {
    return this.fields().get(name);
  }

  /** The fields that hold the values themselves. */
  leaves(): ReadingField[] {
    const fields = [...this.fields().values()];
    return fields.length > 0 ? fields.flatMap((field) => field.leaves()) : [this];
  }

  private fields(): Map<string, ReadingField> {
    this.children ??= new Map(this.declared(this.type));
    return this.children;
  }

  private declared(type: TypeExpression): [string, ReadingField][] {
    if (type.kind !== "Named") return type.kind === "Optional" ? this.declared(type.inner) : [];
    const meaning = meaningOf(this.unit, type);
    if (meaning?.kind !== "declared") return type.args.flatMap((argument) => this.declared(argument));
    return meaning.declaration.fields.map(({ name, type: inner, unchecked }) => [
      name.id,
      new ReadingField(this.read, `${this.path}.${name.id}`, this.unchecked || unchecked, meaning.unit, inner),
    ]);
  }
}
