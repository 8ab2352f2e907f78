// A call with a known number of positional arguments needs no array and no binding: compiled code asks for the
// JavaScript function, and calls it itself. The engine then sees one target at each site, and can inline it.

import { BuiltinType } from "../builtins/type.ts";
import type { Value } from "../core/value.ts";
import { findMethod, getAttribute } from "../operators/access.ts";
import { callOrSuspend } from "./call.ts";
import { Fn, type Loose } from "./function.ts";

/** What calls `callee` with `count` arguments. `waits` says whether one may be an iterator that waits. */
export function entryOf(callee: Value, count: number, waits: boolean): Loose {
  const fn = callee instanceof Fn ? callee : callee instanceof BuiltinType ? callee.construct : undefined;
  return fn?.entry(count, waits) ?? generalEntry(callee);
}

function generalEntry(callee: Value): Loose {
  return (...args) => callOrSuspend(callee, args as Value[]);
}

/** One place that calls a method. Its entries take the object, then the arguments. */
export class MethodSite {
  /** While the object's constructor is `owner`, `entry` serves without a look-up. */
  owner: unknown = MethodSite;
  entry: Loose | undefined = undefined;

  constructor(
    private readonly name: string,
    private readonly count: number,
    private readonly waits: boolean,
  ) {}

  find(object: Value): Loose {
    const field = typeof object === "object" ? object?.attribute(this.name) : undefined;
    const method = field === undefined ? findMethod(object, this.name) : undefined;
    if (method === undefined) return withoutSelf(field === undefined ? getAttribute(object, this.name) : field);
    const entry = method.entry(this.count, this.waits);
    if (typeof object !== "object" || object?.isUniform) {
      this.owner = object?.constructor;
      this.entry = entry;
    }
    return entry;
  }
}

function withoutSelf(callee: Value): Loose {
  return (_, ...args) => callOrSuspend(callee, args as Value[]);
}
