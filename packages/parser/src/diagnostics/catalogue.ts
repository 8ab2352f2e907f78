import { LIMITS } from "../limits.ts";

type Wording = readonly [message: string, hint: string];

/** Python that Shio leaves out. */
const REFUSED = {
  class: ["Shio has no classes", "declare what a model returns with 'type Name:', and keep other data in a dict"],
  decorator: ["Shio has no decorators", "define the function, then wrap it under a new name: g = decorate(f)"],
  with: ["Shio has no 'with'", "use try and finally; to read a file, write Source(name, path=...).text"],
  yield: ["Shio has no 'yield'", "build a list and return it, or return a generator expression: (x for x in items)"],
  async: ["Shio has no 'async'", "remove it: host promises are awaited for you"],
  await: ["Shio has no 'await'", "remove it: host promises are awaited for you"],
  global: [
    "Shio has no 'global': module-level values are frozen once the module has loaded",
    "pass the value in and return the new one, or use 'nonlocal' inside an enclosing function",
  ],
  match: ["Shio has no 'match'", "write if, elif and else"],
  bytes: ["Shio has no bytes", "remove the b and use text"],
  complex: ["Shio has no complex numbers", "keep the two parts in a tuple: (real, imaginary)"],
  "matrix-product": ["Shio has no '@' operator", "write sum(x * y for x, y in zip(a, b))"],
  "relative-import": ["Shio has no relative imports", "a file beside this one is found by name: from helpers import f"],
  "except-star": ["Shio has no exception groups", "write a plain 'except'"],
  "named-escape": ["Shio has no \\N{...} escapes", "type the character itself, or its code as in \\u20ac"],
  "attribute-assignment": ["an attribute cannot be changed", 'keep what changes in a dict: data["name"] = value'],
  "slice-tuple": ["a slice cannot be one of several indexes", "index one level at a time: rows[1:3][0]"],
} as const satisfies Record<string, Wording>;

/** Habits from JavaScript, Python 2 and word processors. */
const HABITS = {
  "foreign-operator": ["'$1' is not an operator in Shio", "write $2"],
  "foreign-keyword": ["Shio has no '$1'", "write $2"],
  "foreign-comment": ["'$1' does not start a comment", "start a comment with #"],
  braces: ["blocks are not written in braces", "end the line with ':' and indent the block"],
  "else-if": ["Shio has no '$1'", "write 'elif'"],
  "print-statement": ["print is a function", "write print(value)"],
  "assignment-in-condition": ["'=' assigns, and cannot be used in a condition", "to compare, write '=='"],
  "curly-quote": ["$1 is a typographic quote", "retype it as a straight one: \" or '"],
  "bad-character": ["the character $1 cannot be used outside a string or a comment", "$2"],
} as const satisfies Record<string, Wording>;

const MISTAKES = {
  unexpected: ["$1", "$2"],
  "reserved-word": ["'$1' is a reserved word and cannot be a name", "choose another, such as $1_"],
  "unclosed-bracket": ["this '$1' is never closed", "add the missing '$2'"],
  "unclosed-string": [
    "this string is never closed",
    "end it with the same quote; for several lines, use triple quotes",
  ],
  "stray-brace": [
    "this brace is not part of a {value} to fill in",
    "for a brace that is only text, as in JSON, double it: {{ and }}",
  ],
  "bad-conversion": [
    "'!' in a {value} must be followed by r, s or a",
    "write {value!r}, or {{ and }} for plain braces",
  ],
  "bad-escape": ["the escape $1 is not a character", 'for a plain backslash write \\\\, or use a raw string: r"..."'],
  "bad-prefix": ["'$1' is not a string prefix", "use r, f, rf or none"],
  "bad-number": ["$1 is not a number", "$2"],
  "bad-target": ["$1 cannot be $2", "use a name or an item, such as total or totals[key]; to compare, write '=='"],
  "misplaced-star": [
    "unpacking cannot be used here",
    "*items goes in a call, a list, a tuple or a set, or once among the targets of an assignment",
  ],
  "repeated-keyword": ["the argument '$1' is given twice", "remove one of them"],
  "argument-order": ["a positional argument cannot follow a keyword argument", "move it forward, or give it a name"],
  "bare-generator": ["a generator needs its own parentheses here", "write f((x for x in items), other)"],
  "repeated-parameter": ["there are two parameters named '$1'", "rename one of them"],
  "default-order": ["'$1' has no default but follows a parameter with one", "move it forward, or give it a default"],
  "parameter-order": ["$1", "the order is: def f(a, /, b, *args, c, **kwargs)"],
  "unsupported-type": [
    "this is not a type that Shio can use here",
    'write a name such as str, int or a declared type, list[T], T? for optional, or choices: "a" | "b"',
  ],
  "unnamed-import": ["a quoted module needs a name", 'write import "$1" as name'],
  "tool-call": [
    "'call' takes one call of a tool, as a statement of its own",
    "write result = call name(argument=value)",
  ],
  "missing-prompt": [
    "this read has no prompt below it",
    "write the prompt on the next lines, indented, without quotes",
  ],
  "missing-block": ["this line needs an indented block below it", "$1"],
  "unexpected-indent": ["this line is indented, but no block starts here", "line it up with the statement above"],
  "uneven-indent": ["this line does not line up with any block above it", "indent it like the rest of its block"],
  "mixed-indent": [
    "tabs and spaces are mixed, so this line's block is unclear",
    "indent with only spaces or only tabs",
  ],
  "orphan-clause": ["this '$1' has nothing to belong to", "$2"],
  "missing-handler": ["this 'try' has no 'except' or 'finally'", "add one, lined up with the 'try'"],
  "misplaced-description": ["a type's description must be its first line", "describe a field in a # comment after it"],
  "too-deep": ["$1", "give some of the parts names of their own, or move them into functions"],
  "too-large": [`this file has more than ${LIMITS.fileLength} characters`, "split it, or load data from another file"],
} as const satisfies Record<string, Wording>;

const CATALOGUE = { ...REFUSED, ...HABITS, ...MISTAKES };

export type SyntaxCode = keyof typeof CATALOGUE;

/** The message and hint of a code, with `$1` and `$2` filled in. */
export function wordingOf(code: SyntaxCode, details: readonly string[]): { message: string; hint: string } {
  const fill = (text: string): string => text.replace(/\$(\d)/g, (_, n: string) => details[Number(n) - 1] ?? "");
  const [message, hint] = CATALOGUE[code];
  return { message: fill(message), hint: fill(hint) };
}
