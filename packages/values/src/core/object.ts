import type { Task } from "./suspension.ts";
import type { Json, Keywords, Value } from "./value.ts";

/** The base of every value that is not a JavaScript primitive. A subclass overrides what it supports. */
export abstract class ShioObject {
  /** As `type(x).__name__` and error messages give it. */
  abstract get typeName(): string;

  repr(): string {
    return `<${this.typeName}>`;
  }

  str(): string {
    return this.repr();
  }

  truthy(): boolean {
    return true;
  }

  equals(other: Value): boolean {
    return this === other;
  }

  /** A data field or a bound method; undefined when there is none. */
  attribute(_name: string): Value | undefined {
    return undefined;
  }

  /** Present on what can be called. */
  invoke?(args: Value[], keywords: Keywords | undefined): Value | Task;

  /** Whether calling or iterating over this may have to wait. */
  get suspends(): boolean {
    return false;
  }

  /** Present on what can cross to JavaScript. */
  toHost?(): unknown;

  /** Present on what can go into a record. */
  encode?(ordered: boolean): Json;
}
