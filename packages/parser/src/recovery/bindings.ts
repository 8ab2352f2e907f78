import { toIdentifier } from "../build/words.ts";
import type { Name } from "../syntax/expressions.ts";
import { isName, type Token } from "./tokens.ts";

const DECLARING = new Set("def class agent type model read check when rule tool function const let var".split(" "));

/** The names that a broken statement was probably meant to bind. */
export function guessBindings(tokens: Token[]): Name[] {
  const words = tokens[0]?.text === "async" || tokens[0]?.text === "export" ? tokens.slice(1) : tokens;
  const aliases = words.filter((_, i) => words[i - 1]?.text === "as" || words[i + 1]?.text === ":=");
  return [...candidates(words), ...aliases]
    .filter(({ text }) => isName(text))
    .map(({ text, start, end }) => ({ kind: "Name", id: toIdentifier(text), start, end }));
}

function candidates(tokens: Token[]): Token[] {
  const [first, second] = tokens;
  const find = (text: string): number => tokens.findIndex((token) => token.text === text);
  if (!first || !second) return [];
  if (DECLARING.has(first.text) && isName(second.text)) return [second];
  if (first.text === "global") return tokens;
  if (first.text === "import" || first.text === "from") return tokens.slice(find("import") + 1);
  if (first.text === "for") return tokens.slice(1, find("in"));
  if (!isName(first.text) && !"([*".includes(first.text)) return [];
  if (second.text === ":") return [first];
  const equals = tokens.findLastIndex(({ text, depth }) => text === "=" && depth === 0);
  const isTarget = (i: number): boolean =>
    /^[,=)\]]$/.test(tokens[i + 1]?.text ?? "") && !/^[.[]$/.test(tokens[i - 1]?.text ?? "");
  return tokens.filter((_, i) => i < equals && isTarget(i));
}
