// The rules of a sign-off. Those that need only the entries are the rules of its kind. Those that need the record or a
// key are in `signoffFault`. The writer, the verifier and settlement all go by both.

import type { Decision } from "../chain/kinds.ts";
import { type Fitting, isFlag, isHash, isHex, isTyped, orAbsent } from "../chain/shape.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { canonicalJson, type Json } from "../json.ts";
import { toKey } from "../keys/keys.ts";
import type { Body } from "../record/body.ts";
import { isSameName, withoutRoles } from "./names.ts";

const FIELDS = {
  by: isTyped,
  role: isTyped,
  meaning: isTyped,
  approves: isFlag,
  /** The hash of the body that the person saw. */
  body: isHash,
  /** Their own Ed25519 public key, and its signature. */
  signer: orAbsent(isHash),
  signer_signature: orAbsent(isHex(128)),
};

export type Signoff = Fitting<typeof FIELDS> & { position: number; time: string };

export type SignoffState = "none" | "pending" | "approved" | "rejected";

/** A further test of who may sign, such as a dated list of approvers. It gives the reason for a refusal. */
export type Vetter = (signoff: Signoff, body: Body, keyId: string | null) => string | undefined;

export const SIGNOFF_KIND = {
  fields: FIELDS,
  apply(decision: Decision, entry: Signoff): Partial<Decision> | string {
    const { by, role, meaning, approves, body, signer, signer_signature, position, time } = entry;
    const signoff = { by, role, meaning, approves, body, signer, signer_signature, position, time };
    return refusal(decision, signoff) ?? { signoffs: [...decision.signoffs, signoff] };
  },
};

export function signoffState(decision: Decision): SignoffState {
  if (decision.roles.length === 0) return "none";
  if (decision.signoffs.some(({ approves }) => !approves)) return "rejected";
  return openRoles(decision).length > 0 ? "pending" : "approved";
}

export function openRoles({ roles, signoffs }: Decision): string[] {
  return withoutRoles(
    roles,
    signoffs.map(({ role }) => role),
  );
}

/** What a person's own key signs. It names the decision and its body, so it cannot be moved to another. */
export function personalMessage(
  crypto: Cryptography,
  decision: string,
  { by, role, meaning, approves, body }: Signoff,
): string {
  return `shio-signoff-v1\0${crypto.sha256(canonicalJson({ decision, body, by, role, meaning, approves }))}`;
}

/** Why a sign-off cannot stand, worded to follow "the decision". A maker who is still sealed in `body` is passed over. */
export function signoffFault(crypto: Cryptography, body: Body, signoff: Signoff, vet?: Vetter): string | undefined {
  const { by, signer, signer_signature: signature } = signoff;
  if (body.actor !== null && isSameName(body.actor, by))
    return `was requested by ${by}, who cannot also sign it (maker-checker)`;
  if (makersOf(body).some((maker) => typeof maker === "string" && isSameName(maker, by))) {
    return `names ${by} as a maker, who cannot also sign it (maker-checker)`;
  }
  const key = signer === undefined ? undefined : toKey(crypto, signer);
  if ((key || signature) && !key?.verify(personalMessage(crypto, body.id, signoff), signature ?? "")) {
    return `has a sign-off by ${by} whose own signature is not valid`;
  }
  const refused = vet?.(signoff, body, key?.id ?? null);
  return refused && `cannot be signed so: ${refused}`;
}

/** What a writer asks besides `signoffFault`. A verifier only says that it could not check these. */
export function uncheckable(body: Body, vet: Vetter | undefined): string | undefined {
  if (hasSealedMaker(body)) return "names a maker whose name is sealed, so maker-checker cannot be applied";
  return body.signoff?.listed && !vet
    ? "was made under a list of approvers, which must be given with --policies"
    : undefined;
}

export function hasSealedMaker(body: Body): boolean {
  return makersOf(body).some((maker) => typeof maker !== "string");
}

function makersOf(body: Body): Json[] {
  return body.signoff?.makers ?? [];
}

function refusal(decision: Decision, { by, role, body, signer }: Signoff): string | undefined {
  const { stored, erased, roles, signoffs } = decision;
  const state = signoffState(decision);
  if (!stored) return "is not recorded";
  if (state === "none") return "needs no sign-off";
  if (state !== "pending") return `is already ${state}`;
  if (erased) return "is erased, which cancels it";
  if (body !== stored.body) return "has another record than the one that this sign-off is for";
  if (!roles.some((asked) => isSameName(asked, role))) return `asks for ${roles.join(" and ")}, not for ${role}`;
  if (!openRoles(decision).some((open) => isSameName(open, role))) return `is already signed as ${role}`;
  const earlier = signoffs.find(
    (other) => isSameName(other.by, by) || (signer !== undefined && other.signer === signer),
  );
  return (
    earlier &&
    `is already signed by ${earlier.by}${isSameName(earlier.by, by) ? "" : " with the same key"}, and needs another person`
  );
}
