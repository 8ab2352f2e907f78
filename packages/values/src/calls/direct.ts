// A call whose arguments are all written out needs no array, no map and no binding: compiled code asks for the
// JavaScript function, and calls it itself. The engine then sees one target at each site, and can inline it.

import { BuiltinType } from "../builtins/type.ts";
import type { MethodTable } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { findMethod, getAttribute, methodTableOf } from "../operators/access.ts";
import { callOrSuspend } from "./call.ts";
import { Fn, type Loose } from "./function.ts";
import { type CallShape, splitArguments } from "./shape.ts";

/** What calls `callee` with arguments of this shape. */
export function entryOf(callee: Value, shape: CallShape): Loose {
  const fn = callee instanceof Fn ? callee : callee instanceof BuiltinType ? callee.construct : undefined;
  return fn?.entry(shape) ?? generalEntry(callee, shape);
}

function generalEntry(callee: Value, shape: CallShape): Loose {
  return (...args) => callOrSuspend(callee, ...splitArguments(shape, args));
}

/** One place that calls a method. Its entries take the object, then the arguments. */
export class MethodSite {
  /** While the object's constructor is `owner`, `entry` serves without a look-up. */
  owner: unknown = MethodSite;
  entry: Loose | undefined = undefined;
  /** The table that `entry` came from. */
  private table: MethodTable | undefined = undefined;

  constructor(
    private readonly name: string,
    private readonly shape: CallShape,
  ) {}

  find(object: Value): Loose {
    const field = typeof object === "object" ? object?.attribute(this.name) : undefined;
    if (field !== undefined) return this.withoutSelf(field);
    const table = methodTableOf(object);
    if (table === this.table && this.entry !== undefined) return this.entry;
    const method = findMethod(object, this.name);
    if (method === undefined) return this.withoutSelf(getAttribute(object, this.name));
    this.owner = typeof object !== "object" || object?.isUniform ? object?.constructor : MethodSite;
    this.table = table;
    this.entry = method.entry(this.shape);
    return this.entry;
  }

  private withoutSelf(callee: Value): Loose {
    return (_, ...args) => callOrSuspend(callee, ...splitArguments(this.shape, args));
  }
}
