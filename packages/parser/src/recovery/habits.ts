import type { Problem } from "../build/progress.ts";
import type { SyntaxCode } from "../diagnostics/catalogue.ts";
import { isName, isWord, type Token } from "./tokens.ts";

const OPERATORS = new Map(
  Object.entries({
    "&&": "'and'",
    "||": "'or'",
    "!": "'not'",
    "===": "'=='",
    "!==": "'!='",
    "<>": "'!='",
    "≠": "'!='",
    "≤": "'<='",
    "≥": "'>='",
    "++": "'+= 1'",
    "--": "'-= 1'",
    "=>": "a function as lambda x: x + 1, or 'at least' as '>='",
    "?": "a if condition else b",
    "?.": "a.b if a is not None else None",
    "??": "a if a is not None else b",
    "`": 'an f-string: f"total {amount}"',
  }),
);

const KEYWORDS = new Map(
  Object.entries({
    const: "name = value",
    let: "name = value",
    var: "name = value",
    function: "def name(parameters):",
    export: "the definition alone: other files can import every top-level name",
    new: "the call alone",
    throw: 'raise ValueError("...")',
    catch: "except Exception as error:",
    typeof: "isinstance(value, str)",
    instanceof: "isinstance(value, str)",
    switch: "if, elif and else",
  }),
);

const CONDITION_WORDS = new Set(["if", "elif", "while", "assert", "check", "when", "signoff"]);

/** Recognises what another language or a word processor would have there. `found` is where the grammar stopped. */
export function findHabit(tokens: Token[], found: Token, wanted: string): Problem | undefined {
  const before = tokens.filter((token) => token.start < found.start);
  const [first = found, second] = tokens;
  const previous = before.at(-1) ?? found;
  const problem = (code: SyntaxCode, span: Token, ...details: string[]): Problem => ({ code, span, details });

  if (/^[‘’“”„]$/.test(found.text)) return problem("curly-quote", found, found.text);
  if (/^els(e?if|e)$/.test(first.text) && (first.text !== "else" || second?.text === "if")) {
    return problem("else-if", first, first.text === "else" ? "else if" : first.text);
  }
  if (first.text === "print" && before.length === 1) return problem("print-statement", first);
  const comment = [found, previous, ...(isWord(found.text) ? before.slice(-2) : [])].find(isCommentMark);
  if (comment) return problem("foreign-comment", comment, comment.text);
  for (const token of [found, previous]) {
    const instead = OPERATORS.get(token.text);
    if (instead && (token === found || token.text.length > 1))
      return problem("foreign-operator", token, token.text, instead);
  }
  for (const token of [first, previous, found]) {
    const instead = KEYWORDS.get(token.text);
    const isMeant = isName(found.text) || found.text === "{" || (token === first && /catch|switch/.test(token.text));
    if (instead && isMeant) return problem("foreign-keyword", token, token.text, instead);
  }
  if ((found.text === "{" && wanted === "':'") || first.text === "}") return problem("braces", found);
  if (found.text === "=" && CONDITION_WORDS.has(first.text) && before.length > 1 && isInCondition(first, before)) {
    return problem("assignment-in-condition", found);
  }
  return undefined;
}

function isCommentMark({ text }: Token): boolean {
  return text === "//" || text === "/*";
}

/** A check's condition starts after its colon. */
function isInCondition(first: Token, before: Token[]): boolean {
  return (first.text !== "check" && first.text !== "when") || before.some(({ text }) => text === ":");
}
