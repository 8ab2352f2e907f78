/** The index lists where each run of this many characters stands. */
const RUN = 5;
/** Building it costs about as much as this many scans. */
const SCANS_BEFORE_INDEX = 32;
const SHORTEST_INDEXED = 20_000;

/** Pieces of text, joined to be searched as one. A long one that is searched often gets an index. */
export class Haystack {
  readonly text: string;
  private readonly starts: Int32Array;
  private scans = 0;
  private index: RunIndex | undefined;

  constructor(pieces: readonly string[], separator = "") {
    this.text = pieces.join(separator);
    this.starts = new Int32Array(pieces.length + 1);
    for (const [at, piece] of pieces.entries())
      this.starts[at + 1] = this.startOf(at) + piece.length + separator.length;
  }

  /** Whether `accept` holds for some offset of `needle`, which is not empty. They are tried in order. */
  some(needle: string, accept: (offset: number) => boolean): boolean {
    const { text } = this;
    if (needle.length >= RUN && text.length >= SHORTEST_INDEXED && ++this.scans > SCANS_BEFORE_INDEX) {
      this.index ??= new RunIndex(text);
      return this.index.some(needle, (at) => text.startsWith(needle, at) && accept(at));
    }
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) if (accept(at)) return true;
    return false;
  }

  startOf(piece: number): number {
    return this.starts[piece] ?? 0;
  }

  /** The last piece that starts at or before an offset. The text's end counts as the start of one more. */
  pieceAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** A chain of offsets for each hash of a run. A needle can stand only where its rarest run does. */
class RunIndex {
  private readonly shift: number;
  private readonly counts: Int32Array;
  private readonly first: Int32Array;
  private readonly next: Int32Array;

  constructor(text: string) {
    this.shift = Math.max(12, Math.clz32(text.length) + 2);
    this.counts = new Int32Array(2 ** (32 - this.shift));
    this.first = new Int32Array(this.counts.length).fill(-1);
    this.next = new Int32Array(text.length);
    for (let at = text.length - RUN; at >= 0; at--) {
      const hash = this.hash(text, at);
      this.next[at] = this.first[hash] ?? -1;
      this.first[hash] = at;
      this.counts[hash] = (this.counts[hash] ?? 0) + 1;
    }
  }

  some(needle: string, accept: (offset: number) => boolean): boolean {
    let [rarest, fewest] = [0, Number.POSITIVE_INFINITY];
    for (let at = 0; at + RUN <= needle.length; at++) {
      const count = this.counts[this.hash(needle, at)] ?? 0;
      if (count < fewest) [rarest, fewest] = [at, count];
    }
    for (let at = this.first[this.hash(needle, rarest)] ?? -1; at >= 0; at = this.next[at] ?? -1) {
      if (at >= rarest && accept(at - rarest)) return true;
    }
    return false;
  }

  private hash(text: string, start: number): number {
    let hash = 0;
    for (let at = start; at < start + RUN; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
    return hash >>> this.shift;
  }
}
