import { toSize } from "../../calls/arguments.ts";
import { callMethod } from "../../calls/call.ts";
import { refuseHash } from "../../collections/hashing.ts";
import { List } from "../../collections/sequences.ts";
import { toPosition } from "../../collections/slice.ts";
import { ambient } from "../../core/ambient.ts";
import { defineMethods, type MethodTable } from "../../core/definitions.ts";
import { type HashKey, type Operator, type Ordering, ShioObject } from "../../core/object.ts";
import { willChange } from "../../core/purity.ts";
import type { Json, Value } from "../../core/value.ts";
import { encode } from "../../crossing/encoding.ts";
import { toHost } from "../../crossing/host.ts";
import { fail } from "../../errors/exception.ts";
import { checkItemCount } from "../../errors/limits.ts";
import { toArray } from "../../iteration/iterator.ts";
import { typeLabel } from "../../operators/access.ts";
import { reprOnce } from "../../text/repr.ts";

type End = "left" | "right";

/** Its items are `slots` from `start` on. The gap before them is made and reclaimed in bulk, so both ends are cheap. */
export class Deque extends ShioObject {
  readonly born = ambient.epoch;
  private slots: Value[];
  private start = 0;
  private changes = 0;

  constructor(
    items: Value[],
    readonly most: number | null,
  ) {
    super();
    if (most !== null && most < 0) fail("ValueError", "maxlen must be non-negative");
    this.slots = items.slice(Math.max(0, items.length - (most ?? items.length)));
  }

  get typeName(): string {
    return "deque";
  }

  override get qualifiedTypeName(): string {
    return "collections.deque";
  }

  toList(): List {
    return new List(this.slots.slice(this.start));
  }

  push(end: End, item: Value): null {
    this.change();
    checkItemCount(this.len() + 1);
    if (end === "left" && this.start === 0) {
      this.start = this.slots.length + 1;
      this.slots = new Array<Value>(this.start).fill(null).concat(this.slots);
    }
    if (end === "left") this.slots[--this.start] = item;
    else this.slots.push(item);
    if (this.most !== null && this.len() > this.most) this.pop(end === "left" ? "right" : "left");
    return null;
  }

  extend(end: End, source: Value): null {
    for (const item of toArray(source)) this.push(end, item);
    return null;
  }

  pop(end: End): Value {
    if (this.len() === 0) fail("IndexError", "pop from an empty deque");
    this.change();
    const item = end === "left" ? this.slots[this.start++] : this.slots.pop();
    if (this.start > 32 + 4 * this.len()) this.adopt(this.toList());
    return item as Value;
  }

  /** Makes a change in the middle as a list would. */
  edit(method: string, args: Value[]): Value {
    this.change();
    const list = this.toList();
    callMethod(list, method, args);
    this.adopt(list);
    return null;
  }

  override len(): number {
    return this.slots.length - this.start;
  }

  override truthy(): boolean {
    return this.len() > 0;
  }

  override repr(): string {
    return reprOnce(
      this,
      "[...]",
      () => `deque(${this.toList().repr()}${this.most === null ? "" : `, maxlen=${this.most}`})`,
    );
  }

  override hashKey(): HashKey {
    return refuseHash(this);
  }

  override equals(other: Value): boolean {
    return other instanceof Deque && this.toList().equals(other.toList());
  }

  override order(ordering: Ordering, other: Value): boolean | undefined {
    return other instanceof Deque ? this.toList().order(ordering, other.toList()) : undefined;
  }

  override iterate(): Iterable<Value> {
    return this.walk(this.changes);
  }

  override reversed(): Iterable<Value> {
    return this.toList().reversed();
  }

  override getItem(index: Value): Value {
    return this.slots[this.start + this.position(index)] as Value;
  }

  override setItem(index: Value, item: Value): void {
    willChange(this);
    this.slots[this.start + this.position(index)] = item;
  }

  override deleteItem(index: Value): void {
    this.edit("pop", [this.position(index)]);
  }

  override binary(operator: Operator, other: Value, reflected: boolean): Value | undefined {
    const operand = operator === "+" ? other instanceof Deque && other.toList() : other;
    const result = this.toList().binary(operator, operand, reflected);
    return result === undefined ? undefined : new Deque(toArray(result), this.most);
  }

  override inPlace(operator: Operator, other: Value): boolean {
    if (operator === "+") this.extend("right", other);
    return operator === "+";
  }

  override attribute(name: string): Value | undefined {
    return name === "maxlen" ? this.most : undefined;
  }

  override copyWith(copyItem: (item: Value) => Value): Value {
    return new Deque(this.toList().items.map(copyItem), this.most);
  }

  override toHost(): unknown {
    return toHost(this.toList());
  }

  override encode(ordered: boolean): Json {
    return encode(this.toList(), ordered);
  }

  override get isUniform(): boolean {
    return true;
  }

  override methodTable(): MethodTable {
    return dequeMethods;
  }

  private *walk(changes: number): Iterable<Value> {
    for (let at = 0; this.changes === changes; at++) {
      if (at === this.len()) return;
      yield this.getItem(at);
    }
    fail("RuntimeError", "deque mutated during iteration");
  }

  private position(index: Value): number {
    const at = toPosition(index, this.len());
    if (at === undefined) fail("TypeError", `sequence index must be integer, not '${typeLabel(index)}'`);
    return at < 0 ? fail("IndexError", "deque index out of range") : at;
  }

  private change(): void {
    willChange(this);
    this.changes++;
  }

  private adopt({ items }: List): void {
    this.slots = items;
    this.start = 0;
  }
}

export const dequeMethods = defineMethods<Deque>({
  "append(item, /)": (self, item) => self.push("right", item),
  "appendleft(item, /)": (self, item) => self.push("left", item),
  "extend([iterable], /)": (self, source) => self.extend("right", source),
  "extendleft([iterable], /)": (self, source) => self.extend("left", source),
  "pop()": (self) => self.pop("right"),
  "popleft()": (self) => self.pop("left"),
  "rotate(n?, /)": (self, count = 1) => {
    const turns = toSize(count) % self.len();
    for (let turn = 0; turn < turns; turn++) self.push("left", self.pop("right"));
    for (let turn = 0; turn > turns; turn--) self.push("right", self.pop("left"));
    return null;
  },
  "insert(index, value, /)": (self, index, item) =>
    self.len() === self.most
      ? fail("IndexError", "deque already at its maximum size")
      : self.edit("insert", [index, item]),
  "remove(value, /)": (self, item) => self.edit("remove", [item]),
  "reverse()": (self) => self.edit("reverse", []),
  "clear()": (self) => self.edit("clear", []),
  "copy()": (self) => self.copyWith((item) => item),
  "count(value, /)": (self, item) => callMethod(self.toList(), "count", [item]),
  "index(value, start?, stop?, /)": (self, item, start = 0, stop = self.len()) =>
    callMethod(self.toList(), "index", [item, start, stop]),
});
