import { toText } from "../calls/arguments.ts";
import { defineFunctions } from "../calls/function.ts";
import type { FunctionDefinitions } from "../core/definitions.ts";
import type { Value } from "../core/value.ts";
import { fail, unsupported } from "../errors/exception.ts";
import { typeLabel } from "../operators/access.ts";
import { decimalDigitValue, lazyPattern } from "../text/characters.ts";
import { textLength } from "../text/code-points.ts";

const categories = "Ll Lu Lo Lt Lm Nd Nl No Zs Zl Zp Po Pd Ps Pe Pi Pf Pc Sm Sc Sk So Mn Mc Me Cc Cf Cs Co Cn"
  .split(" ")
  .map((name) => ({ name, pattern: lazyPattern(`\\p{${name}}`) }));

/** Each canonical combining class, with a mark that has it. */
const marksByClass = (
  "1:334 6:16ff0 7:93c 8:3099 9:94d 10:5b0 11:5b1 12:5b2 13:5b3 14:5b4 15:5b5 16:5b6 17:5b7 18:5b8 19:5b9 20:5bb " +
  "21:5bc 22:5bd 23:5bf 24:5c1 25:5c2 26:fb1e 27:64b 28:64c 29:64d 30:618 31:619 32:61a 33:651 34:652 35:670 " +
  "36:711 84:c55 91:c56 103:e38 107:e48 118:eb8 122:ec8 129:f71 130:f72 132:f74 202:321 214:1dce 216:31b 218:1dfa " +
  "220:316 222:59a 224:302e 226:1d16d 228:5ae 230:300 232:315 233:35c 234:35d 240:345"
).split(" ");

function toCharacter(value: Value, name: string): string {
  if (typeof value === "string" && textLength(value) === 1) return value;
  fail("TypeError", `${name}() argument must be a unicode character, not ${typeLabel(value)}`);
}

function normalize(form: Value, text: Value): string {
  const subject = toText(text, "normalize() argument 2");
  const name = toText(form, "normalize() argument 1");
  return /^NFK?[CD]$/.test(name) ? subject.normalize(name) : fail("ValueError", "invalid normalization form");
}

/** JavaScript does not tell a mark's class, but normalising sorts marks by it. */
function combining(value: Value): number {
  const character = toCharacter(value, "combining");
  const [first = "", ...rest] = character.normalize("NFD");
  const isReordered = (text: string): boolean => text.normalize("NFD") !== text;
  const isStarter = !isReordered(`${first}\u0334`) && !isReordered(`\u0345${first}`);
  if (isStarter || (rest.length > 0 && character !== "\u0344")) return 0;
  const markOf = (entry: string): string => String.fromCodePoint(Number.parseInt(entry.split(":")[1] ?? "", 16));
  return Number.parseInt(marksByClass.find((entry) => !isReordered(first + markOf(entry))) ?? "0", 10);
}

function digitReader(name: string, read: (character: string) => number | undefined): FunctionDefinitions[string] {
  return (value, fallback) =>
    read(toCharacter(value, name)) ?? (fallback === undefined ? fail("ValueError", `not a ${name}`) : fallback);
}

export const members = defineFunctions({
  "normalize(form, unistr, /)": normalize,
  "is_normalized(form, unistr, /)": (form, text) => normalize(form, text) === text,
  "category(chr, /)": (value) =>
    categories.find(({ pattern }) => pattern().test(toCharacter(value, "category")))?.name ?? "Cn",
  "combining(chr, /)": combining,
  "decimal(chr, default?, /)": digitReader("decimal", decimalDigitValue),
  "name(chr, default?, /)": () => unsupported("character names; use unicodedata.category() or ord()"),
  "lookup(name, /)": () => unsupported("character names; use chr()"),
});
