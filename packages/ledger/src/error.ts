export type LedgerErrorCode =
  | "ambiguous"
  | "bad_input"
  | "bad_key"
  | "busy"
  | "conflict"
  | "damaged"
  | "mixed_folder"
  | "no_key"
  | "no_ledger"
  | "not_a_record"
  | "not_found"
  | "refused"
  | "signer_failed"
  | "storage"
  | "tampered"
  | "unsupported"
  | "wrong_key";

export class LedgerError extends Error {
  override readonly name = "LedgerError";

  constructor(
    readonly code: LedgerErrorCode,
    message: string,
    /** The next step. */
    readonly hint?: string,
  ) {
    super(message);
  }
}
