import { Passage } from "./passage.ts";
import { FULL_STOP, hasMention, hasQuote, mentionSearch, plainForm, withWordsRejoined } from "./quotes.ts";

const DENIALS =
  "not|no(?![.:]? ?#?\\d)|non|never|none|neither|nor|nobody|nothing|cannot|without|except|instead|rather than|" +
  "\\p{L}+n't|dont|doesnt|didnt|isnt|wasnt|cant|wont|den(?:y|ies|ied)|refus(?:e|es|ed)|declin(?:e|es|ed)|unable";
const CONDITIONS =
  "if|unless|whether|provided|providing|assuming|subject to|as long as|in case|only (?:when|after|once)";
/** `May` beside a number is the month. */
const HEDGES = "(?<!\\d(?:st|nd|rd|th)?(?: of)?[ -])may(?! \\d)|might|could|would|maybe|perhaps|possibly|probably";
const DOUBT = new RegExp(`\\?|(?<![\\p{L}\\d])(?:${DENIALS}|${CONDITIONS}|${HEDGES})(?![\\p{L}\\d])`, "gu");

/** A line that is wrapped, or a list under `Do not:`, is still one sentence. */
const LINE_END = /\n(?<![,:][ \t]{0,8}\n)(?![ \t]*(?:\p{Ll}|[-*•] ))/u;
const SENTENCE_END = new RegExp(`${LINE_END.source}|\\n(?<=[.!?]\\n)|${FULL_STOP.source}`, "u");

/** Whether a quote is in a source, and no sentence that mentions it has a word of doubt that the quote itself lacks. */
export function isAffirmed(quote: string, source: Passage, moreDoubts: readonly string[]): boolean {
  const own = countDoubts(new Passage(quote));
  const isDoubtful = (sentence: Passage): boolean =>
    sentence.view(countDoubts) > own || moreDoubts.some((doubt) => hasMention(doubt, sentence));
  const all = source.view(sentencesOf);
  const sentences = [...source.view(searchOf)(quote)].flatMap((at) => all[at] ?? []);
  return sentences.some((sentence) => hasQuote(quote, sentence)) && !sentences.some(isDoubtful);
}

function countDoubts({ text }: Passage): number {
  return plainForm(text).match(DOUBT)?.length ?? 0;
}

function searchOf(source: Passage): (phrase: string) => Set<number> {
  return mentionSearch(source.view(sentencesOf).map(({ text }) => text));
}

function sentencesOf({ text }: Passage): Passage[] {
  const sentences = withWordsRejoined(text).replace(/\r\n?/g, "\n").split(SENTENCE_END);
  return sentences.map((sentence) => new Passage(sentence));
}
