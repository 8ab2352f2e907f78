import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseDecision } from "../chain/entry.ts";
import { findDecision, isIdPrefix, onlyMatch } from "../chain/lookup.ts";
import { LedgerError } from "../error.ts";
import type { Json } from "../json.ts";
import type { Body } from "../record/body.ts";
import { openBody, RECEIPTS } from "../record/commitment.ts";
import { parseRecord, type RecordFile } from "../record/file.ts";
import { hasHash } from "../record/layout.ts";
import { RECORD_NAME, recordName, vaultName } from "../record/names.ts";
import { type VaultItems, Vaults } from "../record/vault.ts";
import { nodeCryptography } from "./cryptography.ts";
import { codeOf, listNames } from "./folder/files.ts";
import { FolderReader } from "./folder/reader.ts";
import { readTextFile } from "./keys/files.ts";
import { DEFAULT_FOLDER, holdsLedger, loadVaultKey } from "./open.ts";

export interface ReadRecord {
  /** Its path. */
  file: string;
  record: RecordFile;
  /** Opened as far as possible. */
  body: Body;
  /** What its settlements gave, or the errors that they raised. */
  receipts: Json[];
  erased: boolean;
  /** The ledger beside it has its entry. */
  entered: boolean;
  inLedgerFolder: boolean;
  /** Its vault is there, but needs a key or a permission that the reader lacks. */
  locked: boolean;
}

/**
 * Reads records and traces. A target is a file, a folder (oldest first), or a unique id prefix within `folder`.
 * Throws `tampered` for a record that differs from its entry in the ledger beside it. It checks no signature.
 */
export async function* readRecords(
  targets: string[],
  { folder = DEFAULT_FOLDER, vaultKey }: { folder?: string; vaultKey?: string } = {},
): AsyncIterable<ReadRecord> {
  const vaults = new Vaults(nodeCryptography, loadVaultKey(vaultKey));
  const readers = new Map<string, FolderReader>();
  for (const target of targets) {
    for (const file of await filesOf(target, folder)) {
      const reader = readers.get(dirname(file)) ?? new FolderReader(dirname(file));
      readers.set(dirname(file), reader);
      try {
        yield await readRecord(file, reader, vaults);
      } catch (error) {
        throw error instanceof LedgerError
          ? new LedgerError(error.code, `${file}: ${error.message}`, error.hint)
          : error;
      }
    }
  }
}

async function filesOf(target: string, folder: string): Promise<string[]> {
  if (existsSync(target)) {
    return statSync(target).isDirectory() ? recordNames(target).map((name) => join(target, name)) : [target];
  }
  if (!isIdPrefix(target)) throw new LedgerError("not_found", `there is no file or folder ${target}`);
  if (!existsSync(folder)) {
    throw new LedgerError("not_found", `there is no folder ${folder} to find ${target} in`, "Name it with --traces.");
  }
  if (holdsLedger(folder)) return [join(folder, (await findDecision(new FolderReader(folder), target)).stored.file)];
  const matches = recordNames(folder).filter((name) => name.slice(-37).startsWith(target.toLowerCase()));
  return [join(folder, onlyMatch(target, matches))];
}

function recordNames(folder: string): string[] {
  const names = [...listNames(folder)].flat().filter((name) => RECORD_NAME.test(name));
  const dated = (name: string): string => name.slice(name.indexOf("-"));
  return names.sort((a, b) => (dated(a) < dated(b) ? -1 : 1));
}

async function readRecord(file: string, reader: FolderReader, vaults: Vaults): Promise<ReadRecord> {
  const bytes = (await reader.read([basename(file)]))[0] ?? (existsSync(file) && Buffer.from(readTextFile(file)));
  if (!bytes) throw new LedgerError("not_found", "the file is MISSING", "Run shio verify on its folder.");
  const record = parseRecord(bytes);
  const { id } = record.body;
  const name = recordName(record.body);
  const { stored, erased } = parseDecision(id, await reader.entriesOf(id));
  if (stored && !hasHash(nodeCryptography, bytes, stored.record)) {
    const message = "TAMPERED: it is not the record that the ledger holds";
    throw new LedgerError("tampered", message, "Run shio verify on its folder.");
  }
  const items = erased ? {} : await readVault(reader, vaults, id, name);
  const body = openBody(nodeCryptography, record.body, { ...record.clear, ...items });
  const receipts = Object.entries(items ?? {}).flatMap(([pointer, { value }]) =>
    pointer.startsWith(RECEIPTS) ? [value] : [],
  );
  return {
    file,
    record,
    body,
    receipts,
    erased,
    entered: stored !== null,
    inLedgerFolder: stored !== null || holdsLedger(dirname(file)),
    locked: items === undefined,
  };
}

async function readVault(
  reader: FolderReader,
  vaults: Vaults,
  id: string,
  name: string,
): Promise<VaultItems | undefined> {
  try {
    const [bytes] = await reader.read([vaultName(name)]);
    return bytes ? vaults.parse(id, bytes) : {};
  } catch (error) {
    if (["no_key", "wrong_key", "EACCES"].includes(codeOf(error))) return undefined;
    throw error;
  }
}
