import { endorsedMessage, isSignedBy, type RotationEntry, type StartEntry } from "../chain/entry.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { type Key, toKey } from "../keys/keys.ts";
import type { Problem } from "./findings.ts";

/**
 * Follows a ledger's keys from the first through each rotation. Trust in any one of them covers the ledger: it
 * endorses those after it, and its signatures vouch for every entry before.
 */
export class Succession {
  readonly ids: string[] = [];
  /** Each key that can be checked: those that are trusted, and those that the ledger announces. */
  readonly keys = new Map<string, Key>();

  constructor(
    private readonly crypto: Cryptography,
    private readonly trusted: Key[],
  ) {}

  get currentId(): string | undefined {
    return this.ids.at(-1);
  }

  /** Undefined for an HMAC key whose secret was not given. */
  get current(): Key | undefined {
    return this.keys.get(this.currentId ?? "");
  }

  /** Gives what is wrong, if anything. */
  adopt({ key: id, public_key: publicKey }: Pick<StartEntry, "key" | "public_key">): string | undefined {
    const announced = publicKey === null ? undefined : toKey(this.crypto, publicKey);
    const key = this.trusted.find((candidate) => candidate.id === id) ?? announced;
    this.ids.push(id);
    if (key) this.keys.set(id, key);
    return announced && announced.id !== id ? `its public key is not key ${id}` : undefined;
  }

  /** Gives what is wrong, if anything. */
  rotate(entry: RotationEntry): string | undefined {
    const { current: old } = this;
    const fault = this.adopt(entry);
    if (old && !old.verify(endorsedMessage(this.crypto, entry), entry.endorsement)) {
      return `key ${old.id} did not endorse this rotation`;
    }
    const signed = this.current && isSignedBy(this.crypto, entry, this.current);
    return fault ?? (signed ? undefined : `key ${entry.key} did not sign this rotation`);
  }

  distrust(): Problem[] {
    if (this.trusted.length === 0 || this.ids.length === 0) return [];
    if (this.trusted.some(({ id }) => this.ids.includes(id))) return [];
    const [theirs, ours] = [this.ids.join(", "), this.trusted.map(({ id }) => id).join(", ")];
    return [{ word: "BAD SIGNATURE", message: `it is signed with key ${theirs}, not with the trusted key ${ours}` }];
  }
}
