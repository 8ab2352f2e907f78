import { resolve } from "node:path";
import { LedgerError } from "../error.ts";
import { Ledger } from "../ledger.ts";
import { Vaults } from "../record/vault.ts";
import type { Recorder } from "../recorder.ts";
import type { Turn } from "../requests.ts";
import { isUrl, showPlace } from "../store/place.ts";
import { nodeCryptography } from "./cryptography.ts";
import { toStorageError } from "./folder/files.ts";
import { findHashKey, loadSigner } from "./keys/files.ts";
import { type KeySettings, loadVaultKey } from "./open.ts";
import { openPlace } from "./places.ts";
import { TraceFolder } from "./traces.ts";

export interface FolderRecorder extends Recorder {
  hashKey(): Promise<Uint8Array>;
  /** Tidies the folder. Nothing is lost if the process ends without it. */
  close(): Promise<void>;
}

/** With a signing key, the signed ledger at a folder or URL; without one, plain traces. Touches nothing until it is used. */
export function openRecorder(path: string, settings: KeySettings = {}): FolderRecorder {
  const folder = isUrl(path) ? path : resolve(path);
  let opened: Recorder | undefined;
  const open = untilSuccess(async () => {
    try {
      opened = await openTarget(folder, settings);
      return opened;
    } catch (error) {
      throw toStorageError(error, showPlace(folder));
    }
  });
  return {
    signed: Boolean(settings.signingKey),
    ready: async () => (opened ?? (await open())).ready(),
    keepSource: async (sha256, text) => (opened ?? (await open())).keepSource(sha256, text),
    intend: async (decision, action) => (opened ?? (await open())).intend(decision, action),
    record: async (record) => (opened ?? (await open())).record(record),
    hashKey: untilSuccess(async () => useHashKey(await open(), settings)),
    turn: async (key) => takeTurn(opened ?? (await open()), key),
    close: async () => (opened instanceof Ledger ? opened.close() : undefined),
  };
}

async function openTarget(folder: string, settings: KeySettings): Promise<Recorder> {
  if (settings.signingKey) return openPlace(folder, await loadSigner(settings.signingKey), settings);
  if (isUrl(folder)) throw needsKey(`${showPlace(folder)} takes only signed records`);
  const traces = new TraceFolder(folder, new Vaults(nodeCryptography, loadVaultKey(settings.vaultKey)));
  await traces.ready();
  return traces;
}

function takeTurn(recorder: Recorder, key: string): Promise<Turn> {
  if (recorder.turn) return recorder.turn(key);
  throw needsKey("an idempotency key needs a signed ledger");
}

function needsKey(message: string): LedgerError {
  return new LedgerError("no_key", message, "Run shio keygen keys, then set SHIO_SIGNING_KEY.");
}

async function useHashKey(recorder: Recorder, settings: KeySettings): Promise<Uint8Array> {
  const key = findHashKey(settings);
  if (!key) {
    const hint = "Set SHIO_HASH_KEY to the shio-hash.key that shio keygen writes.";
    throw new LedgerError("no_key", "a hashed value needs the hash key, and there is none", hint);
  }
  if (recorder instanceof Ledger) await recorder.useHashKey(key);
  return key;
}

/** Remembers a result but not a failure, so that a long-lived host works again once the cause is mended. */
function untilSuccess<T>(attempt: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    result ??= attempt().catch((error) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}
