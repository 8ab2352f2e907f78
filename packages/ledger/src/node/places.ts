// Opens records wherever they are kept. Whatever takes a records folder goes through here, and so takes a URL too.

import { existsSync } from "node:fs";
import { LedgerError } from "../error.ts";
import type { Signer } from "../keys/keys.ts";
import type { Ledger } from "../ledger.ts";
import { isUrl, showPlace } from "../store/place.ts";
import type { Reader, Store } from "../store/store.ts";
import { driverFor } from "./database.ts";
import { FolderReader } from "./folder/reader.ts";
import { folderStore, holdsLedger, type KeySettings, ledgerOn } from "./open.ts";

/** Its first append starts a ledger, if there is none. */
export async function openStore(place: string): Promise<Store> {
  return isUrl(place) ? new (await driverFor(place)).PostgresStore(place) : folderStore(place);
}

export async function openPlace(place: string, signer: Signer, settings: KeySettings = {}): Promise<Ledger> {
  return ledgerOn(await openStore(place), signer, settings);
}

/** As `openPlace`, but it starts no ledger, and rejects unless this signer could append. */
export async function openExisting(place: string, signer: Signer, settings: KeySettings = {}): Promise<Ledger> {
  await readingLedger(place, async () => undefined);
  const ledger = await openPlace(place, signer, settings);
  try {
    await ledger.ready();
    return ledger;
  } catch (error) {
    await ledger.close();
    throw error;
  }
}

/** The caller closes it. */
export async function openReader(place: string): Promise<Reader> {
  return isUrl(place) ? new (await driverFor(place)).PostgresSnapshot(place) : new FolderReader(place);
}

export async function withReader<Result>(place: string, use: (reader: Reader) => Promise<Result>): Promise<Result> {
  const reader = await openReader(place);
  try {
    return await use(reader);
  } finally {
    await reader.close();
  }
}

/** As `withReader`, but throws `no_ledger` unless the place holds one. */
export function readingLedger<Result>(place: string, use: (reader: Reader) => Promise<Result>): Promise<Result> {
  return withReader(place, async (reader) => {
    await checkHoldsLedger(place, reader);
    return use(reader);
  });
}

export async function checkHoldsLedger(place: string, reader: Reader): Promise<void> {
  if (!(isUrl(place) ? await hasEntries(reader) : holdsLedger(place))) throw noLedger(place);
}

export function noLedger(place: string): LedgerError {
  const isThere = isUrl(place) || existsSync(place);
  return new LedgerError(
    "no_ledger",
    isThere ? `${showPlace(place)} holds no signed ledger` : `there is no folder ${place}`,
    "A ledger is what shio run --traces wrote while SHIO_SIGNING_KEY was set.",
  );
}

async function hasEntries(reader: Reader): Promise<boolean> {
  for await (const lines of reader.entries()) if (lines.length > 0) return true;
  return false;
}
