export type { Entry } from "./chain/entry.ts";
export { type Decision, deletedBy, type RecordedDecision, type Statement } from "./chain/kinds.ts";
export { findDecision, readOpened, readRecord } from "./chain/lookup.ts";
export { type Remark, remarks } from "./chain/remarks.ts";
export { type Scanned, scanDecisions, type Unfinished } from "./chain/scan.ts";
export type * from "./crypto/cryptography.ts";
export { portableCryptography } from "./crypto/portable.ts";
export { eraseDecision, erasureLeftover, erasureRefusal } from "./erasure/erase.ts";
export { subjectMatcher } from "./erasure/matcher.ts";
export { type Kept, type Resealing, resealDecision, resealRefusal } from "./erasure/reseal.ts";
export { sourcesHoldingSubject, sourcesHoldingValues } from "./erasure/sources.ts";
export { findSubject, type SubjectMatch } from "./erasure/subject.ts";
export { LedgerError, type LedgerErrorCode } from "./error.ts";
export { type Exported, type ExportOptions, exportLedger } from "./export.ts";
export { canonicalJson, type Json, type JsonObject } from "./json.ts";
export { type Key, parseKey, parseSigner, type Signer } from "./keys/keys.ts";
export { type Ledger, type LedgerOptions, openLedger, type Staff } from "./ledger.ts";
export { type Anchor, anchorLedger } from "./proofs/anchor.ts";
export { isProof, type ProofReport, proveDecision, verifyProof } from "./proofs/proof.ts";
export { isConsistent, isIncluded, proveConsistency, proveInclusion, type TreeHead, treeRoot } from "./proofs/tree.ts";
export type * from "./record/body.ts";
export {
  commitment,
  escapeStep,
  hashedValue,
  type Openings,
  openBody,
  RECEIPTS,
  sealedPointers,
} from "./record/commitment.ts";
export { type Integrity, parseRecord, type RecordFile } from "./record/file.ts";
export { isVaultName, RECORD_NAME, sourceName, vaultName } from "./record/names.ts";
export { outcomeName, verdictOf } from "./record/outcome.ts";
export { spell } from "./record/spelling.ts";
export { Vaults } from "./record/vault.ts";
export type * from "./recorder.ts";
export type { Earlier, Turn } from "./requests.ts";
export { findOpenDecisions } from "./settlement/open.ts";
export { claimRefusal, isWaiting, MOST_SETTLEMENTS, type SettlementState } from "./settlement/rules.ts";
export { type Attempt, type Receipt, type Settler, settleDecision } from "./settlement/settle.ts";
export { foldName, withoutRoles } from "./signoff/names.ts";
export { openRoles, type Signoff, type SignoffState, signoffState, type Vetter } from "./signoff/rules.ts";
export { type SignoffInput, signDecision } from "./signoff/sign.ts";
export { decisionOf } from "./store/lines.ts";
export { MemoryStore } from "./store/memory.ts";
export { isUrl, showPlace } from "./store/place.ts";
export type * from "./store/store.ts";
export type { Finding, Note, Problem, Verdict } from "./verify/findings.ts";
export { type Report, type VerifyOptions, verifyLedger } from "./verify/verify.ts";
