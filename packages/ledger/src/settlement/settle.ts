import type { RecordedDecision } from "../chain/kinds.ts";
import { type Opened, readOpened } from "../chain/lookup.ts";
import { LedgerError } from "../error.ts";
import { canonicalJson, type Json } from "../json.ts";
import type { Ledger } from "../ledger.ts";
import type { Body, SettlementItem } from "../record/body.ts";
import { commitment, RECEIPTS, sealedPointers } from "../record/commitment.ts";
import { vaultName } from "../record/names.ts";
import { signoffFault, uncheckable, type Vetter } from "../signoff/rules.ts";
import { claimRefusal } from "./rules.ts";

/** What came of an action: its result, or the error that it raised. */
export type Receipt = { ok: boolean; value: Json };

export interface Settler {
  by: string;
  vet?: Vetter | undefined;
  /** Gets ready to act, before anything is claimed. If it rejects, the decision stays as it was. */
  prepare(body: Body): Promise<{ hosts: string[]; act(item: SettlementItem): Promise<Receipt> }>;
}

export interface Attempt extends Receipt {
  /** The `decision_id` that the action was given. */
  id: string;
}

/**
 * Takes each action of a decision that nobody has claimed. `decision` must come from the writer that recorded it, or
 * from `findOpenDecisions` with a key: an index could hide an earlier claim.
 */
export async function settleDecision(ledger: Ledger, decision: RecordedDecision, settler: Settler): Promise<Attempt[]> {
  const refusal = claimRefusal(decision);
  if (refusal) throw new LedgerError("refused", `${decision.stored.file} ${refusal}`);
  if (!decision.settlements.includes("ready")) return [];
  const body = await approvedBody(ledger, decision, settler.vet);
  const { hosts, act } = await settler.prepare(body);
  const attempts: Attempt[] = [];
  let current = decision;
  for (const [item, settlement] of (body.settlements ?? []).entries()) {
    const claimed = await ledger.retrying(current, async (latest) => {
      current = latest;
      const isOpen = latest.settlements[item] === "ready" && !claimRefusal(latest);
      return isOpen ? ledger.amend(latest, { kind: "claim", item, by: settler.by, hosts }) : undefined;
    });
    if (!claimed) continue;
    const receipt = await act(settlement);
    attempts.push({ id: settlement.id, ...receipt });
    current = await ledger.retrying(claimed, (latest) =>
      enterReceipt(ledger, latest, item, claimed.last ?? 0, receipt),
    );
  }
  return attempts;
}

/** The body with its outcome open, once every sign-off on it has passed the same tests as when it was made. */
async function approvedBody(ledger: Ledger, decision: RecordedDecision, vet: Vetter | undefined): Promise<Body> {
  const { body } = await readOpened(ledger, decision);
  const faults = [
    sealedPointers(body.outcome).length > 0 ? "holds values that can no longer be read" : undefined,
    uncheckable(body, vet),
    canonicalJson(body.signoff?.roles ?? []) === canonicalJson(decision.roles)
      ? undefined
      : "asks for other roles than its entry",
    ...decision.signoffs.map((signoff) => signoffFault(ledger.crypto, body, signoff, vet)),
  ];
  const fault = faults.find((found) => found !== undefined);
  if (fault) throw new LedgerError("refused", `${decision.stored.file} ${fault}`);
  return body;
}

/** That the action was taken matters more than what it gave, so a vault that cannot be added to does not stop the entry. */
async function enterReceipt(
  ledger: Ledger,
  decision: RecordedDecision,
  item: number,
  claim: number,
  { ok, value }: Receipt,
): Promise<RecordedDecision> {
  const bare = { kind: "receipt", item, claim, ok, receipt: null, vault: decision.stored.vault } as const;
  const opened =
    decision.erased || value === null ? undefined : await readOpened(ledger, decision).catch(() => undefined);
  if (!opened || !mayKeepText(opened)) return ledger.amend(decision, bare);
  const classes = [...new Set(Object.values(opened.items).flatMap((kept) => kept.classes))].sort();
  const opening = { salt: ledger.randomHex(16), value };
  const content = ledger.vaults.toText(
    decision.id,
    { ...opened.items, [RECEIPTS + claim]: { ...opening, classes } },
    ledger.randomHex,
  );
  const statement = { ...bare, receipt: commitment(ledger.crypto, opening), vault: ledger.crypto.sha256(content) };
  return ledger.amend(decision, statement, [{ name: vaultName(decision.stored.file), content, grows: true }]);
}

/** A receipt could repeat a hashed or dropped value, which is no longer known and so cannot be scrubbed from it. */
function mayKeepText({ record }: Opened): boolean {
  return Object.keys(record.hashed).length === 0 && !/\{"\$dropped":|"scrubbed":\[/.test(JSON.stringify(record.body));
}
