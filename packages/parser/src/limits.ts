/** Past these the parser refuses, so that every later pass may recurse over the tree. */
export const LIMITS = {
  /** Characters in one file. */
  fileLength: 4_000_000,
  /** Brackets, lambdas and f-string fields open at once. */
  brackets: 100,
  /** Indented blocks open at once. */
  blocks: 100,
  /** Blocks open at once, where each `elif` counts as one more. */
  branches: 400,
  /** Levels in the tree of one expression: `a + b + c` and `a.b.c` each have three. */
  expressionDepth: 400,
  /** Digits in a decimal integer, as in Python. */
  integerDigits: 4300,
} as const;
