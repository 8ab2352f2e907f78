export type LedgerErrorCode =
  | "ambiguous"
  | "bad_input"
  | "bad_key"
  | "busy"
  | "conflict"
  | "damaged"
  | "key_reused"
  | "mixed_folder"
  | "no_key"
  | "no_ledger"
  | "not_a_record"
  | "not_found"
  | "refused"
  | "signer_failed"
  | "storage"
  | "tampered"
  | "unknown"
  | "unrepeatable"
  | "unsupported"
  | "wrong_key";

export class LedgerError extends Error {
  override readonly name = "LedgerError";

  /** A store from another package brings its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this method, and must still mean itself.
    if (this !== LedgerError) return Function.prototype[Symbol.hasInstance].call(this, value);
    return value instanceof Error && value.name === "LedgerError";
  }

  constructor(
    readonly code: LedgerErrorCode,
    message: string,
    /** The next step. */
    readonly hint?: string,
  ) {
    super(message);
  }
}
