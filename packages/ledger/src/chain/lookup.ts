import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { canonicalJson } from "../json.ts";
import type { Body } from "../record/body.ts";
import { openBody } from "../record/commitment.ts";
import { parseRecord, type RecordFile } from "../record/file.ts";
import { hasHash } from "../record/layout.ts";
import { vaultName } from "../record/names.ts";
import type { VaultItems, Vaults } from "../record/vault.ts";
import type { StoreFinder, StoreReader } from "../store/store.ts";
import { parseDecision } from "./entry.ts";
import type { Decision, RecordedDecision } from "./kinds.ts";

/** The one recorded decision whose id starts with `prefix`, in either case. */
export async function findDecision(store: StoreFinder, prefix: string): Promise<RecordedDecision> {
  const ids = isIdPrefix(prefix) ? await store.find(prefix.toLowerCase(), 3) : [];
  const id = onlyMatch(prefix, ids);
  const decision = parseDecision(id, await store.entriesOf(id));
  if (isRecorded(decision)) return decision;
  throw new LedgerError("not_found", `decision ${id} stated an intent but left no record`);
}

/** The decision's record. Throws `tampered` unless it is the one that its entries name. */
export async function readRecord(
  { store, crypto }: { store: StoreReader; crypto: Cryptography },
  { stored }: RecordedDecision,
): Promise<RecordFile> {
  const [bytes] = await store.read([stored.file]);
  if (bytes && hasHash(crypto, bytes, stored.record)) return parseRecord(bytes);
  throw tampered(stored.file, Boolean(bytes));
}

export interface Opened {
  record: RecordFile;
  items: VaultItems;
  /** With each commitment that the record or its vault opens replaced by its value. */
  body: Body;
}

/** As `readRecord`, with the vault too. Throws `no_key` for an encrypted vault that cannot be opened. */
export async function readOpened(
  source: { store: StoreReader; crypto: Cryptography; vaults: Vaults },
  decision: RecordedDecision,
): Promise<Opened> {
  const { store, crypto, vaults } = source;
  const { file, body, vault } = decision.stored;
  const record = await readRecord(source, decision);
  if (crypto.sha256(canonicalJson(record.body)) !== body) throw tampered(file, true);
  const [bytes] = vault === null ? [] : await store.read([vaultName(file)]);
  if (vault !== null && !(bytes && hasHash(crypto, bytes, vault))) throw tampered(vaultName(file), Boolean(bytes));
  const items = bytes ? vaults.parse(decision.id, bytes) : {};
  return { record, items, body: openBody(crypto, record.body, { ...record.clear, ...items }) };
}

function tampered(file: string, isThere: boolean): LedgerError {
  const message = `${file} is ${isThere ? "TAMPERED" : "MISSING"}`;
  return new LedgerError("tampered", message, "Restore it from a backup; shio verify shows all that is wrong.");
}

export function isRecorded(decision: Decision): decision is RecordedDecision {
  return decision.stored !== null;
}

export function isIdPrefix(text: string): boolean {
  return /^[0-9a-f]{1,32}$/i.test(text);
}

export function onlyMatch(prefix: string, matches: string[]): string {
  const [match, other] = matches;
  if (match === undefined) throw new LedgerError("not_found", `no record has an id that starts with ${prefix}`);
  if (other === undefined) return match;
  const message = `more than one record has an id that starts with ${prefix}, such as ${match} and ${other}`;
  throw new LedgerError("ambiguous", message, "Give more of the id.");
}
