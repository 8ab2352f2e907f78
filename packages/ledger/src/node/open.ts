import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { LedgerError } from "../error.ts";
import type { Signer } from "../keys/keys.ts";
import { type Ledger, openLedger } from "../ledger.ts";
import { LEDGER_FILE, RECORD_NAME } from "../record/names.ts";
import type { Store } from "../store/store.ts";
import { nodeCryptography, nodeRandomHex } from "./cryptography.ts";
import { listNames } from "./folder/files.ts";
import { WRITE_AHEAD } from "./folder/reader.ts";
import { FolderStore } from "./folder/store.ts";
import { loadSecret } from "./keys/files.ts";

export const DEFAULT_FOLDER = "shio-traces";

/** The values of SHIO_SIGNING_KEY, SHIO_VAULT_KEY and SHIO_HASH_KEY. An empty one counts as not set. */
export interface KeySettings {
  signingKey?: string;
  vaultKey?: string;
  hashKey?: string;
}

/** The ledger in a folder, which its first use starts if the folder holds no records. */
export function openFolder(folder: string, signer: Signer, settings: KeySettings = {}): Ledger {
  return ledgerOn(folderStore(folder), signer, settings);
}

export function folderStore(folder: string): Store {
  // Asked again after the listing, since another writer may be starting the ledger just now.
  if (!holdsLedger(folder) && holdsRecords(folder) && !holdsLedger(folder)) {
    throw new LedgerError(
      "mixed_folder",
      `${folder} holds records but no ledger, so a signed ledger cannot start there`,
      `If they are unsigned traces, move them or name another folder with --traces. If ${LEDGER_FILE} was lost, restore it.`,
    );
  }
  if (hasBytes(join(folder, WRITE_AHEAD)) && !existsSync(join(folder, LEDGER_FILE))) {
    const hint = `Restore ${LEDGER_FILE}, or delete the whole folder to start afresh.`;
    throw new LedgerError("damaged", `${folder} has lost its ${LEDGER_FILE}, but ${WRITE_AHEAD} holds decisions`, hint);
  }
  return new FolderStore(folder);
}

export function ledgerOn(store: Store, signer: Signer, { vaultKey }: KeySettings): Ledger {
  return openLedger({
    store,
    signer,
    crypto: nodeCryptography,
    now: Date.now,
    randomHex: nodeRandomHex,
    vaultKey: loadVaultKey(vaultKey),
  });
}

export function loadVaultKey(setting: string | undefined): Uint8Array | undefined {
  return setting ? loadSecret("vault key", setting) : undefined;
}

export function holdsLedger(folder: string): boolean {
  const ledger = join(folder, LEDGER_FILE);
  return existsSync(ledger) && (hasBytes(ledger) || hasBytes(join(folder, WRITE_AHEAD)));
}

function hasBytes(path: string): boolean {
  return existsSync(path) && statSync(path).size > 0;
}

function holdsRecords(folder: string): boolean {
  if (!existsSync(folder)) return false;
  for (const names of listNames(folder)) if (names.some((name) => RECORD_NAME.test(name))) return true;
  return false;
}
