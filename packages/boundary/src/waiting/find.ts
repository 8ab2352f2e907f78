// Finds the code that may have to wait for the host, so that all the rest can be plain synchronous JavaScript.
//
// Every variable and expression is a cell with three facts. `holds`: it may be or contain a host object, or a function
// or iterator that waits. `stored`: such a thing may be put into it. `fed`: it may be called with such a thing. The
// first flows the way that values do; the other two flow back to wherever the value came from. The whole program is
// one graph of facts that imply each other, and one search from the host's imports and agents' parameters settles it.
// It errs toward waiting, which costs only speed.

import type { Call, Expression } from "@shio/parser";
import type { Scope } from "../names/scope.ts";
import type { Unit } from "../program/unit.ts";
import { Builder } from "./builder.ts";
import { Graph } from "./graph.ts";

export interface Waiting {
  /** Whether a call may wait, or iterating over an expression may. */
  calls(call: Call): boolean;
  iterates(expression: Expression): boolean;
  /** Whether anything in a scope may wait. */
  within(scope: Scope): boolean;
}

export function findWaiting(units: readonly Unit[]): Waiting {
  const graph = new Graph();
  for (const unit of units) new Builder(graph, unit).statements(unit.module.body);
  graph.always.establish();
  return {
    calls: (call) => graph.calls.get(call)?.established ?? false,
    iterates: (expression) => graph.iterations.get(expression)?.established ?? false,
    within: (scope) => graph.waits(scope).established,
  };
}
