// A line that is being typed seldom parses, and the parser gives up the whole of a broken `if`, `type` or `agent`. So
// before a file is navigated, each such line is finished with whichever guess removes an error, or else blanked. Lines
// keep their numbers, and what is kept of a line keeps its columns. Diagnostics never come from mended text.

import { parseModule, SourceFile, type Statement } from "@shio/parser";

const MOST_LINES = 12;
/** `str` will do for a value and for a type. */
const ENDINGS = ["", ":", ": pass", ": str", " str", " str:", " in str: pass"];
const CLOSERS: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

interface Mended {
  text: string;
  /** What was left out, or still does not parse. */
  lost: string[];
}

export function mend(file: SourceFile): Mended {
  const { module, diagnostics } = parseModule(file);
  const lines = file.text.split("\n");
  const lost: string[] = [];
  const indexOf = (offset: number): number => file.locate(offset).line - 1;
  const broken = [...new Set(diagnostics.map(({ span }) => indexOf(span.start)))];
  for (const [count, index] of broken.entries()) {
    const [first, last] = linesAround(module.body, indexOf, index);
    const written = lines[index] ?? "";
    const guess = count < MOST_LINES ? bestGuess(lines.slice(first, last + 1), index - first) : undefined;
    if (guess === undefined) lost.push(lines.slice(first, last + 1).join("\n"));
    else if (!guess.startsWith(written)) lost.push(written);
    lines[index] = guess ?? written;
  }
  return { text: lines.join("\n"), lost };
}

/** The first and last line of the top-level statement that holds a line. */
function linesAround(body: readonly Statement[], indexOf: (offset: number) => number, index: number): [number, number] {
  const statement = body.findLast(({ start }) => indexOf(start) <= index);
  return statement ? [indexOf(statement.start), Math.max(index, indexOf(statement.end))] : [index, index];
}

function bestGuess(lines: string[], index: number): string | undefined {
  const errorsIn = (text: string[]): number => parseModule(new SourceFile("", text.join("\n"))).diagnostics.length;
  const before = errorsIn(lines);
  if (before === 0) return lines[index];
  return guessesFor(lines[index] ?? "").find((guess) => errorsIn(lines.with(index, guess)) < before);
}

function guessesFor(line: string): string[] {
  const closed = line + closersOf(line);
  const indent = /^\s*/.exec(line)?.[0] ?? "";
  const cut = (pattern: RegExp, ending: string): string[] => pattern.exec(line)?.map((kept) => kept + ending) ?? [];
  return [
    ...ENDINGS.map((ending) => closed + ending),
    ...cut(/^\s*(?:agent|def)\s+\w+/, "():"),
    ...cut(/^\s*read\s+\w+\s*:\s*[\w.[\]]+/, " by None:"),
    ...cut(/^\s*(?:check|when)\s+\w+/, ": None"),
    ...cut(/^\s*\w+\s*=/, "None"),
    `${indent}pass`,
    `${indent}if None:`,
  ];
}

/** What closes the quotes and brackets that a line leaves open. A brace inside a string may open a field. */
function closersOf(line: string): string {
  const open: string[] = [];
  for (const [mark] of line.matchAll(/\\.|["'()[\]{}]/g)) {
    const inString = /["']/.test(open.at(-1) ?? "");
    if (mark === open.at(-1)) open.pop();
    else if (mark === "{" || (!inString && /^["'([]/.test(mark))) open.push(CLOSERS[mark] ?? mark);
  }
  return open.reverse().join("");
}
