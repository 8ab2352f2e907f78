const LOWER = /\p{Lowercase}/u;
const UPPER = /\p{Uppercase}/u;
const TITLE = /\p{Lt}/u;
const CASED = /\p{Cased}/u;

export function isLowerText(text: string): boolean {
  return LOWER.test(text) && !UPPER.test(text) && !TITLE.test(text);
}

export function isUpperText(text: string): boolean {
  return UPPER.test(text) && !LOWER.test(text) && !TITLE.test(text);
}

export function isTitleText(text: string): boolean {
  return CASED.test(text) && !/\p{Cased}[\p{Uppercase}\p{Lt}]|(?<!\p{Cased})\p{Lowercase}/u.test(text);
}

export function capitalize(text: string): string {
  const [first = ""] = text;
  return titleOf(first) + text.toLowerCase().slice(first.toLowerCase().length);
}

export function titleCase(text: string): string {
  return recase(text, (character, lower, previous) => (CASED.test(previous) ? lower : titleOf(character)));
}

export function swapCase(text: string): string {
  return recase(text, (character, lower) => {
    if (UPPER.test(character)) return lower;
    return LOWER.test(character) ? character.toUpperCase() : character;
  });
}

/** `choose` gets each character's lower case as it is in its place, which matters for a final sigma. */
function recase(text: string, choose: (character: string, lower: string, previous: string) => string): string {
  const lowered = text.toLowerCase();
  let [result, previous, at] = ["", "", 0];
  for (const character of text) {
    const end = at + character.toLowerCase().length;
    result += choose(character, lowered.slice(at, end), previous);
    [previous, at] = [character, end];
  }
  return result;
}

/** The lower-case letters that may fold to something else. The property leaves out those that fold to their own parts. */
const FOLDS = /[\p{Changes_When_Casefolded}ǰΐΰẖ-ẙ\u1f50-\u1ff7]/gu;

export function caseFold(text: string): string {
  return text.toLowerCase().replace(FOLDS, (character) => {
    const upper = character.toUpperCase();
    const isCherokee = upper >= "\u13a0" && upper <= "\u13f5";
    return isCherokee ? upper : Array.from(upper, (part) => part.toLowerCase()).join("");
  });
}

/** Title case is upper case, but for digraphs, ligatures, Georgian and Greek with a subscript iota. */
function titleOf(character: string): string {
  if (character < "ß") return character.toUpperCase();
  const digraph = ["Ǆǅǆ", "Ǉǈǉ", "Ǌǋǌ", "Ǳǲǳ"].find((forms) => forms.includes(character));
  if (digraph !== undefined) return digraph.charAt(1);
  if (character >= "\u10d0" && character <= "\u10ff") return character;
  const parts = character.normalize("NFD");
  if (parts.length > 1 && parts.endsWith("\u0345")) {
    const base = parts.slice(0, -1).normalize("NFC").toUpperCase();
    const composed = `${base}\u0345`.normalize("NFC");
    return composed.length === 1 ? composed : `${base}\u0345`;
  }
  const [first = "", ...rest] = character.toUpperCase();
  return character === "ŉ" ? character.toUpperCase() : first + rest.join("").toLowerCase();
}
