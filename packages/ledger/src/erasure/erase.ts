import { advance, type Decision, type RecordedDecision } from "../chain/kinds.ts";
import { readRecord } from "../chain/lookup.ts";
import type { Ledger, Staff } from "../ledger.ts";
import { sealedPointers } from "../record/commitment.ts";
import { hasHash, toFileText } from "../record/layout.ts";
import { vaultName } from "../record/names.ts";

/**
 * Deletes all that opens a decision's commitments: its vault, its `clear` values and its HMACs. The body stays.
 * Calls that are made together share one flush.
 */
export async function eraseDecision(
  ledger: Ledger,
  decision: RecordedDecision,
  { by, reason }: Staff,
): Promise<Decision> {
  const { file } = decision.stored;
  const record = await readRecord(ledger, decision);
  const content = toFileText({ ...record, clear: {}, hashed: {} });
  const items = sealedPointers(record.body);
  return ledger.amend(decision, { kind: "erasure", by, reason, items, record: ledger.crypto.sha256(content) }, [
    { name: file, content },
    { name: vaultName(file), content: null },
  ]);
}

/** What has come back of an erased decision, as from a backup that was copied over the folder. Undefined if nothing. */
export async function erasureLeftover(
  { store, crypto }: Ledger,
  { stored }: RecordedDecision,
): Promise<string | undefined> {
  const [record, vault] = await store.read([stored.file, vaultName(stored.file)]);
  const leftovers = [
    ...(record && !hasHash(crypto, record, stored.record) ? ["its record is not the one that the erasure left"] : []),
    ...(vault ? [`${vaultName(stored.file)} is back, and must be deleted`] : []),
  ];
  return leftovers.join("; ") || undefined;
}

/** Why a decision cannot be erased, worded to follow its name. Undefined if it can. */
export function erasureRefusal(decision: Decision): string | undefined {
  const link = { position: 0, time: "", prior: decision.last };
  const after = advance(decision, { ...link, kind: "erasure", by: "", reason: "", items: [], record: "" });
  return typeof after === "string" ? after : undefined;
}
