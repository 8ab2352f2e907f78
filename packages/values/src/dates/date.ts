import { ShioObject } from "../core/object.ts";
import type { Json } from "../core/value.ts";

export class CivilDate extends ShioObject {
  constructor(readonly iso: string) {
    super();
  }

  static parse(text: string): CivilDate | undefined {
    const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
    return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text) ? new CivilDate(text) : undefined;
  }

  get typeName(): string {
    return "date";
  }

  override str(): string {
    return this.iso;
  }

  override toHost(): unknown {
    return this.iso;
  }

  override encode(): Json {
    return { $date: this.iso };
  }
}
