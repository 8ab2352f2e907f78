import type { Span } from "../diagnostics/source.ts";

/** One statement of a `.policy` file. An entry belongs to the header above it. */
export type PolicyLine = PolicyHeader | PolicyEntry | (Span & { kind: "Unreadable" });

/** `policy "name" version 4:` */
export interface PolicyHeader extends Span {
  kind: "Header";
  form: "policy" | "table" | "approvers";
  name: PolicyWord;
  version: PolicyWord;
}

/** `effective 2027-01-01` or `PAN: vault, retain 8 years`: a key, and what stands between the commas after it. */
export interface PolicyEntry extends Span {
  kind: "Entry";
  key: PolicyWord;
  hasColon: boolean;
  items: PolicyValue[];
}

/** A `Text` was in quotes. An `Atom` was not, and may be a number, a date or several words. */
export interface PolicyWord extends Span {
  kind: "Text" | "Atom";
  text: string;
}

export type PolicyValue =
  | PolicyWord
  | (Span & { kind: "List"; items: PolicyValue[] })
  | (Span & { kind: "Map"; pairs: { key: PolicyWord; value: PolicyValue }[] });
