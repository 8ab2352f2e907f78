import type { Span } from "../diagnostics/source.ts";
import type { BinaryOperator, Call, Expression, Name } from "../syntax/expressions.ts";
import type { ImportFrom, Statement } from "../syntax/statements.ts";
import type { Progress } from "./progress.ts";
import { toSingleTarget, toTarget, toValue } from "./targets.ts";

type Assigned = Expression | { kind: "ToolCall"; call: Call };

/** What follows a statement's first expression: `= a = b`, `: T = a` or `+= a`. */
type Tail = { values: Assigned[]; annotated?: true } | { operator: BinaryOperator | "@"; value: Expression };

/** `first` is null for a quoted module. */
type ModuleName = Span & { path: string; first: Name | null };

/** These only serve annotations, which are dropped. */
const IGNORED_MODULES = new Set(["__future__", "typing"]);

export function toStatement(p: Progress, first: Expression, tail: Tail | null, span: Span): Statement {
  const { start, end } = span;
  if (tail === null) return { kind: "Expression", value: toValue(p, first), start, end };
  if ("values" in tail) {
    if (tail.annotated) toSingleTarget(p, first, "annotated");
    return toAssignment(p, first, tail.values, span);
  }
  const { operator, value } = tail;
  if (operator === "@") p.fail("matrix-product", span);
  const target = toSingleTarget(p, first, `changed with '${operator}='`);
  return { kind: "AugmentedAssign", target, operator, value, start, end };
}

function toAssignment(p: Progress, first: Expression, rest: Assigned[], { start, end }: Span): Statement {
  const value = rest.at(-1);
  if (value === undefined) return { kind: "Pass", start, end };
  const targets = [first, ...rest.slice(0, -1)].map((target) =>
    target.kind === "ToolCall" ? p.fail("tool-call", target.call) : toTarget(p, target),
  );
  if (value.kind !== "ToolCall") return { kind: "Assign", targets, value: toValue(p, value), start, end };
  if (targets.length > 1) p.fail("tool-call", value.call);
  return { kind: "ToolCall", call: value.call, result: first, start, end };
}

export function toImport(p: Progress, module: ModuleName, alias: Name | null, { start, end }: Span): Statement {
  if (IGNORED_MODULES.has(module.path)) return { kind: "Pass", start, end };
  const name = alias ?? module.first ?? p.fail("unnamed-import", module, module.path);
  return { kind: "Import", module: module.path, name, start, end };
}

/** `names` is null for `*`. */
export function toImportFrom(module: ModuleName, names: ImportFrom["names"] | null, span: Span): Statement {
  const { start, end } = span;
  if (IGNORED_MODULES.has(module.path)) return { kind: "Pass", start, end };
  return { kind: "ImportFrom", module: module.path, ...(names ? { names } : { names: [], star: true }), start, end };
}
