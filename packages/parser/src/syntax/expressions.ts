import type { Span } from "../diagnostics/source.ts";

export type Expression =
  | Name
  | Constant
  | FloatLiteral
  | Ellipsis
  | Template
  | Collection
  | DictDisplay
  | Comprehension
  | DictComprehension
  | Starred
  | Attribute
  | Subscript
  | Slice
  | Call
  | Unary
  | Binary
  | Logical
  | Comparison
  | Conditional
  | Lambda
  | Walrus
  | InvalidExpression;

/** An identifier, NFKC-normalised as in Python. Every place that binds or uses a name holds one of these. */
export interface Name extends Span {
  kind: "Name";
  id: string;
}

/** `None`, a boolean, a string, or an integer (a `bigint` only beyond the safe range). */
export interface Constant extends Span {
  kind: "Constant";
  value: null | boolean | string | number | bigint;
}

export interface FloatLiteral extends Span {
  kind: "Float";
  value: number;
}

/** `...` */
export interface Ellipsis extends Span {
  kind: "Ellipsis";
}

/** An f-string, a prompt or a check's detail. `{x=}` arrives as its text followed by an interpolation. */
export interface Template extends Span {
  kind: "Template";
  parts: (string | Interpolation)[];
}

export interface Interpolation extends Span {
  value: Expression;
  conversion: "r" | "s" | "a" | null;
  spec: Template | null;
}

export interface Collection extends Span {
  kind: "List" | "Tuple" | "Set";
  items: Expression[];
}

export interface DictDisplay extends Span {
  kind: "Dict";
  /** A null key is `**value`. */
  entries: { key: Expression | null; value: Expression }[];
}

export interface Comprehension extends Span {
  kind: "ListComprehension" | "SetComprehension" | "Generator";
  item: Expression;
  clauses: Clause[];
}

export interface DictComprehension extends Span {
  kind: "DictComprehension";
  key: Expression;
  item: Expression;
  clauses: Clause[];
}

export interface Clause {
  target: Expression;
  iterable: Expression;
  conditions: Expression[];
}

/** `*value`, only in a call's arguments, a collection or a target list. */
export interface Starred extends Span {
  kind: "Starred";
  value: Expression;
}

export interface Attribute extends Span {
  kind: "Attribute";
  object: Expression;
  name: string;
}

export interface Subscript extends Span {
  kind: "Subscript";
  object: Expression;
  index: Expression;
}

/** Only directly as a subscript's index. */
export interface Slice extends Span {
  kind: "Slice";
  lower: Expression | null;
  upper: Expression | null;
  step: Expression | null;
}

export interface Call extends Span {
  kind: "Call";
  callee: Expression;
  args: Expression[];
  /** A null name is `**value`. */
  keywords: { name: string | null; value: Expression }[];
}

export interface Unary extends Span {
  kind: "Unary";
  operator: "-" | "+" | "~" | "not";
  operand: Expression;
}

export type BinaryOperator = "+" | "-" | "*" | "/" | "//" | "%" | "**" | "<<" | ">>" | "&" | "|" | "^";

export interface Binary extends Span {
  kind: "Binary";
  operator: BinaryOperator;
  left: Expression;
  right: Expression;
}

export interface Logical extends Span {
  kind: "Logical";
  operator: "and" | "or";
  operands: Expression[];
}

export type ComparisonOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "is" | "is not";

export interface Comparison extends Span {
  kind: "Comparison";
  left: Expression;
  links: { operator: ComparisonOperator; right: Expression }[];
}

export interface Conditional extends Span {
  kind: "Conditional";
  test: Expression;
  whenTrue: Expression;
  whenFalse: Expression;
}

export interface Lambda extends Span {
  kind: "Lambda";
  parameters: Parameter[];
  body: Expression;
}

export interface Walrus extends Span {
  kind: "Walrus";
  target: Name;
  value: Expression;
}

/** Stands for something that the parser has already reported. */
export interface InvalidExpression extends Span {
  kind: "InvalidExpression";
}

export interface Parameter extends Span {
  name: Name;
  /** Before `/`; ordinary; `*args`; after `*`; `**kwargs`. */
  mode: "positional" | "either" | "rest" | "keyword" | "keywords";
  /** Only an agent's annotations mean anything, so those of a `def` are parsed and dropped. */
  type: TypeExpression | null;
  /** `pii` is the class `PII`. Only on an agent's parameter. */
  dataClass: string | null;
  default: Expression | null;
}

/** `T?`, `T | None` and `Optional[T]` are all `Optional`; `"a" | "b"` and `Literal["a", "b"]` are both `Choice`. */
export type TypeExpression = Span &
  (
    | { kind: "Named"; name: Name; member: string | null; args: TypeExpression[] }
    | { kind: "Optional"; inner: TypeExpression }
    | { kind: "Choice"; options: string[] }
  );
