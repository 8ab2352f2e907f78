import { caseFold } from "../../text/casing.ts";
import { codeAround } from "./codes.ts";
import { Passage, RecentPassages } from "./passage.ts";
import { Haystack } from "./search.ts";

/** Whether a quote is in a source, spacing, case and typography aside. It may not start or end inside a word or number. */
export function hasQuote(quote: string, source: Passage): boolean {
  return source.view(spellings).some((plain) => plain.some(quote, isInsideToken));
}

/** As `hasQuote`, but a part of a compound counts too, and a hyphen is as good as a space. */
export function hasMention(phrase: string, source: Passage): boolean {
  return source.view(looseSpellings).some((plain) => plain.some(loosened(phrase), isInsideWord));
}

/** Readies many texts to be asked, again and again, which of them mention a phrase. */
export function mentionSearch(texts: readonly string[]): (phrase: string) => Set<number> {
  const both = [BREAK, ""].map(
    (hyphen) => new PlainText(texts.map((text) => loosened(withWordsRejoined(text).replaceAll(BREAK, hyphen)))),
  );
  return (phrase) => new Set(both.flatMap((plain) => plain.piecesWith(loosened(phrase), isInsideWord)));
}

/** Pieces of text in plain form, to be searched for phrases. */
class PlainText {
  private readonly haystack: Haystack;
  /** The same text with each dash as it was written, since only some dashes join words. */
  private readonly dashed: string;

  constructor(pieces: readonly string[]) {
    const forms = pieces.map(plainForm);
    this.dashed = forms.join("\n");
    this.haystack = new Haystack(forms.map(withHyphens), "\n");
  }

  some(phrase: string, isInside: typeof isInsideToken, accept = (_offset: number): boolean => true): boolean {
    const wanted = withHyphens(plainForm(phrase));
    const isWhole = (at: number): boolean => !isInside(this.dashed, at) && !isInside(this.dashed, at + wanted.length);
    return /[\p{L}\p{N}]/u.test(wanted) && this.haystack.some(wanted, (at) => isWhole(at) && accept(at));
  }

  piecesWith(phrase: string, isInside: typeof isInsideToken): number[] {
    const pieces: number[] = [];
    this.some(phrase, isInside, (offset) => {
      pieces.push(this.haystack.pieceAt(offset));
      return false;
    });
    return pieces;
  }
}

/** Stands for a hyphen at a line's end, which may or may not be part of the word. */
const BREAK = "-\u00ad";
const BROKEN_WORD = /[-‐\u00ad](?:(?<=\p{L}.)[ \t]*(?:\r\n?|\n)[ \t]*(?=\p{Ll})|(?<=\p{Lu}{2}.)\r?\n(?=\p{Lu}{2}))/gu;

export function withWordsRejoined(text: string): string {
  return text.replace(BROKEN_WORD, BREAK);
}

function withAndWithoutBreaks(text: string): string[] {
  const rejoined = withWordsRejoined(text);
  return rejoined.includes(BREAK) ? [rejoined, rejoined.replaceAll(BREAK, "")] : [text];
}

function spellings({ text }: Passage): PlainText[] {
  return withAndWithoutBreaks(text).map((spelling) => new PlainText([spelling]));
}

function looseSpellings({ text }: Passage): PlainText[] {
  return withAndWithoutBreaks(text).map((spelling) => new PlainText([loosened(spelling)]));
}

function loosened(text: string): string {
  return withHyphens(text).replace(/[-_]/g, " ");
}

/** The space between a sentence's end and a capital. `Rs. 500`, `Jan. 5` and `incl. VAT` end nothing. */
export const FULL_STOP =
  /(?<=[.!?]["”')]?)(?<!\b(?:[Ii]ncl|[Ee]xcl|[Aa]pprox|Mrs?|Ms|Dr)\.)[^\S\r\n]+(?=["“(]?\p{Lu})/u;
const SENTENCE_END = new RegExp(`[\\r\\n;]|${FULL_STOP.source}`, "u");

/** Parts the sentences that `sentencesWith` picks, so that no quote or number runs from one into the next. */
export const BETWEEN_SENTENCES = " |\n";

/** The sentences and lines of a text that hold one of these phrases. */
export function sentencesWith(phrases: readonly string[], source: Passage): Passage {
  const { sentences, plain, picked } = source.view(sentencesOf);
  return picked.get(JSON.stringify(phrases), () => {
    const holders = new Set(phrases.flatMap((phrase) => plain.piecesWith(phrase, isInsideToken)));
    const inOrder = [...holders].sort((a, b) => a - b);
    return new Passage(inOrder.map((at) => sentences[at]).join(BETWEEN_SENTENCES), source);
  });
}

function sentencesOf({ text }: Passage): { sentences: string[]; plain: PlainText; picked: RecentPassages } {
  const sentences = withWordsRejoined(text).split(SENTENCE_END);
  return { sentences, plain: new PlainText(sentences), picked: new RecentPassages(text.length) };
}

export function plainForm(text: string): string {
  // Only ligatures and full-width forms are unfolded: all of NFKC would also turn 10² into 102.
  const unfolded = withWordsRejoined(text)
    .normalize("NFC")
    .replace(/[\ufb00-\ufb06\uff01-\uff5e…]/g, (form) => form.normalize("NFKC"));
  return caseFold(unfolded)
    .replace(/[\u00ad\u200b-\u200f\u2060\ufeff]/g, "")
    .replace(/[‘’‚‛′`´]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ")
    .replace(/ (?:(?=[.,;:!?)%])(?:(?<!\d )|(?!.\d))|(?<=[(\p{Sc}] ))/gu, "")
    .trim();
}

function withHyphens(text: string): string {
  return text.replace(/[‐‑‒–—−]/g, "-");
}

/** Only scripts with case are sure to put spaces between words. */
const INSIDE_WORD = /(?<=\p{Cased})\p{Cased}|(?<=\d)[.,]?\d|(?<=\d[.,])\d/uy;

const LETTER = "[\\p{Cased}\\d]";
/** An em dash, a doubled hyphen and a dash with a space beside it are punctuation. */
const JOINER = "(?:[-‐‑‒–−]|_{1,3})";
/** On either side of a joiner, before the end of `can't`, or after a minus sign. */
const INSIDE_COMPOUND = new RegExp(
  `(?<=${LETTER})${JOINER}${LETTER}|(?<=${LETTER}${JOINER})${LETTER}|(?<=n)'t|(?<=(?<!-)[-−])\\p{Sc}?\\d`,
  "uy",
);
const LETTER_MEETS_DIGIT = /(?<=\p{Cased})\d|(?<=\d)\p{Cased}/uy;

function isInsideWord(text: string, at: number): boolean {
  return matchesAt(INSIDE_WORD, text, at);
}

function isInsideToken(text: string, at: number): boolean {
  if (isInsideWord(text, at) || matchesAt(INSIDE_COMPOUND, text, at)) return true;
  return matchesAt(LETTER_MEETS_DIGIT, text, at) && codeAround(text, at, at) !== undefined;
}

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
