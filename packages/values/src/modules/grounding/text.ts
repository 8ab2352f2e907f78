import { isAsciiText } from "../../text/characters.ts";
import { codePointOf } from "../../text/code-points.ts";
import type { Passage } from "./passage.ts";

/** What takes no space on a page, or steers how the rest is shown. */
const INVISIBLE = /(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}\u2800]/gu;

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
