import type { Cryptography } from "../crypto/cryptography.ts";
import type { Signer } from "../keys/keys.ts";
import type { Batch, FileChange } from "../store/store.ts";
import { BATCH_LIMIT, type Entry, entryHash, type Link, signedMessage, toLine } from "./entry.ts";

/** A batch takes no further entry once its files have this many characters. */
const SIZE_LIMIT = 4 << 20;

/** The end of the chain. */
export interface Head {
  line: string;
  hash: string;
  position: number;
  hashKey: string | undefined;
}

export function toHead(crypto: Cryptography, entry: Entry): Head {
  const line = toLine(entry);
  return { line, hash: entryHash(crypto, line), position: entry.position, hashKey: entry.hash_key };
}

/** Chains entries onto a head, and signs the last of them. */
export class BatchBuilder {
  private readonly batch: Batch = { lines: [], files: [], rewrites: false };
  private last: Entry | undefined;
  private size = 0;

  constructor(
    private readonly crypto: Cryptography,
    public head: Head | null,
    private readonly common: Pick<Link, "time" | "key" | "hash_key">,
  ) {}

  get full(): boolean {
    return this.batch.lines.length >= BATCH_LIMIT || this.size >= SIZE_LIMIT;
  }

  /** The fields that place the next entry in the chain. */
  nextLink(): Link {
    const { time, key, hash_key } = this.common;
    return { position: (this.head?.position ?? -1) + 1, previous: this.head?.hash ?? null, time, key, hash_key };
  }

  add(entry: Entry, files: FileChange[] = [], rewrites = false): void {
    this.head = toHead(this.crypto, entry);
    this.last = entry;
    this.batch.lines.push(this.head.line);
    this.batch.rewrites ||= rewrites;
    for (const file of files) {
      this.batch.files.push(file);
      this.size += file.content?.length ?? 0;
    }
  }

  async sign(signer: Signer): Promise<Batch> {
    if (!this.last) return this.batch;
    const signature = await signer.sign(signedMessage(this.crypto, this.last));
    this.batch.lines.pop();
    this.add({ ...this.last, signature });
    return this.batch;
  }
}
