// The small operations that compiled code needs beyond those of the values.

import {
  ambient,
  contains,
  containsOrSuspend,
  Dict,
  type Exception,
  exceptions,
  Fn,
  fail,
  List,
  ShioModule,
  ShioObject,
  type Steps,
  Task,
  toRaised,
  type Value,
} from "@shio/values";
import { currentStrand, type Strand } from "./strand.ts";

export function unbound(name: string, kind: "global" | "local" | "free"): never {
  if (kind === "global") fail("NameError", `name '${name}' is not defined`);
  const message = `cannot access ${kind} variable '${name}' where it is not associated with a value`;
  return kind === "local" ? fail("UnboundLocalError", message) : fail("NameError", `${message} in enclosing scope`);
}

/** Guards an assignment through `nonlocal`, as changes to a container are guarded. */
export function rebind(born: number, name: string, value: Value): Value {
  return born < ambient.floor ? currentStrand().refuseChangeOf(`a variable, '${name}',`) : value;
}

export function suspending(name: string, signature: string, steps: (...args: never[]) => Steps): Fn {
  return new Fn(name, signature, (...args) => new Task(steps(...args)), true);
}

/** From keys and values in turn. */
export function dictOf(parts: readonly Value[]): Dict {
  const dict = new Dict();
  for (let index = 0; index < parts.length; index += 2) dict.set(parts[index] ?? null, parts[index + 1] ?? null);
  return dict;
}

/** Takes its operands in the order that they are written, and so evaluated. */
export function isIn(item: Value, container: Value): boolean {
  return contains(container, item);
}

export function isInOrSuspend(item: Value, container: Value): Steps<boolean> {
  return containsOrSuspend(container, item);
}

export function assertion(...message: Value[]): Exception {
  return exceptions.AssertionError.create(...message);
}

/** The exception that each strand's innermost `except` or `finally` is handling. */
const handled = new WeakMap<Strand, Exception | undefined>();

/** Gives what `endHandling` must be given. A `finally` that nothing was raised into leaves things as they are. */
export function beginHandling(exception: Exception | undefined): Exception | undefined {
  const outer = handled.get(currentStrand());
  handled.set(currentStrand(), exception ?? outer);
  return outer;
}

export function endHandling(outer: Exception | undefined): void {
  handled.set(currentStrand(), outer);
}

/** What a bare `raise` throws. */
export function reraised(): Exception {
  return handled.get(currentStrand()) ?? exceptions.RuntimeError.create("No active exception to reraise");
}

export function raisedFrom(raised: Value, cause: Value): Exception {
  const exception = toRaised(raised);
  exception.cause = cause === null ? null : toRaised(cause);
  return exception;
}

export function imported(module: Value, name: string): Value {
  const found = module instanceof ShioObject ? module.attribute(name) : undefined;
  if (found !== undefined) return found;
  const from = module instanceof ShioModule ? ` from '${module.name}'` : "";
  return fail("ImportError", `cannot import name '${name}'${from}`);
}

export function argv(): Value {
  const strand = currentStrand();
  return strand.learn("argv", "argv", () => new List([...strand.session.platform.argv]));
}
