import { existsSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { isUrl, type Key, type Ledger, type RecordedDecision, type Staff, showPlace } from "@shio/ledger";
import {
  DEFAULT_FOLDER,
  holdsLedger,
  type KeySettings,
  loadKey,
  loadSigner,
  noLedger,
  openExisting,
  readTextFile,
} from "@shio/ledger/node";
import { UsageError } from "../../command.ts";

/* What the commands that work on a ledger share. */

export const JSON_OPTION = { type: "boolean", describe: "Print the result as JSON" } as const;
export const TRACES_OPTION = text(
  `The folder or postgres:// URL in which to find a record by its id (default: ${DEFAULT_FOLDER})`,
);
export const RECORDS = {
  type: "string",
  array: true,
  demandOption: true,
  describe: "Files, folders or id prefixes",
} as const;
export const PUBKEY_OPTION = {
  type: "string",
  array: true,
  nargs: 1,
  describe: "A public key that you trust (repeatable)",
} as const;
export const AS_OPTION = text("Who is doing this (default: SHIO_ACTOR, then your login)");

/** An option that takes one value. yargs would make a list of one that is given twice. */
export function text(describe: string) {
  const coerce = (value: string | string[]): string => {
    if (typeof value === "string") return value;
    throw new UsageError("an option that takes one value was given more than once");
  };
  return { type: "string", requiresArg: true, describe, coerce } as const;
}

export function keySettings(): KeySettings {
  const { SHIO_SIGNING_KEY, SHIO_VAULT_KEY, SHIO_HASH_KEY } = process.env;
  return { signingKey: SHIO_SIGNING_KEY, vaultKey: SHIO_VAULT_KEY, hashKey: SHIO_HASH_KEY };
}

/** Opens an existing ledger to write, with the key that SHIO_SIGNING_KEY names. */
export async function withLedger<T>(folder: string, use: (ledger: Ledger) => Promise<T>): Promise<T> {
  const settings = keySettings();
  if (!isUrl(folder) && !holdsLedger(folder)) throw noLedger(folder);
  if (!settings.signingKey) {
    throw new UsageError("this needs the ledger's signing key", "Set SHIO_SIGNING_KEY to the path of its .key file.");
  }
  const ledger = await openExisting(folder, await loadSigner(settings.signingKey), settings);
  try {
    return await use(ledger);
  } finally {
    await ledger.close();
  }
}

/** Opens the ledger of some records, each named by its file or by a prefix of its id. */
export function withDecisions<T>(
  targets: string[],
  traces: string | undefined,
  use: (ledger: Ledger, decisions: RecordedDecision[], place: string) => Promise<T>,
): Promise<T> {
  const places = targets.map((target) => locate(target, traces ?? DEFAULT_FOLDER));
  const folder = places[0]?.folder ?? "";
  if (places.some((place) => place.folder !== folder && resolve(place.folder) !== resolve(folder))) {
    throw new UsageError("these records are in different folders", "Give one folder's records at a time.");
  }
  return withLedger(folder, async (ledger) => {
    const decisions = await Promise.all(places.map(({ id }) => ledger.decision(id)));
    return use(ledger, [...new Map(decisions.map((decision) => [decision.id, decision])).values()], folder);
  });
}

export function toStaff({ as, reason }: { as?: string; reason?: string }): Staff {
  if (!reason?.trim()) throw new UsageError("a reason is needed", "Add --reason. It stays in the ledger for ever.");
  return { by: toActor(as), reason: reason.trim() };
}

export function toActor(as: string | undefined): string {
  return as?.trim() || process.env.SHIO_ACTOR?.trim() || login();
}

/** With none named, whoever holds the signing key trusts that. */
export async function trustedKeys({ pubkey = [], secret }: { pubkey?: string[]; secret?: string }): Promise<Key[]> {
  const named = secret === undefined ? pubkey : [...pubkey, secret.startsWith("hmac:") ? secret : `hmac:${secret}`];
  const { signingKey } = keySettings();
  return named.length === 0 && signingKey ? [(await loadSigner(signingKey)).key] : named.map(loadKey);
}

export function readNamedFile(path: string): string {
  if (existsSync(path) && !statSync(path).isDirectory()) return readTextFile(path);
  throw new UsageError(`there is no file ${showPlace(path)}`);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function locate(target: string, traces: string): { folder: string; id: string } {
  if (isUrl(target)) {
    throw new UsageError(
      `${showPlace(target)} is a ledger, and not a record`,
      "Name the record by its id, and the ledger with --traces.",
    );
  }
  const id = /-([0-9a-f]{32})\.json$/.exec(target)?.[1];
  if (id) return { folder: basename(target) === target && !existsSync(target) ? traces : dirname(target), id };
  if (/^[0-9a-f]{1,32}$/i.test(target)) return { folder: traces, id: target };
  throw new UsageError(`${target} is neither a record's file nor the start of its id`);
}

function login(): string {
  try {
    return userInfo().username;
  } catch {
    throw new UsageError("this account has no login name", "Say who you are with --as.");
  }
}
