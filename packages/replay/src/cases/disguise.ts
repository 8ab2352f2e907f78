// Each classified value becomes a made-up one of the same shape, however it is spelt. Long text may hold personal data
// that nobody classified, so only the parts that the model quoted from it are kept.

import type { Body, Json } from "@shio/ledger";
import { type Classified, Copies, scalarsIn, scalarText } from "@shio/policy";
import { Fakes, inCaseOf, UNIT } from "./fakes.ts";

/** Longer strings are taken for documents. */
const LONGEST_KEPT = 80;
/** A part of a value that says too much by itself, such as a first name. */
const LONG_WORD = /\p{L}{4,}/gu;
/** The last four digits of a number are often shown alone. */
const ENDS_IN_DIGITS = /.\d{4}$/;
const DATE = /^\d{4}-\d\d-\d\d/;
const FAKE_DATE = "1990-01-01";

export class Disguise {
  private readonly values = new Map<string, string>();
  private readonly wholes = new Fakes();
  private readonly withWords = new Fakes();
  /** Finds the spellings that cannot be replaced letter for letter, such as a date in words. */
  private readonly copies = new Copies();
  /** Long values, which are replaced whole before anything in them is. */
  private readonly documents = new Copies();
  private readonly quotes: string[];
  private state = 1;

  constructor(body: Body, classified: readonly Classified[]) {
    for (const text of new Set(classified.flatMap(({ value }) => scalarsIn(value)))) {
      const isLong = text.length > LONGEST_KEPT;
      const fake = isLong ? this.makeUp(text) : this.wholes.add(text, this.makeUp(text));
      this.values.set(text, fake);
      (isLong ? this.documents : this.copies).add(text, "");
      if (isLong) continue;
      this.withWords.add(text, fake);
      for (const { 0: word, index } of text.matchAll(LONG_WORD))
        this.withWords.add(word, fake.slice(index, index + word.length));
      if (ENDS_IN_DIGITS.test(text)) this.withWords.add(text.slice(-4), fake.slice(-4));
    }
    this.quotes = [...new Set(body.reads.flatMap(({ value }) => scalarsIn(value)))];
  }

  /** What the program wrote itself is kept at any length. */
  of(value: Json, isOwn = false): Json {
    if (typeof value === "string") {
      const isKept = isOwn || value.length <= LONGEST_KEPT || this.quotes.includes(value);
      return this.replace(isKept ? value : this.quotedFrom(value), this.withWords);
    }
    if (typeof value === "number") return Number(this.scalar(String(value), String(value)));
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.of(item, isOwn));
    const source = value.$source as { text?: Json } | undefined;
    if (source) return { $source: { name: "source", text: this.of(this.quotedFrom(String(source.text)), true) } };
    const text = scalarText(value);
    const member = (key: string, item: Json): Json => {
      if (text !== undefined && typeof item === "string") return this.scalar(text, item);
      return key === "$order" && Array.isArray(item)
        ? item.map((name) => (typeof name === "string" ? this.key(name) : name))
        : this.of(item, isOwn);
    };
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.key(key), member(key, item)]));
  }

  /** A field's name is not taken for a word of some value. */
  private key(name: string): string {
    return name.startsWith("$") ? name : this.replace(name, this.wholes);
  }

  /** A number or a date, whose `spelling` may have more zeros than its `text`. */
  private scalar(text: string, spelling: string): string {
    const fake = this.values.get(text);
    if (fake !== undefined) return fake + spelling.slice(text.length);
    return this.copies.find(text) ? this.wholes.replace(spelling) : spelling;
  }

  private quotedFrom(text: string): string {
    return this.quotes.filter((quote) => text.includes(quote)).join("\n");
  }

  private replace(text: string, fakes: Fakes): string {
    const fakeOf = ({ value }: { value: Json }): string => this.values.get(String(value)) ?? "";
    return this.copies.replace(fakes.replace(this.documents.replace(text, fakeOf)), fakeOf);
  }

  /** Letters for letters and digits for digits, drawn from a sequence that does not depend on the value. */
  private makeUp(text: string): string {
    if (DATE.test(text)) return FAKE_DATE + text.slice(FAKE_DATE.length).replace(/\d/g, "0");
    return text.replace(UNIT, (unit) => {
      this.state = (this.state * 48271) % 2147483647;
      const alphabet = /\p{N}/u.test(unit) ? "123456789" : "abcdefghijklmnopqrstuvwxyz";
      return inCaseOf(unit, alphabet.charAt(this.state % alphabet.length));
    });
  }
}
