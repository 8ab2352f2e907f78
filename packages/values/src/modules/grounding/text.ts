import { caseFold } from "../../text/casing.ts";
import { isAsciiText } from "../../text/characters.ts";
import { codePointOf } from "../../text/code-points.ts";
import { Passage, RecentPassages } from "./passage.ts";
import { Haystack } from "./search.ts";

/** What takes no space on a page, or steers how the rest is shown. */
const INVISIBLE = /(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\u2800]/gu;

/** Whether a quote is in a source, spacing, case and typography aside. It may not start or end inside a word or number. */
export function hasQuote(quote: string, source: Passage): boolean {
  return someQuote(quote, source.view(plainText), () => true);
}

function plainText({ text }: Passage): Haystack {
  return new Haystack([plainForm(text)]);
}

function someQuote(quote: string, plain: Haystack, accept: (offset: number) => boolean): boolean {
  const wanted = plainForm(quote);
  const isWhole = (at: number): boolean =>
    !isInsideToken(plain.text, at) && !isInsideToken(plain.text, at + wanted.length);
  return /[\p{L}\p{N}]/u.test(wanted) && plain.some(wanted, (at) => isWhole(at) && accept(at));
}

/** A line's end, a semicolon, or a sentence's end before a capital. `Rs. 500` and `Jan. 5` end nothing. */
const SENTENCE_END = /[\r\n;]|(?<=[.!?]["”')]?)[^\S\r\n]+(?=["“(]?\p{Lu})/u;

/** The sentences and lines of a text that hold one of these phrases. */
export function sentencesWith(phrases: readonly string[], source: Passage): Passage {
  const { sentences, plain, picked } = source.view(sentencesOf);
  return picked.get(JSON.stringify(phrases), () => {
    const holders = new Set<number>();
    const note = (offset: number): boolean => {
      holders.add(plain.pieceAt(offset));
      return false;
    };
    for (const phrase of phrases) someQuote(phrase, plain, note);
    const inOrder = [...holders].sort((a, b) => a - b);
    return new Passage(inOrder.map((at) => sentences[at]).join(" |\n"), source);
  });
}

function sentencesOf({ text }: Passage): { sentences: string[]; plain: Haystack; picked: RecentPassages } {
  const sentences = text.split(SENTENCE_END);
  return { sentences, plain: new Haystack(sentences.map(plainForm), "\n"), picked: new RecentPassages(text.length) };
}

function plainForm(text: string): string {
  // Only ligatures and full-width forms are unfolded: all of NFKC would also turn 10² into 102.
  return caseFold(text.normalize("NFC").replace(/[\ufb00-\ufb06\uff01-\uff5e…]/g, (form) => form.normalize("NFKC")))
    .replace(/[\u00ad\u200b-\u200f\u2060\ufeff]/g, "")
    .replace(/[‘’‚‛′`´]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[‐‑‒–—−]/g, "-")
    .replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ")
    .replace(/ (?:(?=[.,;:!?)%])(?:(?<!\d )|(?!.\d))|(?<=[(\p{Sc}] ))/gu, "")
    .trim();
}

/** Only scripts with case are sure to put spaces between words. */
const INSIDE_TOKEN = /(?<=\p{Cased})\p{Cased}|(?<=\d)[.,]?\d|(?<=\d[.,])\d/uy;

function isInsideToken(text: string, at: number): boolean {
  INSIDE_TOKEN.lastIndex = at;
  return INSIDE_TOKEN.test(text);
}

export function findInvisible({ text }: Passage): string[] {
  return describe(text.match(INVISIBLE) ?? []);
}

/** For each Latin letter, the Cyrillic, Greek, Armenian and rare Latin letters that pass for it. */
const TWINS =
  "aаαɑ cсϲᴄ dԁ eе gɡց hһհ iіιıɩ jјϳ kκ lӏ nո oоοօσᴏ pрρ qԛզ sѕꜱ uυս vνѵᴠ wԝѡᴡ xхχ yуγү zᴢ " +
  "AАΑ BВΒ CСϹ EЕΕ FϜ GԌ HНΗ IІΙӀ JЈ KКΚ MМΜ NΝ OОΟՕ PРΡ QԚ SЅ TТΤ VѴ WԜ XХΧ YУΥҮ ZΖ";
const latinOf = new Map(
  TWINS.split(" ").flatMap(([latin = "", ...twins]) => twins.map((twin) => [twin, latin] as const)),
);

function toLatin(character: string): string {
  const isStyled =
    /[\uff10-\uff5a\u2102-\u2149\u2160-\u217f\u{1d400}-\u{1d7ff}]/u.test(character) && /[\p{L}\p{N}]/u.test(character);
  const unstyled = isStyled ? character.normalize("NFKC") : character;
  return latinOf.get(unstyled) ?? unstyled;
}

/** Characters that pass for ASCII, in words that could pass for Latin ones. Real Russian or Greek prose has none. */
export function findLookAlikes({ text }: Passage): string[] {
  const words = (text.match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => [...word]);
  const passes = (word: string[]): boolean => word.every((character) => isAsciiText(toLatin(character)));
  const isForeignProse = words.some(
    (word) => !passes(word) && /^[\p{sc=Cyrl}\p{sc=Grek}\p{sc=Armn}]+$/u.test(word.join("")),
  );
  const suspects = words.filter((word) => /[a-z]/i.test(word.join("")) || (passes(word) && !isForeignProse));
  return describe(suspects.flat().filter((character) => character !== "ı" && toLatin(character) !== character));
}

/** What a hurried reader sees: two texts with the same outline can be taken for each other. */
export function outlineOf(text: string): string {
  const latin = Array.from(text.replace(INVISIBLE, "").normalize("NFD").replace(/\p{M}/gu, ""), toLatin).join("");
  return latin.toLowerCase().replace(/[1i|]/g, "l").replaceAll("0", "o").replaceAll("rn", "m").replaceAll("vv", "w");
}

/** As `U+200B`, each once: safe to print, which the characters themselves are not. */
function describe(characters: string[]): string[] {
  return [...new Set(characters)].map(
    (character) => `U+${codePointOf(character).toString(16).toUpperCase().padStart(4, "0")}`,
  );
}
