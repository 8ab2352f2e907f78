import { Dict } from "../collections/dict.ts";
import { ShioObject } from "../core/object.ts";
import { type Steps, Task } from "../core/suspension.ts";
import type { Keywords, Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { getAttribute, typeLabel } from "../operators/access.ts";
import { entryOf } from "./direct.ts";
import { Fn } from "./function.ts";
import { ONE_ITEM } from "./shape.ts";

export function callOrSuspend(callee: Value, args: Value[], keywords?: Keywords): Value | Task {
  if (callee instanceof Fn) return callee.invoke(args, keywords);
  if (callee instanceof ShioObject && callee.invoke) return callee.invoke(args, keywords);
  fail("TypeError", `'${typeLabel(callee)}' object is not callable`);
}

export function callMethodOrSuspend(object: Value, name: string, args: Value[], keywords?: Keywords): Value | Task {
  return callOrSuspend(getAttribute(object, name), args, keywords);
}

/** For where nothing can wait. */
export function call(callee: Value, args: Value[], keywords?: Keywords): Value {
  return atOnce(callOrSuspend(callee, args, keywords));
}

/** For where nothing can wait. */
export function callMethod(object: Value, name: string, args: Value[], keywords?: Keywords): Value {
  return atOnce(callMethodOrSuspend(object, name, args, keywords));
}

/** The result of a call that cannot wait. */
export function atOnce(result: Value | Task): Value {
  return typeof result === "object" && result instanceof Task ? finishNow(result.steps) : result;
}

export function finishNow<Result>(steps: Steps<Result>): Result {
  const step = steps.next();
  return step.done ? step.value : refuseWait();
}

export function refuseWait(): never {
  fail("RuntimeError", "cannot wait for the host here; compute the value first and keep it in a variable or a list");
}

export function* settle(result: Value | Task): Steps {
  return result instanceof Task ? yield* result.steps : result;
}

/** Calls `callee` on each item, then `proceed` on the results. It becomes a task only once a call does. */
export function callEach(callee: Value, items: Value[], proceed: (results: Value[]) => Value): Value | Task {
  const results = new Array<Value>(items.length);
  function* resume(pending: Task, from: number): Steps {
    results[from] = yield* pending.steps;
    for (let at = from + 1; at < items.length; at++)
      results[at] = yield* settle(callOrSuspend(callee, [items[at] as Value]));
    return proceed(results);
  }
  const entry = entryOf(callee, ONE_ITEM);
  for (let at = 0; at < items.length; at++) {
    const result = entry(items[at]);
    if (result instanceof Task) return new Task(resume(result, at));
    results[at] = result;
  }
  return proceed(results);
}

/** `f(**mapping)` */
export function mergeKeywords(into: Map<string, Value>, mapping: Value): void {
  if (!(mapping instanceof Dict)) fail("TypeError", `argument after ** must be a mapping, not ${typeLabel(mapping)}`);
  for (const [key, value] of mapping.entries()) {
    if (typeof key !== "string") fail("TypeError", "keywords must be strings");
    if (into.has(key)) fail("TypeError", `got multiple values for keyword argument '${key}'`);
    into.set(key, value);
  }
}
