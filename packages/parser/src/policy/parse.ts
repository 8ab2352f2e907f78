import type { SourceFile } from "../diagnostics/source.ts";
import { parse } from "../generated/policy.js";
import { LIMITS } from "../limits.ts";
import type { PolicyLine } from "./syntax.ts";

const BRACKET_OR_TEXT = /[[\]{}]|"(?:\\.|[^"\\\n])*"|[“„'‘][^"“”'‘’\n]*["“”'‘’]|#.*/g;

/** The statements of a `.policy` file; undefined for one that is past the limits of size or nesting. */
export function parsePolicyLines(file: SourceFile): PolicyLine[] | undefined {
  return file.text.length > LIMITS.fileLength || isTooDeep(file.text) ? undefined : parse(file.text);
}

function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(BRACKET_OR_TEXT)) {
    if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    else if ((token === "[" || token === "{") && ++depth > LIMITS.brackets) return true;
  }
  return false;
}
