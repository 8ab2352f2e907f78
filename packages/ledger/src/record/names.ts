import { LedgerError } from "../error.ts";
import type { Body } from "./body.ts";

export const LEDGER_FILE = "ledger.jsonl";
export const VAULTS = "vault";
export const SOURCES = "programs";

/** Groups: agent, date, time, id. */
export const RECORD_NAME = /^(\w{1,64})-(\d{8})-(\d{6})-([0-9a-f]{32})\.json$/;
/** The length of `-<date>-<time>-<id>.json`. */
export const SUFFIX = 54;
const SOURCE_NAME = /^programs\/[0-9a-f]{64}\.shio$/;

/** `<agent>-<date>-<time>-<id>.json`, in characters that every file system keeps as they are. */
export function recordName({ agent, time, id }: Body): string {
  const stamp = time.slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  const name = `${agent.replace(/\W/g, "_").slice(0, 64)}-${stamp}-${id}.json`;
  if (RECORD_NAME.test(name)) return name;
  throw new LedgerError("bad_input", "a record needs an agent, an ISO 8601 time and an id of 32 lower-case hex digits");
}

/** The date and time in a record's name, as one number. */
export function toStamp(name: string): number {
  const start = name.length - SUFFIX + 1;
  return Number(name.slice(start, start + 8)) * 1e6 + Number(name.slice(start + 9, start + 15));
}

export function vaultName(record: string): string {
  return `${VAULTS}/${record}`;
}

export function sourceName(sha256: string): string {
  return `${SOURCES}/${sha256}.shio`;
}

export function isVaultName(name: string): boolean {
  return name.startsWith(`${VAULTS}/`);
}

/** Whether a store may hold a file of this name. None of them leads out of a folder. */
export function isStoredName(name: string): boolean {
  return RECORD_NAME.test(isVaultName(name) ? name.slice(VAULTS.length + 1) : name) || SOURCE_NAME.test(name);
}
