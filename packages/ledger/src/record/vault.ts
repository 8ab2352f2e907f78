import { fromHex, toText } from "../crypto/bytes.ts";
import type { Cipher, Cryptography, Data, RandomHex } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { isObject, toObject } from "../json.ts";
import { fingerprint } from "../keys/keys.ts";
import type { SealedRecord } from "./body.ts";
import { toFileText } from "./layout.ts";

export type VaultItems = NonNullable<SealedRecord["vault"]>;

/** Writes and reads vault files, encrypted when it has a key. */
export class Vaults {
  private readonly keyId: string | undefined;

  constructor(
    private readonly crypto: Cryptography,
    private readonly key?: Uint8Array,
  ) {
    if (key && key.length !== 32) throw new LedgerError("bad_key", "a vault key is 32 bytes");
    this.keyId = key && fingerprint(crypto, key);
  }

  toText(decision: string, items: VaultItems, randomHex: RandomHex): string {
    if (!this.key || !this.keyId) return toFileText({ format: 1, decision, items });
    const nonce = randomHex(12);
    const ciphertext = this.crypto.encrypt(toCipher(this.key, nonce, decision), JSON.stringify(items));
    return toFileText({ format: 1, decision, key: this.keyId, nonce, ciphertext });
  }

  /** Throws `no_key` or `wrong_key` for a vault that is encrypted under a key that it lacks. */
  parse(decision: string, bytes: Data): VaultItems {
    const vault = toObject(toText(bytes));
    const items =
      typeof vault?.ciphertext === "string"
        ? toObject(this.decrypt(decision, `${vault.key}`, `${vault.nonce}`, vault.ciphertext) ?? "")
        : vault?.items;
    if (vault?.decision !== decision || !isObject(items)) {
      throw new LedgerError("tampered", `the vault of ${decision} is damaged, or belongs to another record`);
    }
    // Each item is checked against its commitment when it is opened.
    return items as VaultItems;
  }

  private decrypt(decision: string, keyId: string, nonce: string, ciphertext: string): string | undefined {
    const hint = "Set SHIO_VAULT_KEY to the key that it was written with.";
    if (!this.key) throw new LedgerError("no_key", `the vault of ${decision} is encrypted`, hint);
    if (keyId !== this.keyId) {
      throw new LedgerError("wrong_key", `the vault of ${decision} is encrypted with another key`, hint);
    }
    return this.crypto.decrypt(toCipher(this.key, nonce, decision), ciphertext);
  }
}

function toCipher(key: Uint8Array, nonce: string, decision: string): Cipher {
  return { key, nonce: fromHex(nonce), associated: `shio-vault-v1:${decision}` };
}
