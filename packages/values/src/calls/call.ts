import { Dict } from "../collections/dict.ts";
import { List } from "../collections/sequences.ts";
import { ShioSet } from "../collections/set.ts";
import { ShioObject } from "../core/object.ts";
import { type Steps, Task } from "../core/suspension.ts";
import type { Keywords, Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { findMethod, getAttribute, typeLabel } from "../operators/access.ts";
import { Fn } from "./function.ts";

export function callOrSuspend(callee: Value, args: Value[], keywords?: Keywords): Value | Task {
  if (callee instanceof Fn) return callee.invoke(args, keywords);
  if (callee instanceof ShioObject && callee.invoke) return callee.invoke(args, keywords);
  fail("TypeError", `'${typeLabel(callee)}' object is not callable`);
}

export function callMethodOrSuspend(object: Value, name: string, args: Value[], keywords?: Keywords): Value | Task {
  const result = keywords === undefined ? callCommonMethod(object, name, args) : undefined;
  return result === undefined ? dispatchMethod(object, name, args, keywords) : result;
}

/** The hottest methods, without a look-up. The name is a constant where this is inlined, so at most one test is left. */
function callCommonMethod(object: Value, name: string, args: Value[]): Value | undefined {
  if (name === "append" && object instanceof List && args.length === 1) return object.append(args[0] as Value);
  if (name === "add" && object instanceof ShioSet && !object.frozen && args.length === 1)
    return object.add(args[0] as Value);
  const isGet = name === "get" && object instanceof Dict && object.constructor === Dict && args.length === 2;
  return isGet ? object.getOr(args[0] as Value, args[1] as Value) : undefined;
}

function dispatchMethod(object: Value, name: string, args: Value[], keywords: Keywords | undefined): Value | Task {
  if (typeof object === "object" && object !== null) {
    const field = object.attribute(name);
    if (field !== undefined) return callOrSuspend(field, args, keywords);
  }
  const method = findMethod(object, name);
  if (method !== undefined) return method.invokeOn(object, args, keywords);
  return callOrSuspend(getAttribute(object, name), args, keywords);
}

/** For where nothing can wait. */
export function call(callee: Value, args: Value[], keywords?: Keywords): Value {
  const result = callOrSuspend(callee, args, keywords);
  return result instanceof Task ? finishNow(result.steps) : result;
}

/** For where nothing can wait. */
export function callMethod(object: Value, name: string, args: Value[], keywords?: Keywords): Value {
  const result = callMethodOrSuspend(object, name, args, keywords);
  return result instanceof Task ? finishNow(result.steps) : result;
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
  const results: Value[] = [];
  function* resume(pending: Task): Steps {
    results.push(yield* pending.steps);
    for (const item of items.slice(results.length)) results.push(yield* settle(callOrSuspend(callee, [item])));
    return proceed(results);
  }
  for (const item of items) {
    const result = callOrSuspend(callee, [item]);
    if (result instanceof Task) return new Task(resume(result));
    results.push(result);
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
