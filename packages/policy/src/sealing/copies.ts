import type { Json, JsonObject } from "@shio/ledger";
import { originsOf, scalarText, spellingsOf, toWords } from "./spelling.ts";

/** Shorter values are everywhere by chance: a branch code "12" must not mark every 12. */
const SHORTEST_WORD = 4;
/** A value this long is looked for anywhere, and a shorter one only as whole words. */
const SHORTEST_FRAGMENT = 6;

/** One value that is looked for. */
export interface Known {
  value: Json;
  /** Empty for free text. */
  classes: string[];
}

export interface Found {
  classes: string[];
  /** It holds a copy of some free text. */
  holdsText: boolean;
  /** It is nothing but one classified value. */
  isWhole: boolean;
}

/** Offsets into a text's joined words. */
type Hit = { from: number; to: number; known: Known };

/** Finds copies of known values in other text, whatever their separators, letter case or escapes. */
export class Copies {
  /** Whether some value could not be looked for, such as `true`, which any text may put in its own words. */
  isIncomplete = false;
  private readonly known = new Map<string, Known>();
  /** The lengths of the long values, by how they begin, so that a search costs the same however many there are. */
  private readonly lengths = new Map<string, Set<number>>();
  /** A bit for the first two units of each, which spares most places in a text the look-up. */
  private beginnings = 0;
  private hasShort = false;

  get isEmpty(): boolean {
    return this.known.size === 0;
  }

  /** Looks out for each scalar in `value`. A null class is free text, which has none. */
  add(value: Json, dataClass: string | null, shortest = SHORTEST_WORD): void {
    const text = scalarText(value);
    if (text !== undefined) {
      for (const spelling of spellingsOf(text)) this.addKey(toWords(spelling).join(""), value, dataClass, shortest);
    } else if (typeof value === "boolean") {
      this.isIncomplete = true;
    } else if (typeof value === "object" && value !== null) {
      for (const part of partsOf(value)) this.add(part, dataClass, shortest);
    }
  }

  /** Undefined when `text` holds no known value. */
  find(text: string): Found | undefined {
    const words = toWords(text);
    const whole = words.join("");
    const hits = this.hitsIn(words, whole);
    if (hits.length === 0) return undefined;
    const classes = [...new Set(hits.flatMap(({ known }) => known.classes))].sort();
    const holdsText = hits.some(({ known }) => known.classes.length === 0);
    return { classes, holdsText, isWhole: (this.known.get(whole)?.classes.length ?? 0) > 0 };
  }

  /** Whether `text` holds every known value, in one spelling or another. */
  areAllIn(text: string): boolean {
    const words = toWords(text);
    const found = new Set(this.hitsIn(words, words.join("")).map(({ known }) => known.value));
    return [...this.known.values()].every(({ value }) => found.has(value));
  }

  /** The text with each copy replaced. Where copies overlap, nothing of either is left. */
  replace(text: string, replacement: (known: Known) => string): string {
    const words = toWords(text);
    const hits = this.hitsIn(words, words.join("")).sort((a, b) => a.from - b.from || b.to - a.to);
    if (hits.length === 0) return text;
    const origin = originsOf(text);
    let [result, done] = ["", 0];
    for (const { from, to, known } of hits) {
      const [start, end] = [origin(from).start, origin(to - 1).end];
      if (end <= done) continue;
      const sign = String(known.value)[0] === "+" && text[start - 1] === "+" ? 1 : 0;
      result += text.slice(done, Math.max(done, start - sign)) + replacement(known);
      done = end;
    }
    return result + text.slice(done);
  }

  private addKey(key: string, value: Json, dataClass: string | null, shortest: number): void {
    this.isIncomplete ||= key.length < shortest && value !== "";
    if (key.length < shortest) return;
    const known = this.known.get(key) ?? { value, classes: [] };
    if (dataClass !== null && !known.classes.includes(dataClass)) known.classes.push(dataClass);
    this.known.set(key, known);
    this.hasShort ||= key.length < SHORTEST_FRAGMENT;
    if (key.length < SHORTEST_FRAGMENT) return;
    this.beginnings |= bitAt(key, 0);
    const start = key.slice(0, SHORTEST_FRAGMENT);
    this.lengths.set(start, (this.lengths.get(start) ?? new Set<number>()).add(key.length));
  }

  private hitsIn(words: readonly string[], whole: string): Hit[] {
    const hits: Hit[] = [];
    const test = (from: number, to: number): void => {
      const known = to <= whole.length && this.known.get(whole.slice(from, to));
      if (known) hits.push({ from, to, known });
    };
    for (let from = 0; from + SHORTEST_FRAGMENT <= whole.length; from++) {
      if (!(this.beginnings & bitAt(whole, from))) continue;
      const lengths = this.lengths.get(whole.slice(from, from + SHORTEST_FRAGMENT));
      if (lengths) for (const length of lengths) test(from, from + length);
    }
    if (this.hasShort) forShortRuns(words, test);
    return hits;
  }
}

/** The data in a container: not the order of its keys, nor what a document is called. */
function partsOf(value: Json[] | JsonObject): Json[] {
  if (Array.isArray(value)) return value;
  const { $order: _, $source: source, ...members } = value;
  return source && typeof source === "object" && "text" in source ? [source.text ?? null] : Object.values(members);
}

function bitAt(text: string, index: number): number {
  return 1 << (7 * text.charCodeAt(index) + text.charCodeAt(index + 1));
}

function forShortRuns(words: readonly string[], visit: (from: number, to: number) => void): void {
  let from = 0;
  for (const [first, word] of words.entries()) {
    for (let last = first, to = from + word.length; to - from < SHORTEST_FRAGMENT; ) {
      visit(from, to);
      to += words[++last]?.length ?? SHORTEST_FRAGMENT;
    }
    from += word.length;
  }
}
