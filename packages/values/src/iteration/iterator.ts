import { refuseWait } from "../calls/call.ts";
import { Dict } from "../collections/dict.ts";
import { Range } from "../collections/range.ts";
import { List, Sequence, Tuple } from "../collections/sequences.ts";
import { ambient } from "../core/ambient.ts";
import { defineMethods, type MethodTable } from "../core/definitions.ts";
import { Keyed } from "../core/keyed.ts";
import { ShioObject } from "../core/object.ts";
import { willChange } from "../core/purity.ts";
import { type Steps, Wait } from "../core/suspension.ts";
import type { Value } from "../core/value.ts";
import { Exception, exceptions, fail, unsupported } from "../errors/exception.ts";
import { checkItemCount } from "../errors/limits.ts";
import { typeLabel, typeName } from "../operators/access.ts";
import { widePoints } from "../text/code-points.ts";

/** Items, with a `Wait` among them wherever the next one is not ready yet. */
export type Flow<Result = void> = Generator<Value | Wait, Result, void>;

/** Gives the next item, a wait, or undefined at the end. */
export type Advance = () => Value | Wait | undefined;

/** Every Shio iterator: a generator expression, `iter(x)`, `map(...)`. It has no `return`, so no loop can close it. */
export class ShioIterator extends ShioObject {
  readonly born = ambient.epoch;
  private finished = false;
  private readonly advance: Advance;

  constructor(
    private readonly kind: string,
    source: Iterator<Value | Wait> | Advance,
    private readonly waits: boolean,
  ) {
    super();
    this.advance = typeof source === "function" ? source : advanceOf(source);
  }

  get typeName(): string {
    return this.kind;
  }

  override get suspends(): boolean {
    return this.waits;
  }

  override repr(): string {
    return `<${this.kind} object>`;
  }

  /** The next item, a wait, or undefined at the end. */
  step(): Value | Wait | undefined {
    willChange(this);
    if (this.finished) return undefined;
    try {
      const item = this.advance();
      if (item !== undefined) return item;
    } catch (thrown) {
      if (this.kind === "generator") throw leavingGenerator(thrown);
      if (!isStop(thrown)) throw thrown;
    }
    this.finished = true;
    return undefined;
  }

  /** The next item, once it is ready. */
  *take(): Steps<Value | undefined> {
    for (let item = this.step(); ; item = this.step()) {
      if (!(item instanceof Wait)) return item;
      yield item;
    }
  }

  close(): null {
    willChange(this);
    this.finished = true;
    return null;
  }

  override methodTable(): MethodTable | undefined {
    return this.kind === "generator" ? generatorMethods : undefined;
  }

  override iterate(): Iterable<Value> {
    // A cursor that may not wait gives only values.
    return new Cursor(this, false) as Iterable<Value>;
  }
}

const generatorMethods = defineMethods<ShioIterator>({
  "close()": (self) => self.close(),
  "send(value, /)": () => unsupported("send(); write next(generator)"),
  "throw(exception, /)": () => unsupported("throw(); close the generator and raise"),
});

/** What is raised outside a generator expression when `thrown` is raised inside it. */
export function leavingGenerator(thrown: unknown): unknown {
  return isStop(thrown) ? exceptions.RuntimeError.create("generator raised StopIteration") : thrown;
}

function isStop(thrown: unknown): boolean {
  return thrown instanceof Exception && thrown.type === exceptions.StopIteration;
}

function advanceOf(source: Iterator<Value | Wait>): Advance {
  return () => {
    const result = source.next();
    return result.done ? undefined : result.value;
  };
}

class Cursor implements IterableIterator<Value | Wait> {
  constructor(
    private readonly iterator: ShioIterator,
    private readonly passesWaits: boolean,
  ) {}

  [Symbol.iterator](): this {
    return this;
  }

  next(): IteratorResult<Value | Wait> {
    const value = this.iterator.step();
    if (typeof value === "object" && !this.passesWaits && value instanceof Wait) refuseWait();
    return { value, done: value === undefined } as IteratorResult<Value | Wait>;
  }
}

export function generator(source: Iterator<Value | Wait>, suspends: boolean): Value {
  return new ShioIterator("generator", source, suspends);
}

export function mayWait(value: unknown): boolean {
  return value instanceof ShioIterator && value.suspends;
}

export function isIterable(value: Value): boolean {
  return typeof value === "string" || (value instanceof ShioObject && value.iterate !== undefined);
}

export function iterate(value: Value): Iterable<Value> {
  if (typeof value === "object" && value?.iterate) return value.iterate();
  return typeof value === "string" ? value : fail("TypeError", `'${typeLabel(value)}' object is not iterable`);
}

/** What a compiled loop goes through: by position where it has a `length`, which is far quicker, and else by `next`. */
export function walk(value: Value): ArrayLike<Value> | Iterator<Value> {
  if (typeof value === "string") return widePoints(value) ?? value;
  const items = iterate(value);
  return Array.isArray(items) ? items : items[Symbol.iterator]();
}

export function iterateOrSuspend(value: Value): Iterable<Value | Wait> {
  return value instanceof ShioIterator ? new Cursor(value, true) : iterate(value);
}

/** `iter(value)` */
export function toIterator(value: Value): ShioIterator {
  if (value instanceof ShioIterator) return value;
  let at = 0;
  const source =
    value instanceof Sequence
      ? () => (at < value.items.length ? value.items[at++] : undefined)
      : iterate(value)[Symbol.iterator]();
  return new ShioIterator(value instanceof Dict ? "dict_keyiterator" : `${typeName(value)}_iterator`, source, false);
}

/** An iterator that may wait becomes a list; anything else is returned as it is. */
export function* drain(value: Value): Steps<Value> {
  if (!mayWait(value)) return value;
  const items: Value[] = [];
  for (const item of iterateOrSuspend(value)) {
    if (item instanceof Wait) yield item;
    else checkItemCount(items.push(item));
  }
  return new List(items);
}

/** Always a fresh array. */
export function toArray(value: Value): Value[] {
  if (value instanceof Sequence) return value.items.slice();
  if (value instanceof Keyed) return value.keyList().slice();
  if (value instanceof Range) checkItemCount(value.len());
  const items: Value[] = [];
  for (const item of iterate(value)) checkItemCount(items.push(item));
  return items;
}

/** Exactly `count` items. The array may be a tuple's own, so it is only for reading. */
export function unpack(value: Value, count: number): Value[] {
  return value instanceof Tuple && value.items.length === count ? value.items : unpackOthers(value, count);
}

function unpackOthers(value: Value, count: number): Value[] {
  if (value instanceof List && value.items.length === count) return value.items.slice();
  const items: Value[] = [];
  for (const item of iterate(checkUnpackable(value))) {
    if (items.push(item) > count) fail("ValueError", `too many values to unpack (expected ${count})`);
  }
  if (items.length < count) fail("ValueError", `not enough values to unpack (expected ${count}, got ${items.length})`);
  return items;
}

/** `before` items, a list of the middle ones, and `after` items. */
export function unpackStarred(value: Value, before: number, after: number): Value[] {
  const items = toArray(checkUnpackable(value));
  if (items.length < before + after) {
    fail("ValueError", `not enough values to unpack (expected at least ${before + after}, got ${items.length})`);
  }
  const end = items.length - after;
  return [...items.slice(0, before), new List(items.slice(before, end)), ...items.slice(end)];
}

function checkUnpackable(value: Value): Value {
  return isIterable(value) ? value : fail("TypeError", `cannot unpack non-iterable ${typeLabel(value)} object`);
}
