import { foldName } from "@shio/ledger";
import { titleOf } from "../versions/version.ts";
import type { PolicySet } from "./set.ts";

export interface Approval {
  name: string;
  role: string;
  /** The id of the personal key that signed, or null. The caller has checked that signature. */
  key: string | null;
  /** When they signed: in milliseconds, or in ISO 8601. */
  time: number | string;
  jurisdiction: string | null;
}

/** Why the approvers in force do not let this person sign. Undefined if they do, or if none are in force. */
export function approverRefusal(policies: PolicySet, approval: Approval): string | undefined {
  const { name, role, key, time, jurisdiction } = approval;
  const when = typeof time === "string" ? Date.parse(time) : time;
  const { approvers } = policies.resolve(when, jurisdiction);
  if (approvers.length === 0) {
    const isKnown = policies.jurisdictions.includes(jurisdiction ?? "");
    const areScoped = policies.versions.some(({ kind, from }) => kind === "approvers" && from <= when);
    return areScoped && !isKnown
      ? "approvers are listed by jurisdiction, and this decision is in none of them"
      : undefined;
  }
  const lists = approvers.map(({ stamp }) => titleOf(stamp)).join(" or ");
  const listed = approvers.flatMap(({ people }) => people).filter((person) => foldName(person.name) === foldName(name));
  if (listed.length === 0) return `${name} is not an approver in ${lists}`;
  const holders = listed.filter(({ roles }) => roles.some((held) => foldName(held) === foldName(role)));
  if (holders.length === 0) return `${name} does not hold the role ${role} in ${lists}`;
  if (key === null) return `${name} must sign with their own key, which ${lists} names`;
  return holders.some((holder) => holder.key.id === key) ? undefined : `${key} is not the key of ${name} in ${lists}`;
}
