import type { Diagnostic } from "@shio/parser";

export type PolicyErrorCode = "no_policies" | "invalid" | "jurisdiction" | "bad_date" | "no_table";

export class PolicyError extends Error {
  override readonly name = "PolicyError";

  constructor(
    readonly code: PolicyErrorCode,
    message: string,
    /** The next step. */
    readonly hint?: string,
    /** For `invalid`: each mistake, at its line. */
    readonly diagnostics: readonly Diagnostic[] = [],
  ) {
    super(message);
  }
}
