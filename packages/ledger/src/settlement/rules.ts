// A settlement goes from `ready`, by a durable claim, to `unknown`, and by a receipt to `settled`. Nothing but a person's
// resolution takes it back, so its action is taken at most once.

import type { Decision } from "../chain/kinds.ts";
import { type Fitting, isCount, isFlag, isHash, isText, isTyped, listOf, orNull } from "../chain/shape.ts";
import { signoffState } from "../signoff/rules.ts";

export type SettlementState = "ready" | "unknown" | "settled";

/** A decision's entries are read again for each new one, so the items of one outcome are limited. */
export const MOST_SETTLEMENTS = 1000;

const CLAIM = { item: isCount, by: isText, /** Each is `<sha256> <file>`. */ hosts: listOf(isText) };
const RECEIPT = { item: isCount, claim: isCount, ok: isFlag, receipt: orNull(isHash), vault: orNull(isHash) };
const RESOLUTION = { item: isCount, by: isTyped, reason: isTyped, happened: isFlag };

type Change = Partial<Decision> | string;

export const SETTLEMENT_KINDS = {
  claim: {
    fields: CLAIM,
    apply(decision: Decision, { item, position }: Fitting<typeof CLAIM> & { position: number }): Change {
      const state = decision.settlements[item];
      if (state !== "ready")
        return state ? `is already ${state === "settled" ? "settled" : "claimed"}` : "has no such settlement";
      return claimRefusal(decision) ?? { ...moved(decision, item, "unknown"), claims: [...decision.claims, position] };
    },
  },

  /** An action that raised an error may have happened all the same, so it stays unknown. */
  receipt: {
    fields: RECEIPT,
    apply(decision: Decision, { item, claim, ok, vault }: Fitting<typeof RECEIPT>): Change {
      const { stored, claims, erased, settlements } = decision;
      if (!stored || !claims.includes(claim) || !settlements[item]) return "has no such claim";
      if (erased && vault !== null) return "is erased, and cannot have a vault again";
      const change = { stored: { ...stored, vault }, claims: claims.filter((other) => other !== claim) };
      return ok ? { ...change, ...moved(decision, item, "settled") } : change;
    },
  },

  resolution: {
    fields: RESOLUTION,
    apply: (decision: Decision, { item, happened }: Fitting<typeof RESOLUTION>): Change =>
      decision.settlements[item] === "unknown"
        ? moved(decision, item, happened ? "settled" : "ready")
        : "has no UNKNOWN settlement",
  },
};

/** Why none of a decision's actions may be taken, worded to follow its name. */
export function claimRefusal(decision: Decision): string | undefined {
  const state = signoffState(decision);
  if (state === "rejected") return "was rejected";
  if (decision.erased) return "is erased, which cancels it";
  return state === "pending" ? "is PENDING sign-off" : undefined;
}

/** Whether a sign-off or an action is still to come, for which the decision's values must be kept as they are. */
export function isWaiting(decision: Decision): boolean {
  const state = signoffState(decision);
  if (decision.erased || state === "rejected") return false;
  return state === "pending" || decision.settlements.some((settlement) => settlement !== "settled");
}

function moved({ settlements }: Decision, item: number, state: SettlementState): Partial<Decision> {
  return { settlements: settlements.with(item, state) };
}
