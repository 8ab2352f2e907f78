import type { Reference, Variable } from "@shio/boundary";
import type { Name, Span } from "@shio/parser";
import { type Context, identifier, known, literal } from "./context.ts";

export function load(cx: Context, name: Name): string {
  const reference = known(cx.unit.names.references.get(name));
  const { variable } = reference;
  switch (variable.role) {
    case "global":
      return global(cx, variable.name);
    case "checks":
      return `${cx.frame(variable.scope)}.checks`;
    case "check":
      return checkResult(cx, variable, "valueSince");
    case "reading":
      return cx.call("open", guarded(cx, reference));
    default:
      return guarded(cx, reference);
  }
}

/** The variable as it is: a reading stays sealed. */
export function loadSealed(cx: Context, name: Name): string {
  const reference = known(cx.unit.names.references.get(name));
  return reference.variable.role === "reading" ? guarded(cx, reference) : load(cx, name);
}

/** An expression that assigns `value` to the name. */
export function store(cx: Context, name: Name, value: string): string {
  const { variable, scope } = known(cx.unit.names.references.get(name));
  const owner = variable.scope?.nearest("function", "rule", "agent", "main");
  const birth =
    owner && owner !== scope.nearest("function", "rule", "agent", "main") ? cx.births.get(owner) : undefined;
  return `${identifier(name.id)} = ${birth ? cx.call("rebind", birth, literal(name.id), value) : value}`;
}

/** Reads `code`, which holds the variable or stands for it, and raises if it is not bound yet. */
export function guarded(cx: Context, reference: Reference, code = identifier(reference.variable.name)): string {
  const { variable, scope, assigned } = reference;
  if (assigned && !variable.unbinds) return code;
  const [owner, user] = [variable.scope, scope].map((inner) =>
    inner?.nearest("module", "function", "comprehension", "rule", "agent", "main"),
  );
  const kind = owner?.kind === "module" ? "global" : owner === user ? "local" : "free";
  const raise = cx.call("unbound", literal(variable.name), literal(kind));
  // Until a module binds a name, as in `sum = sum(amounts)`, it means Python's built-in.
  const mayBeBuiltIn = kind === "global" && code === identifier(variable.name);
  const otherwise = mayBeBuiltIn ? `${cx.helper("builtins")}.get(${literal(variable.name)}) ?? ${raise}` : raise;
  return `(${code} === undefined ? ${otherwise} : ${code})`;
}

/** The names of an agent's checks and `when`s. The runtime knows each by its place in this list. */
export function checkNames(variables: Iterable<Variable>): string[] {
  return [...variables].filter((variable) => variable.role === "check").map((variable) => variable.name);
}

/** Inside a loop that runs the check, this turn's results; elsewhere, all of them. */
export function checkResult(cx: Context, variable: Variable, method: "valueSince" | "passedSince"): string {
  const isIn = (outer: Span): boolean =>
    variable.bindings.some(({ start, end }) => outer.start <= start && end <= outer.end);
  const loop = cx.loops.findLast(({ node, turn }) => turn && node.body.some(isIn));
  return `${cx.frame(variable.scope)}.results.${method}(${literal(variable.name)}, ${loop?.turn ?? 0})`;
}

/** `argv` comes from outside, so each use of it is journalled. */
function global(cx: Context, name: string): string {
  if (name === "argv") return cx.call("argv");
  cx.globals.add(name);
  return `$$${name}`;
}
