import type { Span } from "@shio/parser";

export type BoundaryCode =
  | "unknown-name"
  | "unavailable-name"
  | "private-attribute"
  | "attribute-assignment"
  | "name-clash"
  | "bad-nonlocal"
  | "misplaced"
  | "reading-in-plain-code"
  | "detail-in-plain-code"
  | "unknown-check"
  | "unknown-field"
  | "bad-read"
  | "impure-check"
  | "bad-type"
  | "bad-code"
  | "unclassified"
  | "bad-table"
  | "bad-signoff"
  | "bad-settle"
  | "bad-tool"
  | "bad-import";

export type Report = (code: BoundaryCode, span: Span, message: string, hint: string) => void;
