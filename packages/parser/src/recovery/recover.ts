/**
 * When the grammar gives up on a line: find where its statement really ends, say what is wrong, and leave a broken line
 * in its place. Parsing resumes no earlier than the line on which it stopped, so recovery is linear too.
 */
import { indentedRegion, leadingSpace, lineEnd, measureIndent } from "../build/line.ts";
import type { Progress, Stop } from "../build/progress.ts";
import { guessBindings } from "./bindings.ts";
import { explain } from "./explain.ts";
import { isName, type Token, tokenAt } from "./tokens.ts";

const STATEMENT_START =
  /^(?:(?:def|return|raise|import|while|try|except|finally|elif|pass|break|continue|assert|del)\b|(?:agent|read|check|when|rule|signoff) +\w+ *[:[(a-z])/;
const FORM_WORDS = new Set(["type", "read", "agent", "settle", "function"]);

/** Returns the offset at which to go on. */
export function recover(p: Progress, stop: Stop): number {
  const { text } = p.file;
  const { tokens, end } = scanStatement(p, stop);
  const problem = explain(p, stop, tokens, end);
  const word = leadingWord(tokens);
  if (word !== "}" || !p.diagnostics.length) p.report(problem.code, problem.span, ...problem.details);
  const skipsBlock = p.section === null && (word === "read" || word === "class" || problem.code === "match");
  const last = p.prompt?.end ?? (skipsBlock ? indentedRegion(text, end + 1, p.indent.width).end : end);
  p.reset();
  p.endLine({
    kind: "broken",
    word,
    binds: guessBindings(tokens),
    start: p.lineStart,
    end: Math.min(last, text.length),
  });
  return last === end + 1 ? last : last + 1;
}

/** The word that says what kind of statement this was meant to be. A soft keyword counts only before a name. */
function leadingWord([first, second]: Token[]): string {
  const word = first?.text ?? "";
  if (word === "codes") return second === undefined ? word : "";
  return FORM_WORDS.has(word) && !isName(second?.text) ? "" : word;
}

/** The statement's tokens, up to a line end outside brackets, or one after which something new plainly starts. */
function scanStatement(p: Progress, stop: Stop): { tokens: Token[]; end: number } {
  const { text } = p.file;
  const stopped = p.prompt ? p.lineStart : stop.problem.span.start;
  const tokens: Token[] = [];
  let depth = 0;
  for (let token = tokenAt(text, p.lineStart); ; token = tokenAt(text, token.end, depth)) {
    if (token.text === "") return { tokens, end: text.length };
    if (token.text === "\n") {
      const isPast = lineEnd(text, token.end) >= stopped;
      if (depth === 0 ? token.start >= stopped : isPast && startsAnew(p, token.end, tokens)) {
        return { tokens, end: token.start };
      }
      continue;
    }
    if ("([{".includes(token.text)) depth++;
    else if (")]}".includes(token.text)) depth = Math.max(0, depth - 1);
    tokens.push(token);
  }
}

function startsAnew(p: Progress, offset: number, before: Token[]): boolean {
  const line = p.file.text.slice(offset, lineEnd(p.file.text, offset));
  const space = leadingSpace(line);
  const code = line.slice(space.length);
  const [last, mark] = [before.at(-2)?.text, before.at(-1)?.text];
  if (mark === "{" && (last === ")" || last === "else" || last === "try")) return true;
  if (code === "" || /^[#)\]}"'\d]/.test(code)) return false;
  return measureIndent(space).width <= p.indent.width || STATEMENT_START.test(code);
}
