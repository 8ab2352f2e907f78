import type { RecordedDecision } from "../chain/kinds.ts";
import { readOpened } from "../chain/lookup.ts";
import { LedgerError } from "../error.ts";
import type { Signer } from "../keys/keys.ts";
import type { Ledger } from "../ledger.ts";
import { personalMessage, SIGNOFF_KIND, type Signoff, signoffFault, uncheckable, type Vetter } from "./rules.ts";

export interface SignoffInput {
  by: string;
  role: string;
  /** What the signature means, such as "approved for payment". It stays in the ledger for ever. */
  meaning: string;
  approves: boolean;
  /** The person's own Ed25519 key. */
  signer?: Signer | undefined;
  vet?: Vetter | undefined;
}

/** Enters an approval or a rejection. If someone else signs at the same moment, the rules are applied again after theirs. */
export async function signDecision(
  ledger: Ledger,
  decision: RecordedDecision,
  input: SignoffInput,
): Promise<RecordedDecision> {
  const signoff = await toSignoff(ledger, decision, input);
  const { position, time, ...statement } = signoff;
  return ledger.retrying(decision, async (current) => {
    const allowed = SIGNOFF_KIND.apply(current, signoff);
    if (typeof allowed === "string") throw refused(current, allowed);
    const { body } = await readOpened(ledger, current);
    const fault = uncheckable(body, input.vet) ?? signoffFault(ledger.crypto, body, signoff, input.vet);
    if (fault) throw refused(current, fault);
    return ledger.amend(current, { kind: "signoff", ...statement });
  });
}

async function toSignoff(ledger: Ledger, { id, stored }: RecordedDecision, input: SignoffInput): Promise<Signoff> {
  const { approves, signer } = input;
  const [by, role, meaning] = [input.by.trim(), input.role.trim(), input.meaning.trim()];
  const time = new Date(ledger.now()).toISOString();
  const bare = {
    by,
    role,
    meaning,
    approves,
    body: stored.body,
    signer: undefined,
    signer_signature: undefined,
    position: 0,
    time,
  };
  if (!signer) return bare;
  const { publicKey, id: keyId } = signer.key;
  if (publicKey === null || keyId === ledger.signer.key.id) {
    const hint = "Give each approver a key of their own, from shio keygen.";
    throw new LedgerError("bad_key", "a person signs with an Ed25519 key that is not the ledger's", hint);
  }
  return { ...bare, signer: publicKey, signer_signature: await signer.sign(personalMessage(ledger.crypto, id, bare)) };
}

function refused({ stored }: RecordedDecision, why: string): LedgerError {
  return new LedgerError("refused", `${stored.file} ${why}`);
}
