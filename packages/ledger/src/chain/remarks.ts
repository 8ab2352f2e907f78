import { claimRefusal } from "../settlement/rules.ts";
import { openRoles, signoffState } from "../signoff/rules.ts";
import type { Decision } from "./kinds.ts";

export interface Remark {
  word: "UNFINISHED" | "ON HOLD" | "PENDING" | "UNSETTLED" | "UNKNOWN";
  message: string;
}

/** What an auditor should know of a decision whose entries are in order. */
export function remarks(decision: Decision): Remark[] {
  const { stored, intents, holds, erased, settlements } = decision;
  if (!stored)
    return [{ word: "UNFINISHED", message: `it was about to call ${intents.join(", ")}, and has no record` }];
  const found = holds.map((message): Remark => ({ word: "ON HOLD", message }));
  if (signoffState(decision) === "pending" && !erased) {
    found.push({ word: "PENDING", message: `it waits for ${openRoles(decision).join(" and ")}` });
  }
  if (settlements.includes("ready") && !claimRefusal(decision)) {
    found.push({ word: "UNSETTLED", message: "it is final, and its action has not been taken" });
  }
  if (settlements.includes("unknown")) {
    found.push({ word: "UNKNOWN", message: "its action was begun, and may or may not have happened" });
  }
  return found;
}
