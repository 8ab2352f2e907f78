import type { Bracket, Problem, Progress, Stop } from "../build/progress.ts";
import { isKeyword } from "../build/words.ts";
import { suggest } from "../diagnostics/suggest.ts";
import { findHabit } from "./habits.ts";
import { isName, type Token, tokenAt } from "./tokens.ts";

const CLOSERS = { "(": ")", "[": "]", "{": "}", field: "}" };

const FORMS = new Map(
  Object.entries({
    type: "type Name:  with its fields indented below",
    model: 'model name = ollama("qwen3:8b")',
    agent: "agent name(parameters):",
    read: "read name[key]: Type from sources by model blind seeing a, b:  (only the name, type and model are required)",
    check: 'check name[key] as CODE after a, b: condition, "detail"  (only the name and condition are required)',
    when: "when name: condition",
    rule: "rule name:",
    signoff: 'signoff OUTCOME when condition by role "a" and "b" maker field  (when, and and maker are optional)',
    settle: "settle OUTCOME from agent:",
    train: 'train agent on "glob" with model "hf/id"',
    tool: "tool name(argument: kind) acts = function, or tool name() reads untrusted opens = function",
    guard: "guard request by model approved by function",
  }),
);

const PYTHON_FORMS = new Map(
  Object.entries({
    def: "def name(parameters):",
    for: "for item in items:",
    except: "except (OneError, OtherError) as error:",
    raise: 'raise ValueError("message")',
    import: "import module, or from module import name",
    from: "from module import name",
  }),
);

const SECTION_FORMS = {
  type: "a field is written as  name: Type = default  # description",
  codes: 'a code is written as  CODE: "text for the customer"',
};

/** Turns "the grammar wanted this here" into the likeliest mistake. `end` is where the statement seems to end. */
export function explain(p: Progress, { problem, wanted }: Stop, tokens: Token[], end: number): Problem {
  const field = p.brackets.find(({ mark }) => mark === "field");
  const isVague = wanted !== undefined || problem.code === "unclosed-string" || problem.code === "bad-number";
  if (field && isVague) return { code: "stray-brace", span: spanOf(field), details: [] };
  const [first] = tokens;
  if (first?.text === "match" && p.section === null && isMatchHeader(tokens))
    return { code: "match", span: first, details: [] };
  if (wanted === undefined) return problem;
  const found = tokenAt(p.file.text, problem.span.start);
  const bracket = p.brackets.at(-1);
  if (bracket && (found.start >= end || isOtherCloser(found, bracket, wanted))) {
    return { code: "unclosed-bracket", span: spanOf(bracket), details: [bracket.mark, CLOSERS[bracket.mark]] };
  }
  return findHabit(tokens, found, wanted) ?? findMisfit(tokens, found, wanted) ?? unexpected(p, tokens, found, wanted);
}

function spanOf({ start }: Bracket): Problem["span"] {
  return { start, end: start + 1 };
}

function isMatchHeader(tokens: Token[]): boolean {
  return tokens.length > 2 && tokens.at(-1)?.text === ":";
}

function isOtherCloser({ text }: Token, { mark }: Bracket, wanted: string): boolean {
  return wanted.startsWith("','") && /^[)\]}]$/.test(text) && text !== CLOSERS[mark];
}

/** A token that could not stand there whatever was meant. */
function findMisfit(tokens: Token[], found: Token, wanted: string): Problem | undefined {
  const index = tokens.findIndex(({ start }) => start === found.start);
  if (tokens[index - 1]?.text === "call" && isName(found.text)) return { code: "tool-call", span: found, details: [] };
  const next = tokens[index + 1]?.text;
  if (isKeyword(found.text) && (wanted === "a name" || /^[=,)]$/.test(next ?? ""))) {
    return { code: "reserved-word", span: found, details: [found.text] };
  }
  if (!/^[^\n -~\p{XID_Continue}]|^[$\\]/u.test(found.text)) return undefined;
  const code = `U+${found.text.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;
  const name = /[\p{C}\p{Z}]/u.test(found.text) ? code : `'${found.text}'`;
  return { code: "bad-character", span: found, details: [name, adviceOnCharacter(found.text)] };
}

function adviceOnCharacter(character: string): string {
  if (character === "\\") return "a backslash that continues a line must be the last thing on it";
  if (/\p{Z}/u.test(character)) return "it only looks like a space: retype it";
  if (/[\p{Pd}−]/u.test(character)) return "retype it as a plain '-'";
  if (character === "\0" || character === "\ufffd") return "save the file as UTF-8";
  return "remove it, or put it in quotes";
}

function unexpected(p: Progress, tokens: Token[], found: Token, wanted: string): Problem {
  const message = `expected ${wanted}, but ${describe(found)}`;
  return { code: "unexpected", span: found, details: [message, advise(p, tokens, found, wanted)] };
}

function describe({ text }: Token): string {
  if (text === "" || text === "\n") return "the line ends";
  return /^["']/.test(text) ? "found a string" : `found '${text.slice(0, 40)}'`;
}

function advise(p: Progress, [first, second]: Token[], found: Token, wanted: string): string {
  const word = first?.text ?? "";
  if (p.brackets.length > 0 && wanted.startsWith("','")) return "add the missing comma, operator or closing bracket";
  if (wanted === "'else'") return "write a if condition else b";
  if (p.section) return SECTION_FORMS[p.section];
  if (wanted === "a value") return "add the missing value, or remove what comes before it";
  const form = PYTHON_FORMS.get(word) ?? (second && second.text !== "=" ? FORMS.get(word) : undefined);
  if (form) return `write ${form}`;
  if (wanted === "':'") return "a line that opens a block ends with ':'";
  if (/^[)\]}]$/.test(found.text)) return "remove it, or add the bracket that it should close";
  const meant =
    second?.start === found.start &&
    suggest(word, [...FORMS.keys(), ...PYTHON_FORMS.keys(), "return", "while", "elif"]);
  return meant ? `did you mean '${meant}' rather than '${word}'?` : "look for a missing operator, comma or line break";
}
