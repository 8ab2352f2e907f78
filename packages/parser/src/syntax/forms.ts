import type { Span } from "../diagnostics/source.ts";
import type { Call, Expression, Name, Parameter, Template, TypeExpression } from "./expressions.ts";
import type { Statement } from "./statements.ts";

/** What Shio adds to Python. The parser takes each wherever a statement may stand; the boundary checks its place. */
export type Form =
  | Regulated
  | TypeDeclaration
  | ModelDeclaration
  | Codes
  | Agent
  | Read
  | Check
  | Rule
  | Signoff
  | Settle
  | Main
  | Train
  | Tool
  | Guard
  | ToolCall;

export interface Regulated extends Span {
  kind: "Regulated";
}

export interface TypeDeclaration extends Span {
  kind: "Type";
  name: Name;
  description: string | null;
  fields: Field[];
}

export interface Field extends Span {
  name: Name;
  type: TypeExpression;
  /** `pii` is the class `PII`. */
  dataClass: string | null;
  unchecked: boolean;
  default: Expression | null;
  /** The trailing comment. */
  description: string | null;
}

export interface ModelDeclaration extends Span {
  kind: "Model";
  name: Name;
  value: Expression;
}

export interface Codes extends Span {
  kind: "Codes";
  entries: { code: Name; text: Expression }[];
}

export interface Agent extends Span {
  kind: "Agent";
  name: Name;
  parameters: Parameter[];
  body: Statement[];
}

export interface Read extends Span {
  kind: "Read";
  name: Name;
  key: Expression | null;
  type: TypeExpression;
  sources: Expression[];
  model: Expression;
  blind: boolean;
  seeing: Expression[];
  /** Raw, dedented text, without blank lines at either end. */
  prompt: Template;
}

export interface Check extends Span {
  kind: "Check" | "When";
  name: Name;
  key: Expression | null;
  code: Name | null;
  after: Name[];
  condition: Expression;
  /** A string literal here is a `Template`, with or without its `f`. */
  detail: Expression | null;
}

export interface Rule extends Span {
  kind: "Rule";
  name: Name;
  key: Expression | null;
  body: Statement[];
}

export interface Signoff extends Span {
  kind: "Signoff";
  /** Bare or quoted in the source; null for `*`. */
  outcome: string | null;
  condition: Expression | null;
  roles: string[];
  makers: Name[];
}

export interface Settle extends Span {
  kind: "Settle";
  outcome: string | null;
  agent: Name;
  body: Statement[];
}

export interface Main extends Span {
  kind: "Main";
  body: Statement[];
}

export interface Train extends Span {
  kind: "Train";
  agent: Name;
  traces: string;
  model: string;
}

export interface Tool extends Span {
  kind: "Tool";
  name: Name;
  parameters: Parameter[];
  effect: "acts" | "reads";
  trust: "trusted" | "untrusted" | null;
  opens: boolean;
  implementation: Expression;
}

export interface Guard extends Span {
  kind: "Guard";
  request: Expression;
  model: Expression;
  approver: Expression | null;
}

/** `call f(...)`, `x = call f(...)` or `return call f(...)`. */
export interface ToolCall extends Span {
  kind: "ToolCall";
  call: Call;
  result: Expression | "return" | null;
}
