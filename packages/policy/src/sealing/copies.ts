import type { Json } from "@shio/ledger";

/** Shorter values are everywhere by chance: a branch code "12" must not mark every 12. */
const SHORTEST_WORD = 4;
const SHORTEST_FRAGMENT = 6;

const SEPARATORS = /[^\p{L}\p{M}\p{N}]+/gu;
const SCALAR_MARKERS = ["$int", "$float", "$decimal", "$date", "$datetime"];

/** Finds copies of known values in other text, whatever their separators, letter case or JSON escapes. */
export class Copies {
  private readonly labels = new Map<string, Set<string>>();
  /** The lengths of the long values, by how they begin, so that a search costs the same however many there are. */
  private readonly lengths = new Map<string, Set<number>>();

  get isEmpty(): boolean {
    return this.labels.size === 0;
  }

  /** Looks out for each scalar in `value`. A null class is free text, which has none. */
  add(value: Json, dataClass: string | null): void {
    for (const text of scalarsIn(value)) {
      const key = toWords(text).join("");
      if (key.length < SHORTEST_WORD) continue;
      const classes = this.labels.get(key) ?? new Set();
      this.labels.set(key, dataClass === null ? classes : classes.add(dataClass));
      if (key.length < SHORTEST_FRAGMENT) continue;
      const start = key.slice(0, SHORTEST_FRAGMENT);
      this.lengths.set(start, (this.lengths.get(start) ?? new Set<number>()).add(key.length));
    }
  }

  /** The classes of the values that `text` holds; undefined when it holds none. */
  find(text: string): string[] | undefined {
    const words = toWords(text);
    const whole = words.join("");
    const hits = [whole, ...words, ...this.fragmentsOf(whole)].flatMap((key) => this.labels.get(key) ?? []);
    return hits.length > 0 ? [...new Set(hits.flatMap((classes) => [...classes]))].sort() : undefined;
  }

  private *fragmentsOf(whole: string): Iterable<string> {
    for (let start = 0; start + SHORTEST_FRAGMENT <= whole.length; start++) {
      for (const length of this.lengths.get(whole.slice(start, start + SHORTEST_FRAGMENT)) ?? []) {
        const fragment = whole.slice(start, start + length);
        if (this.labels.has(fragment)) yield fragment;
      }
    }
  }
}

/** The text of a string, a number or a date; undefined for anything else. `48`, `48.0` and `48.00` all give "48". */
export function scalarText(value: Json): string | undefined {
  if (typeof value === "string" || typeof value === "number") return String(value);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  if (Array.isArray(value.$str)) return value.$str.filter((part) => typeof part === "string").join("");
  const marker = SCALAR_MARKERS.find((name) => typeof value[name] === "string");
  const text = marker && String(value[marker]);
  return text && /^-?\d+\.\d+$/.test(text) ? text.replace(/\.?0*$/, "") : text;
}

function scalarsIn(value: Json): string[] {
  const text = scalarText(value);
  if (text !== undefined) return [text];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(scalarsIn) : [];
}

function toWords(text: string): string[] {
  const unescaped = text.includes("\\") ? text.replace(/\\(?:u([0-9a-f]{4})|[nrt])/gi, fromEscape) : text;
  return unescaped.normalize("NFKC").toLowerCase().split(SEPARATORS);
}

function fromEscape(_: string, hex: string | undefined): string {
  return hex === undefined ? " " : String.fromCharCode(Number.parseInt(hex, 16));
}
