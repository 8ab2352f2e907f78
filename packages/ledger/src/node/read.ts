import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parseDecision, parseEntry } from "../chain/entry.ts";
import { findDecision, isIdPrefix, onlyMatch } from "../chain/lookup.ts";
import { LedgerError } from "../error.ts";
import type { Json } from "../json.ts";
import type { Body } from "../record/body.ts";
import { openBody, RECEIPTS } from "../record/commitment.ts";
import { parseRecord, type RecordFile } from "../record/file.ts";
import { hasHash } from "../record/layout.ts";
import { RECORD_NAME, recordName, vaultName } from "../record/names.ts";
import { type VaultItems, Vaults } from "../record/vault.ts";
import { isUrl, showPlace } from "../store/place.ts";
import type { Reader } from "../store/store.ts";
import { nodeCryptography } from "./cryptography.ts";
import { codeOf } from "./folder/files.ts";
import { oldestFirst } from "./folder/oldest-first.ts";
import { FolderReader } from "./folder/reader.ts";
import { readTextFile } from "./keys/files.ts";
import { DEFAULT_FOLDER, holdsLedger, loadVaultKey } from "./open.ts";
import { checkHoldsLedger, openReader } from "./places.ts";

export interface ReadRecord {
  /** Its path or, in a database, its name. */
  file: string;
  /** The folder or URL that holds it. Not to be shown, since a URL may hold a password. */
  place: string;
  /** Open until the last record has been read. */
  reader: Reader;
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

type Source = { place: string; reader: Reader };

/** How many records of a database are asked for together. */
const AT_ONCE = 64;

/**
 * Reads records and traces. A target is a file, a folder or URL (oldest first), or a unique id prefix within `folder`.
 * Throws `tampered` for a record that differs from its entry in the ledger beside it. It checks no signature.
 */
export async function* readRecords(
  targets: string[],
  { folder = DEFAULT_FOLDER, vaultKey }: { folder?: string; vaultKey?: string } = {},
): AsyncIterable<ReadRecord> {
  const vaults = new Vaults(nodeCryptography, loadVaultKey(vaultKey));
  const sources = new Map<string, Source>();
  const sourceAt = async (place: string): Promise<Source> => {
    const source = sources.get(place) ?? { place, reader: await openReader(place) };
    sources.set(place, source);
    return source;
  };
  const read = (source: Source, file: string): Promise<ReadRecord> =>
    readRecord(source, file, vaults).catch((error) => {
      throw error instanceof LedgerError ? new LedgerError(error.code, `${file}: ${error.message}`, error.hint) : error;
    });
  try {
    for (const target of targets) {
      if (isUrl(target) || (isUrl(folder) && !existsSync(target))) {
        const source = await sourceAt(isUrl(target) ? target : folder);
        for await (const names of namesIn(source, target)) {
          for (const result of await Promise.allSettled(names.map((name) => read(source, name)))) {
            if (result.status === "rejected") throw result.reason;
            yield result.value;
          }
        }
      } else for (const file of await filesOf(target, folder)) yield await read(await sourceAt(dirname(file)), file);
    }
  } finally {
    for (const { reader } of sources.values()) await reader.close();
  }
}

/** The records of a database: all of them for its URL, and otherwise the one with this name or id prefix. */
async function* namesIn({ place, reader }: Source, target: string): AsyncIterable<string[]> {
  await checkHoldsLedger(place, reader);
  if (target === place) {
    for await (const lines of reader.entries()) {
      const names = lines.map(parseEntry).flatMap((entry) => (entry.kind === "decision" ? entry.file : []));
      for (let at = 0; at < names.length; at += AT_ONCE) yield names.slice(at, at + AT_ONCE);
    }
    return;
  }
  const prefix = RECORD_NAME.exec(target)?.[4] ?? target;
  if (!isIdPrefix(prefix)) throw new LedgerError("not_found", `there is no record ${target} in ${showPlace(place)}`);
  yield [(await findDecision(reader, prefix)).stored.file];
}

async function filesOf(target: string, folder: string): Promise<Iterable<string>> {
  if (existsSync(target)) return statSync(target).isDirectory() ? pathsIn(target) : [target];
  if (!isIdPrefix(target)) throw new LedgerError("not_found", `there is no file or folder ${target}`);
  if (!existsSync(folder)) {
    throw new LedgerError("not_found", `there is no folder ${folder} to find ${target} in`, "Name it with --traces.");
  }
  if (holdsLedger(folder)) return [join(folder, (await findDecision(new FolderReader(folder), target)).stored.file)];
  const matches = [...oldestFirst(folder)].filter((name) => name.slice(-37).startsWith(target.toLowerCase()));
  return [join(folder, onlyMatch(target, matches))];
}

function* pathsIn(folder: string): Generator<string> {
  for (const name of oldestFirst(folder)) yield join(folder, name);
}

async function readRecord({ place, reader }: Source, file: string, vaults: Vaults): Promise<ReadRecord> {
  const bytes =
    (await reader.read([basename(file)]))[0] ?? (!isUrl(place) && existsSync(file) && Buffer.from(readTextFile(file)));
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
    place,
    reader,
    record,
    body,
    receipts,
    erased,
    entered: stored !== null,
    inLedgerFolder: stored !== null || isUrl(place) || holdsLedger(place),
    locked: items === undefined,
  };
}

async function readVault(reader: Reader, vaults: Vaults, id: string, name: string): Promise<VaultItems | undefined> {
  try {
    const [bytes] = await reader.read([vaultName(name)]);
    return bytes ? vaults.parse(id, bytes) : {};
  } catch (error) {
    if (["no_key", "wrong_key", "EACCES"].includes(codeOf(error))) return undefined;
    throw error;
  }
}
