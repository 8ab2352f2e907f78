// A check changes nothing that it did not create. This pass reports the changes that can be seen in the source: it
// sums up each function as the variables from outside it that it changes, and the parameters that it changes, and
// follows calls by name. The runtime refuses whatever gets past it.

import type { Call, Def, Expression, Parameter, Span } from "@shio/parser";
import { type Scope, soleBinding, type Variable } from "../names/scope.ts";
import { definitionOf, importOf, type Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { childrenOf, type Node, walk } from "../tree/walk.ts";

/** The methods of lists, dicts and sets that change them. */
export const MUTATORS: ReadonlySet<string> = new Set([
  ...["append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse", "setdefault", "popitem", "subtract"],
  ...["add", "discard", "update", "difference_update", "intersection_update", "symmetric_difference_update"],
]);

interface Effect {
  at: Span;
  /** Null for a call of an agent. */
  changes: Variable | null;
  /** The function that the check calls, when the effect lies inside it. */
  through: string | null;
}

export function checkPurity(unit: Unit, report: Report): void {
  const finder = new EffectFinder();
  for (const scope of [...unit.names.scopes.values(), ...unit.names.heads.values()]) {
    if (scope.kind !== "claim" || !scope.node) continue;
    const parts = scope.node.kind === "For" ? [scope.node.iterable] : childrenOf(scope.node);
    for (const { at, changes, through } of finder.within(unit, parts)) {
      if (changes?.scope?.isInside(scope)) continue;
      const what = changes ? `changes '${changes.name}'` : "calls an agent";
      const hint = "A check only tests. Do this before the check or in a rule, or work on a copy.";
      report("impure-check", at, `a check must change nothing, but ${through ? `${through}()` : "this"} ${what}`, hint);
    }
  }
}

class EffectFinder {
  private readonly summaries = new Map<Def, Effect[]>();

  within(unit: Unit, nodes: readonly Node[]): Effect[] {
    const effects: Effect[] = [];
    for (const root of nodes) {
      walk(root, (node) => {
        if (node.kind === "Call") effects.push(...this.ofCall(unit, node));
        if (node.kind === "Assign" || node.kind === "Delete") effects.push(...ofTargets(unit, node.targets));
        if (node.kind === "AugmentedAssign") effects.push(...ofTargets(unit, [node.target]));
        return node.kind !== "Def";
      });
    }
    return effects;
  }

  private ofCall(unit: Unit, call: Call): Effect[] {
    const definition = definitionOf(unit, call.callee);
    const target = soleBinding(definition?.variable);
    if (target?.kind === "Agent") return [{ at: call, changes: null, through: null }];
    if (definition && target?.kind === "Def") {
      return this.summary(definition.unit, target).flatMap(({ changes }) => {
        const parameter = target.parameters.find((candidate) => changes?.bindings[0] === candidate);
        const effect = { at: call, through: target.name.id };
        if (!parameter) return [{ ...effect, changes }];
        const passed = rootOf(unit, argumentFor(call, target, parameter));
        return passed ? [{ ...effect, changes: passed }] : [];
      });
    }
    const { callee } = call;
    const changes = callee.kind === "Attribute" && MUTATORS.has(callee.name) ? rootOf(unit, callee.object) : undefined;
    return changes ? [{ at: call, changes, through: null }] : [];
  }

  /** One effect for each variable that a call of `def` visibly changes and did not create. */
  private summary(unit: Unit, def: Def): Effect[] {
    const known = this.summaries.get(def);
    if (known) return known;
    this.summaries.set(def, []);
    const scope = unit.names.scopes.get(def);
    const outward = this.within(unit, def.body).filter(({ changes }) => !changes || !scope || !isOwn(changes, scope));
    const distinct = [...new Map(outward.map((effect) => [effect.changes, effect])).values()];
    this.summaries.set(def, distinct);
    return distinct;
  }
}

/** A parameter is the caller's, unless the function assigns it anew. */
function isOwn(variable: Variable, scope: Scope): boolean {
  const first = variable.bindings[0];
  const isUntouchedParameter = variable.bindings.length === 1 && first && "mode" in first && first.mode !== "keywords";
  return variable.scope === scope ? !isUntouchedParameter : (variable.scope?.isInside(scope) ?? true);
}

function ofTargets(unit: Unit, targets: readonly Expression[]): Effect[] {
  return targets.flatMap((target) => {
    const reference = target.kind === "Name" ? unit.names.references.get(target) : undefined;
    const rebinds = reference?.scope.nonlocals.has(reference.variable.name) ? reference.variable : undefined;
    const changes = target.kind === "Subscript" ? rootOf(unit, target.object) : rebinds;
    return changes ? [{ at: target, changes, through: null }] : [];
  });
}

/** The variable that holds `a`, `a.b` or `a[i]`. A slice is a copy, and what was imported may be the host's. */
function rootOf(unit: Unit, expression: Expression | undefined): Variable | undefined {
  if (expression?.kind === "Attribute") return rootOf(unit, expression.object);
  if (expression?.kind === "Subscript" && expression.index.kind !== "Slice") return rootOf(unit, expression.object);
  const variable = expression?.kind === "Name" ? unit.names.references.get(expression)?.variable : undefined;
  return variable?.role === "global" || importOf(unit, variable) ? undefined : variable;
}

function argumentFor(call: Call, def: Def, parameter: Parameter): Expression | undefined {
  const keyword = call.keywords.find(({ name }) => name === parameter.name.id);
  return keyword?.value ?? call.args[def.parameters.indexOf(parameter)];
}
