import type { MethodTable } from "./definitions.ts";
import type { Task } from "./suspension.ts";
import type { Json, Keywords, Value } from "./value.ts";

export type Operator = "+" | "-" | "*" | "/" | "//" | "%" | "**" | "<<" | ">>" | "&" | "|" | "^";
export type Ordering = "<" | "<=" | ">" | ">=";

/** Equal values have the same hash key, and unequal ones never do. An object stands for itself alone. */
export type HashKey = number | bigint | string | ShioObject;

/**
 * The base of every value that is not a JavaScript primitive. A subclass overrides what it supports.
 *
 * The values refer to each other in a circle, so while loading, a file of that circle may use only `core/`.
 */
export abstract class ShioObject {
  /** As `type(x).__name__` gives it. */
  abstract get typeName(): string;

  /** As error messages give it, such as `decimal.Decimal`. */
  get qualifiedTypeName(): string {
    return this.typeName;
  }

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

  hashKey(): HashKey {
    return this;
  }

  /** Present where a hash key is costly: a small int that equal values share, and unequal ones seldom do. */
  roughHash?(): number;

  /** A data field; undefined when there is none. Fields win over `methodTable`. */
  attribute(_name: string): Value | undefined {
    return undefined;
  }

  methodTable(): MethodTable | undefined {
    return undefined;
  }

  /** Whether all values of this class have the same methods, and no field hides one. */
  get isUniform(): boolean {
    return false;
  }

  /** Present on what can be called. */
  invoke?(args: Value[], keywords: Keywords | undefined): Value | Task;

  /** Whether calling or iterating over this may have to wait. */
  get suspends(): boolean {
    return false;
  }

  iterate?(): Iterable<Value>;
  reversed?(): Iterable<Value>;
  len?(): number;
  contains?(item: Value): boolean;
  getItem?(index: Value): Value;
  setItem?(index: Value, item: Value): void;
  deleteItem?(index: Value): void;
  formatWith?(spec: string): string;

  /** `this < other` and the like; undefined when the two have no order. */
  order?(ordering: Ordering, other: Value): boolean | undefined;

  /** `this + other`, or `other + this` when reflected; undefined when it does not apply. */
  binary?(operator: Operator, other: Value, reflected: boolean): Value | undefined;

  /** Does `this += other` or the like by changing this, and says whether it did. */
  inPlace?(operator: Operator, other: Value): boolean;

  unary?(operator: "-" | "+" | "abs"): Value | undefined;

  /** Present on a container: a deep copy, made with `copyItem`. */
  copyWith?(copyItem: (item: Value) => Value): Value;

  /** Present on what can cross to JavaScript. */
  toHost?(): unknown;

  /** Present on what can go into a record. */
  encode?(ordered: boolean): Json;
}

/**
 * Does what `extends` would, for a class whose values are made by the million; an interface of the same name tells the
 * type checker. Inside a `try`, where all compiled code runs, V8 cannot inline a constructor that calls `super`.
 */
export function inherit(derived: { prototype: ShioObject }, base: { prototype: ShioObject }): void {
  Object.setPrototypeOf(derived.prototype, base.prototype);
}
