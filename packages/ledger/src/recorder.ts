import type { RecordedDecision } from "./chain/kinds.ts";
import type { Ledger } from "./ledger.ts";
import type { SealedRecord } from "./record/body.ts";
import type { Turn } from "./requests.ts";

/** Where a run's record goes: a signed ledger, or a folder of plain traces. Many runs share one. */
export interface Recorder {
  readonly signed: boolean;
  /** Rejects when a record could not be accepted, so that a run is refused before it decides. Cheap after the first call. */
  ready(): Promise<void>;
  /** Keeps a `.shio` source by its SHA-256, once. It is durable no later than the next record. */
  keepSource(sha256: string, text: string): Promise<void>;
  /** Makes it durable that a decision is about to take this action. */
  intend(decision: { id: string; agent: string }, action: string): Promise<void>;
  /** Resolves once the record is stored: for a ledger, signed and durable. */
  record(record: SealedRecord): Promise<Stored>;
  /** The key for `hashed` values. Rejects when there is none, or when the ledger has pinned another. */
  hashKey?(): Promise<Uint8Array>;
  /** Takes this call's turn at an idempotency key. Until it is ended, entries under its id fail with `conflict` if another writer was first. */
  turn?(key: string): Promise<Turn>;
}

export interface Stored {
  /** `<agent>-<date>-<time>-<id>.json` */
  file: string;
  /** The entry's position in the chain; null for a plain trace. */
  position: number | null;
  /** For a signed record: its ledger, and the decision as it was entered. */
  entered?: { ledger: Ledger; decision: RecordedDecision } | undefined;
}
