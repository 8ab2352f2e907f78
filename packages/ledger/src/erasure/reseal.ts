import { advance, type Decision, type RecordedDecision, type Statement } from "../chain/kinds.ts";
import { readOpened } from "../chain/lookup.ts";
import type { Ledger } from "../ledger.ts";
import type { SealedRecord } from "../record/body.ts";
import { toFileText } from "../record/layout.ts";
import { vaultName } from "../record/names.ts";
import type { VaultItems } from "../record/vault.ts";

/** All that is stored beside a body. */
export type Kept = Pick<SealedRecord, "clear" | "hashed"> & { vault: VaultItems };

type WithoutHashes<Of> = Of extends Statement ? Omit<Of, "record" | "vault"> : never;

/** A migration or retention entry, less the new hashes of the files. */
export type Resealing = WithoutHashes<Extract<Statement, { kind: "migration" | "retention" }>>;

/**
 * Moves or deletes some of what opens a decision's commitments. The body stays. `change` is given what is stored, once
 * that is known to be what the ledger holds, and edits it in place. Calls that are made together share one flush.
 */
export async function resealDecision(
  ledger: Ledger,
  decision: RecordedDecision,
  change: (kept: Kept) => Resealing,
): Promise<Decision> {
  const { crypto } = ledger;
  const { file } = decision.stored;
  const { record, items } = await readOpened(ledger, decision);
  const kept = { clear: record.clear, hashed: record.hashed, vault: items };
  const resealing = change(kept);
  const content = toFileText({ ...record, clear: kept.clear, hashed: kept.hashed });
  const isEmpty = Object.keys(kept.vault).length === 0;
  const vault = isEmpty ? null : ledger.vaults.toText(decision.id, kept.vault, ledger.randomHex);
  const hashes = { record: crypto.sha256(content), vault: vault && crypto.sha256(vault) };
  return ledger.amend(decision, { ...resealing, ...hashes }, [
    { name: file, content },
    { name: vaultName(file), content: vault },
  ]);
}

/** Why a decision cannot be migrated or have data expired, worded to follow its name. Undefined if it can. */
export function resealRefusal(decision: Decision): string | undefined {
  const entry = { by: "", reason: "", items: [], policies: [], record: "", vault: null };
  const after = advance(decision, { ...entry, kind: "retention", position: 0, time: "", prior: decision.last });
  return typeof after === "string" ? after : undefined;
}
