import { existsSync, statSync } from "node:fs";
import { isUrl, LedgerError } from "@shio/ledger";
import { DEFAULT_FOLDER } from "@shio/ledger/node";
import { type Decisions, type DecisionsOptions, openDecisions, type Standing } from "@shio/loader/node";
import { type ExitCode, UsageError } from "../../command.ts";
import { paint, printable, warn } from "../../terminal.ts";
import { locate } from "../records/ledger.ts";

/** A whole ledger, or one record in it. */
interface Target {
  folder: string;
  id?: string;
}

export function toTarget(target: string | undefined, traces = DEFAULT_FOLDER): Target {
  if (target === undefined) return { folder: traces };
  const isWhole = isUrl(target) || (existsSync(target) && statSync(target).isDirectory());
  return isWhole ? { folder: target } : locate(target, traces);
}

/** A refusal under the rules is something wrong with what was asked, and exits with 1. */
export async function atDesk(
  folder: string,
  options: DecisionsOptions,
  work: (decisions: Decisions) => Promise<ExitCode>,
): Promise<ExitCode> {
  if (folder === DEFAULT_FOLDER && !existsSync(folder)) {
    throw new UsageError(`there is no folder ${folder}`, "Name the records folder with --traces.");
  }
  const decisions = openDecisions(folder, options);
  try {
    return await work(decisions);
  } catch (error) {
    if (!(error instanceof LedgerError && ["refused", "tampered", "damaged"].includes(error.code))) throw error;
    warn(`${paint("red", "REFUSED", process.stderr)}: ${printable(error.message)}`);
    return 1;
  } finally {
    await decisions.close();
  }
}

/** The one word for where a decision stands. */
export function wordFor({ signoff, settlements, erased }: Standing): string {
  if (settlements.includes("unknown")) return "UNKNOWN";
  if (settlements.length > 0 && settlements.every((state) => state === "settled")) return "SETTLED";
  if (signoff === "rejected") return "REJECTED";
  if (erased && (signoff === "pending" || settlements.length > 0)) return "CANCELLED";
  if (signoff === "pending") return "PENDING";
  return signoff === "approved" ? "APPROVED" : settlements.length > 0 ? "UNSETTLED" : "FINAL";
}
