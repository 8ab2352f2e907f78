export type { Diagnostic } from "./diagnostics/diagnostic.ts";
export { type Position, SourceFile, type Span } from "./diagnostics/source.ts";
export type * from "./syntax/expressions.ts";
export type * from "./syntax/forms.ts";
export type * from "./syntax/statements.ts";
