import { ShioObject } from "../core/object.ts";
import { BuiltinType } from "./type.ts";

/** The only value of its type. */
class Singleton extends ShioObject {
  constructor(
    readonly typeName: string,
    private readonly name: string,
  ) {
    super();
    new BuiltinType(typeName, { construct: ["", () => this] });
  }

  override repr(): string {
    return this.name;
  }
}

export const ELLIPSIS: ShioObject = new Singleton("ellipsis", "Ellipsis");
export const NOT_IMPLEMENTED: ShioObject = new Singleton("NotImplementedType", "NotImplemented");
