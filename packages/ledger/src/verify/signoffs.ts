import type { RecordedDecision } from "../chain/kinds.ts";
import { readOpened } from "../chain/lookup.ts";
import { LedgerError } from "../error.ts";
import type { Key } from "../keys/keys.ts";
import type { Body } from "../record/body.ts";
import { Vaults } from "../record/vault.ts";
import { hasSealedMaker, signoffFault, uncheckable, type Vetter } from "../signoff/rules.ts";
import type { FileOptions } from "./files.ts";
import type { Findings } from "./findings.ts";

export interface SignoffOptions extends FileOptions {
  /** The approvers' own keys. With any, a sign-off that is signed by another key is a problem. */
  signerKeys?: Key[];
  vet?: Vetter | undefined;
}

/** Applies the rules of a sign-off that need the record or a key. The decision's files must have been found in order. */
export async function checkSignoffs(
  options: SignoffOptions,
  decision: RecordedDecision,
  { problems, notes }: Findings,
): Promise<void> {
  const { crypto, signerKeys = [] } = options;
  const { file } = decision.stored;
  const body = await bodyOf(options, decision);
  const gap = uncheckable(body, options.vet);
  if (gap) notes.push({ word: "NOT CHECKED", file, message: `the decision ${gap}` });
  for (const signoff of decision.signoffs) {
    const { by, signer, position: entry } = signoff;
    const fault = signoffFault(crypto, body, signoff, options.vet);
    if (fault)
      problems.push({ word: "NOT ALLOWED", file, entry, message: `this sign-off cannot stand: the decision ${fault}` });
    if (signerKeys.length === 0 || signerKeys.some(({ publicKey }) => publicKey === signer)) continue;
    if (signer)
      problems.push({
        word: "BAD SIGNATURE",
        file,
        entry,
        message: `${by} signed with a key that is none of the signers' keys`,
      });
    else notes.push({ word: "NOT CHECKED", file, entry, message: `${by} signed with no key of their own` });
  }
}

/** The vault is opened only for a maker's name, and only if it can be. */
async function bodyOf(options: SignoffOptions, decision: RecordedDecision): Promise<Body> {
  const source = { ...options, vaults: new Vaults(options.crypto, options.vaultKey) };
  const shut = await readOpened(source, { ...decision, stored: { ...decision.stored, vault: null } });
  if (!hasSealedMaker(shut.body) || options.vaults === false) return shut.body;
  try {
    return (await readOpened(source, decision)).body;
  } catch (error) {
    if (error instanceof LedgerError && (error.code === "no_key" || error.code === "wrong_key")) return shut.body;
    throw error;
  }
}
