import type { Vetter } from "@shio/ledger";
import { approverRefusal } from "../resolution/approvers.ts";
import { loadPolicies } from "./folder.ts";

/** Tests each sign-off against the approvers of its day in a folder of policies, by default `SHIO_POLICIES`. */
export function approversIn(folder: string | undefined = process.env.SHIO_POLICIES): Vetter | undefined {
  if (!folder) return undefined;
  const policies = loadPolicies(folder);
  return ({ by, role, time }, { jurisdiction }, key) =>
    approverRefusal(policies, { name: by, role, key, time, jurisdiction });
}
