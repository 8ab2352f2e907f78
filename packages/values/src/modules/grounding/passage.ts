const KEPT_CHARACTERS = 25_000_000;
const KEPT_PASSAGES = 256;

/** A text, and what has been worked out from it. A reading's checks ask about one source again and again. */
export class Passage {
  private readonly views = new Map<unknown, unknown>();

  /** `whole` is the source that this text was picked from. */
  constructor(
    readonly text: string,
    readonly whole?: Passage,
  ) {}

  /** What `make` gives for this passage, worked out once. Callers leave it unchanged. */
  view<View>(make: (passage: Passage) => View): View {
    if (!this.views.has(make)) this.views.set(make, make(this));
    // Each entry was made by its key.
    return this.views.get(make) as View;
  }
}

/** The passages used most lately, up to a number of characters. The last one stays, however long it is. */
export class RecentPassages {
  private readonly passages = new Map<string, Passage>();
  private characters = 0;

  constructor(private readonly limit = KEPT_CHARACTERS) {}

  get(key: string, make: () => Passage): Passage {
    const known = this.passages.get(key);
    const passage = known ?? make();
    this.passages.delete(key);
    if (!known) this.makeRoom(passage.text.length);
    this.passages.set(key, passage);
    return passage;
  }

  private makeRoom(length: number): void {
    this.characters += length;
    for (const [key, oldest] of this.passages) {
      if (this.characters <= this.limit && this.passages.size < KEPT_PASSAGES) return;
      this.passages.delete(key);
      this.characters -= oldest.text.length;
    }
  }
}
