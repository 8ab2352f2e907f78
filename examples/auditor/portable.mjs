// Verifies records where there is no file system, such as a browser or QuickJS.
import { portableCryptography as crypto, MemoryStore, parseKey, verifyLedger } from "@shio/ledger";

/** `files` lists `[name within the folder, bytes or text]`; `publicKey` is PEM text. */
export function verifyFiles(files, publicKey) {
  return verifyLedger({ store: new MemoryStore(files), crypto, keys: [parseKey(crypto, publicKey)] });
}
