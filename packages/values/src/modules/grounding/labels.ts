import { AMOUNT_PREFIX } from "./codes.ts";
import { Passage } from "./passage.ts";
import { BETWEEN_SENTENCES, hasQuote, plainForm, sentencesWith } from "./quotes.ts";

/** A number or a date in a text. Two with the same key have the same value. */
export interface Item {
  readonly text: string;
  readonly start: number;
  readonly key: unknown;
}

/** How to find items. Finders with the same name find the same ones. */
export interface Finder<Found extends Item> {
  readonly name: string;
  find(passage: Passage): Found[];
}

export interface Labelled<Found> {
  /** The items that share a clause with a label. */
  readonly beside: Found[];
  /** Each different item that a label could belong to. More than one is an ambiguity. */
  readonly rivals: Found[];
}

/**
 * What these labels could belong to: any item of a sentence that holds one. Where an item comes straight after the
 * label, the sentence's other clauses are about something else, and are left out.
 */
export function findLabelled<Found extends Item>(
  labels: readonly string[],
  source: Passage,
  finder: Finder<Found>,
): Labelled<Found> {
  const picked = sentencesWith(labels, source);
  const known = picked.view(byFinder);
  if (!known.has(finder.name)) {
    const sentences = [...new Set(picked.text.split(BETWEEN_SENTENCES))];
    const all = sentences.map((sentence) => inSentence(labels, sentence, source, finder));
    known.set(finder.name, {
      beside: distinct(all.flatMap(({ beside }) => beside)),
      rivals: distinct(all.flatMap(({ rivals }) => rivals)),
    });
  }
  // Each entry was made by the finder of its name.
  return known.get(finder.name) as Labelled<Found>;
}

function byFinder(): Map<string, Labelled<Item>> {
  return new Map();
}

function distinct<Found extends Item>(items: Found[]): Found[] {
  return [...new Map(items.map((item) => [item.key, item])).values()];
}

/** A comma and a space, but not those of `March 3, 2027`. */
const CLAUSE_END = /,\s(?!(?<=\p{L}\.? \d\d?(?:st|nd|rd|th)?,\s)\d{4}(?!\d))/u;

function inSentence<Found extends Item>(
  labels: readonly string[],
  sentence: string,
  source: Passage,
  finder: Finder<Found>,
): Labelled<Found> {
  const texts = labels.some((label) => CLAUSE_END.test(label)) ? [sentence] : sentence.split(CLAUSE_END);
  const clauses = texts.map((text) => {
    const clause = new Passage(text, source);
    const held = labels.filter((label) => hasQuote(label, clause));
    const inLabels = held.flatMap((label) => finder.find(new Passage(label, source)));
    const items = withoutOneOfEach(finder.find(clause), inLabels);
    const isDirect = items.slice(0, 1).some(({ start }) => held.some((label) => endsIn(text.slice(0, start), label)));
    return { items, isDirect, isLabelled: held.length > 0 };
  });
  const labelled = clauses.filter(({ isLabelled }) => isLabelled);
  const beside = labelled.flatMap(({ items }) => items);
  return {
    beside,
    rivals: labelled.every(({ isDirect }) => isDirect) ? beside : clauses.flatMap(({ items }) => items),
  };
}

/** The 2 of the label `Phase 2` is not what it labels. */
function withoutOneOfEach<Found extends Item>(items: Found[], unwanted: Found[]): Found[] {
  const keys = new Set(unwanted.map(({ key }) => key));
  return items.filter(({ key }) => !keys.delete(key));
}

const FILLER = new RegExp(`^(?:is|was|are|were|on|${AMOUNT_PREFIX})$`);

function endsIn(text: string, label: string): boolean {
  const [before, wanted] = [wordsOf(text), wordsOf(label)];
  while (before.at(-1) !== wanted.at(-1) && FILLER.test(before.at(-1) ?? "")) before.pop();
  return before.slice(-wanted.length).join() === wanted.join();
}

function wordsOf(text: string): string[] {
  return plainForm(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}
