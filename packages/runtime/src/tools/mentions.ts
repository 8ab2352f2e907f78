import { addressesIn, addressKey } from "./addresses.ts";
import { SENSITIVE_KINDS, type Sensitive } from "./declaration.ts";

/** A value, as it is looked for. One that is no address of its kind, such as a payee called "Spotify", is a name. */
export interface Sought {
  key: string;
  /** Its folded text, if it is a name. */
  phrase?: string;
  /** A number is everywhere, as in "June 13". It is a name only after one of these words, a `#` or a quote. */
  labels?: readonly string[];
}

const BEFORE = `"'“‘([{<#@*\``;
const AFTER = /^(?:['’]s)?["'”’)\]}>.,;:!?*`]*(?:\s|$)/;
/** Signs that turn into ordinary letters in lower case, such as the kelvin. */
const IMPOSTORS = /[\u0130\u2126\u212a\u212b]/g;
const MOST_PUNCTUATION = 8;
const LONGEST_VALUE = 4096;
/** Inside a text. A search costs the text's length times this, at worst. */
const LONGEST_NAME = 256;

export function toSought(kind: Sensitive, value: string, parameter = ""): Sought {
  const key = kind === "name" ? undefined : addressKey(kind, value);
  if (key !== undefined) return { key };
  const phrase = folded(value);
  if (!/^[\d.,-]+$/.test(phrase)) return { key: `name ${phrase}`, phrase };
  const words = parameter
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  return { key: `name ${phrase}`, phrase, labels: [...words, "id", "no", "number"] };
}

/** The values that some texts hold, whole. Each text is read once, when it is first needed. */
export class Mentions {
  private readonly texts: string[] = [];
  private readonly folded: string[] = [];
  /** The place of the first text that holds each. */
  private readonly keys = new Map<string, number>();

  /** With `onlyWhole`, a text stands for one value, and for nothing inside it. */
  constructor(
    texts: readonly string[] = [],
    readonly onlyWhole = false,
  ) {
    this.add(texts);
  }

  get size(): number {
    return this.texts.length;
  }

  add(texts: readonly string[]): void {
    for (const text of texts) this.texts.push(text);
  }

  /** Whether one of the first `count` texts holds it. */
  has({ key, phrase, labels }: Sought, count = this.size): boolean {
    this.readAll();
    if ((this.keys.get(key) ?? count) < count) return true;
    return (
      phrase !== undefined &&
      !this.onlyWhole &&
      this.folded.slice(0, count).some((text) => holdsWhole(text, phrase, labels))
    );
  }

  allKeys(): Iterable<string> {
    this.readAll();
    return this.keys.keys();
  }

  private readAll(): void {
    for (const text of this.texts.slice(this.folded.length)) this.read(text);
  }

  private read(text: string): void {
    const place = this.folded.push(folded(text)) - 1;
    const whole = text.length <= LONGEST_VALUE ? SENSITIVE_KINDS.map((kind) => toSought(kind, text)) : [];
    for (const { key } of [...whole, ...(this.onlyWhole ? [] : addressesIn(text))]) {
      if (!this.keys.has(key)) this.keys.set(key, place);
    }
  }
}

function folded(text: string): string {
  return text.replace(IMPOSTORS, "\ufffd").toLowerCase().replace(/\s+/g, " ").trim();
}

/** Only quotes, brackets and a sentence's punctuation may come between it and the spaces around it. */
function holdsWhole(text: string, phrase: string, labels?: readonly string[]): boolean {
  if (phrase === "" || phrase.length > LONGEST_NAME) return false;
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    let start = at;
    while (start > 0 && at - start < MOST_PUNCTUATION && BEFORE.includes(text.charAt(start - 1))) start--;
    const end = at + phrase.length;
    const after = `${text.slice(end, end + MOST_PUNCTUATION)}${end + MOST_PUNCTUATION < text.length ? "-" : ""}`;
    const isLabelled = !labels || /[#"'“‘`]/.test(text.slice(start, at)) || labels.includes(wordBefore(text, start));
    if ((start === 0 || text[start - 1] === " ") && AFTER.test(after) && isLabelled) return true;
  }
  return false;
}

function wordBefore(text: string, end: number): string {
  return /([a-z]+)[.:]? $/.exec(text.slice(Math.max(0, end - 32), end))?.[1] ?? "";
}
