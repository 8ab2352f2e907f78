import type { Span } from "../diagnostics/source.ts";
import type { BinaryOperator, Expression, Name, Parameter } from "./expressions.ts";
import type { Form } from "./forms.ts";

export interface Module extends Span {
  kind: "Module";
  body: Statement[];
}

export type Statement =
  | ExpressionStatement
  | Assign
  | AugmentedAssign
  | Delete
  | Jump
  | Return
  | Raise
  | Assert
  | Nonlocal
  | Import
  | ImportFrom
  | If
  | While
  | For
  | Try
  | Def
  | Form
  | InvalidStatement;

export interface ExpressionStatement extends Span {
  kind: "Expression";
  value: Expression;
}

/** `a = b = value`. An annotation is parsed and dropped; a bare `x: int` is a `Pass`. Targets are always assignable. */
export interface Assign extends Span {
  kind: "Assign";
  targets: Expression[];
  value: Expression;
}

export interface AugmentedAssign extends Span {
  kind: "AugmentedAssign";
  target: Expression;
  operator: BinaryOperator;
  value: Expression;
}

export interface Delete extends Span {
  kind: "Delete";
  /** Flattened: `del (a, b)` has two targets. */
  targets: Expression[];
}

export interface Jump extends Span {
  kind: "Pass" | "Break" | "Continue";
}

export interface Return extends Span {
  kind: "Return";
  value: Expression | null;
}

export interface Raise extends Span {
  kind: "Raise";
  exception: Expression | null;
  cause: Expression | null;
}

export interface Assert extends Span {
  kind: "Assert";
  test: Expression;
  message: Expression | null;
}

export interface Nonlocal extends Span {
  kind: "Nonlocal";
  names: Name[];
}

/** `import a, b.c as d` gives one node for each module. `module` is as written, without quotes. */
export interface Import extends Span {
  kind: "Import";
  module: string;
  /** The alias, or else the module's first part. */
  name: Name;
}

export interface ImportFrom extends Span {
  kind: "ImportFrom";
  module: string;
  names: { imported: string; name: Name }[];
  /** Set for `import *`, whose `names` are empty until the checker fills them in. */
  star?: true;
}

/** `elif` is an `If` alone in `otherwise`. */
export interface If extends Span {
  kind: "If";
  test: Expression;
  body: Statement[];
  otherwise: Statement[];
}

export interface While extends Span {
  kind: "While";
  test: Expression;
  body: Statement[];
  otherwise: Statement[];
}

export interface For extends Span {
  kind: "For";
  target: Expression;
  iterable: Expression;
  body: Statement[];
  otherwise: Statement[];
}

export interface Try extends Span {
  kind: "Try";
  body: Statement[];
  handlers: Handler[];
  otherwise: Statement[];
  finalizer: Statement[];
}

export interface Handler extends Span {
  type: Expression | null;
  name: Name | null;
  body: Statement[];
}

export interface Def extends Span {
  kind: "Def";
  name: Name;
  parameters: Parameter[];
  body: Statement[];
}

/** Stands for something that the parser has already reported. It keeps what it would bind, so no second error follows. */
export interface InvalidStatement extends Span {
  kind: "InvalidStatement";
  binds: Name[];
}
