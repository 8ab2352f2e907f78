import { BATCH_LIMIT, type Entry, entryHash, toEntry, toLine } from "../chain/entry.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { repeatsKey } from "../json.ts";
import type { StoreReader } from "../store/store.ts";

/** One line of the chain. `entry` is a string when the line is no entry, and says why. */
export interface ChainLine {
  index: number;
  entry: Entry | string;
  hash: string;
}

/** Streams the lines that count: all but an unsigned tail, which is what an interrupted write leaves. */
export class CountedLines {
  /** How many lines the store gave, counted or not. */
  seen = 0;
  unsigned: ChainLine[] = [];

  constructor(
    private readonly store: StoreReader,
    private readonly crypto: Cryptography,
  ) {}

  async *[Symbol.asyncIterator](): AsyncIterator<ChainLine[]> {
    for await (const texts of this.store.entries()) {
      const entries = texts.map(toEntry);
      const lines = this.unsigned.concat(
        texts.map((text, at) => this.toLine(text, entries[at] ?? "", entries[at + 1])),
      );
      const closed = lines.findLastIndex(({ entry }) => typeof entry === "string" || entry.signature !== undefined) + 1;
      this.unsigned = lines.length - closed < BATCH_LIMIT ? lines.splice(closed) : [];
      yield lines;
    }
  }

  private toLine(text: string, entry: Entry | string, next: Entry | string | undefined): ChainLine {
    const index = this.seen++;
    const hash = entryHash(this.crypto, text);
    if (typeof entry === "string" || (typeof next === "object" && next.previous === hash))
      return { index, entry, hash };
    // The next entry does not confirm these bytes, so they may have been reformatted.
    const canonical = toCanonical(entry);
    if (canonical === text) return { index, entry, hash };
    if (!canonical || repeatsKey(text, canonical)) return { index, entry: "is not JSON with one meaning", hash };
    return { index, entry, hash: entryHash(this.crypto, canonical) };
  }
}

function toCanonical(entry: Entry): string | undefined {
  try {
    return toLine(entry);
  } catch {
    return undefined;
  }
}
