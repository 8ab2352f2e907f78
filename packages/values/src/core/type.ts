import { type Operator, ShioObject } from "./object.ts";
import type { Value } from "./value.ts";

/** What `type(x)` gives and `isinstance` takes. */
export abstract class ShioType extends ShioObject {
  readonly name: string;

  constructor(
    readonly qualifiedName: string,
    readonly bases: readonly ShioType[] = [],
  ) {
    super();
    this.name = qualifiedName.slice(qualifiedName.lastIndexOf(".") + 1);
  }

  get typeName(): string {
    return "type";
  }

  override repr(): string {
    return `<class '${this.qualifiedName}'>`;
  }

  override attribute(name: string): Value | undefined {
    return name === "__name__" ? this.name : undefined;
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    return TypeUnion.join(this, operator, other, reflected);
  }

  isSubtypeOf(other: ShioType): boolean {
    if (this === other) return true;
    for (const base of this.bases) if (base.isSubtypeOf(other)) return true;
    return false;
  }

  abstract isInstance(value: Value): boolean;
}

/** `int | str | None`, for `isinstance`. */
export class TypeUnion extends ShioObject {
  constructor(readonly choices: readonly (ShioType | null)[]) {
    super();
  }

  static join(self: ShioType | TypeUnion, operator: Operator, other: Value, reflected: boolean): Value | undefined {
    if (operator !== "|" || !(other === null || other instanceof ShioType || other instanceof TypeUnion)) return;
    const sides = reflected ? [other, self] : [self, other];
    return new TypeUnion([...new Set(sides.flatMap((side) => (side instanceof TypeUnion ? side.choices : [side])))]);
  }

  get typeName(): string {
    return "UnionType";
  }

  override repr(): string {
    return this.choices.map((choice) => choice?.qualifiedName ?? "None").join(" | ");
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    return TypeUnion.join(this, operator, other, reflected);
  }
}
