import { DEFAULT_FOLDER } from "@shio/ledger/node";
import { isDate, type PolicySet } from "@shio/policy";
import { loadPolicies } from "@shio/policy/node";
import { UsageError } from "../../command.ts";
import { JSON_OPTION, text } from "../records/ledger.ts";

export const POLICY_OPTIONS = {
  policies: text("The policy folder (default SHIO_POLICIES)"),
  jurisdiction: text("Cover only this jurisdiction"),
  json: JSON_OPTION,
} as const;

export const FOLDER = {
  type: "string",
  default: DEFAULT_FOLDER,
  describe: "The records folder, or a postgres:// URL",
} as const;

export function policiesOf({ policies = process.env.SHIO_POLICIES }: { policies?: string }): PolicySet {
  if (policies) return loadPolicies(policies);
  throw new UsageError("no policies were named", "Name their folder with --policies or SHIO_POLICIES.");
}

export function toDate(date: string): string {
  if (isDate(date)) return date;
  throw new UsageError(`'${date}' is not a date`, "Write YYYY-MM-DD: 2027-04-01 is the first of April.");
}

/** The moment by which stored records are judged: now, or noon UTC on a date. */
export function momentOf(at: string | undefined): number {
  return at === undefined ? Date.now() : Date.parse(`${toDate(at)}T12:00:00Z`);
}
