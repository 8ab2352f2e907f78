import { ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";

export class ShioModule extends ShioObject {
  constructor(
    readonly name: string,
    readonly members: ReadonlyMap<string, Value>,
  ) {
    super();
  }

  get typeName(): string {
    return "module";
  }

  override repr(): string {
    return `<module '${this.name}'>`;
  }

  override attribute(name: string): Value | undefined {
    return name === "__name__" ? this.name : this.members.get(name);
  }
}
