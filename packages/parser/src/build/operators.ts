import type { Span } from "../diagnostics/source.ts";
import type { BinaryOperator, Expression, Unary } from "../syntax/expressions.ts";
import type { Progress } from "./progress.ts";

interface Prefix {
  operator: Unary["operator"];
  start: number;
}

/** Unlike that of its value, an operand's span takes in its parentheses. */
interface Operand extends Span {
  value: Expression;
  signs?: Prefix[] | null;
}

type Infix = BinaryOperator | "@";

const SIGN_PRECEDENCE = 7;
// biome-ignore format: one row a level
const PRECEDENCE: Record<Infix, number> = {
  "|": 1,
  "^": 2,
  "&": 3,
  "<<": 4, ">>": 4,
  "+": 5, "-": 5,
  "*": 6, "/": 6, "//": 6, "%": 6, "@": 6,
  "**": 8,
};

/** An operator that still waits for its right side. */
type Pending = { precedence: number } & ({ sign: Prefix } | { left: Operand; operator: Infix });

/** Arranges a flat run by precedence, with a stack of waiting operators. Only `**` groups to the right. */
export function toArithmetic(p: Progress, head: Operand, tail: [Infix, Operand][]): Expression {
  const pending: Pending[] = [];
  let current = head;
  const shift = (operand: Operand): void => {
    for (const sign of operand.signs ?? []) pending.push({ precedence: SIGN_PRECEDENCE, sign });
    current = operand;
  };
  const reduce = (lowest: number): void => {
    for (let top = pending.at(-1); top && top.precedence >= lowest; top = pending.at(-1)) {
      current = apply(p, top, current);
      pending.pop();
    }
  };
  shift(head);
  for (const [operator, operand] of tail) {
    if (operator !== "**") reduce(PRECEDENCE[operator]);
    pending.push({ precedence: PRECEDENCE[operator], left: current, operator });
    shift(operand);
  }
  reduce(0);
  return current.value;
}

function apply(p: Progress, pending: Pending, { value: right, end }: Operand): Operand {
  if ("sign" in pending) return { value: toUnary([pending.sign], right, end), start: pending.sign.start, end };
  const { operator, left } = pending;
  const { start } = left;
  if (operator !== "@") return { value: { kind: "Binary", operator, left: left.value, right, start, end }, start, end };
  p.refuse("matrix-product", { start, end });
  return { value: { kind: "InvalidExpression", start, end }, start, end };
}

export function toUnary(prefixes: Prefix[], value: Expression, end: number): Expression {
  return prefixes.reduceRight<Expression>(
    (operand, { operator, start }) => ({ kind: "Unary", operator, operand, start, end }),
    value,
  );
}

/** `head if test else value if test else value ...`, which groups to the right. */
export function toConditional(
  head: Expression,
  branches: { test: Expression; start: number; value: Expression }[],
  { start, end }: Span,
): Expression {
  return branches.reduceRight<Expression>((whenFalse, { test }, index) => {
    const before = branches[index - 1] ?? { value: head, start };
    return { kind: "Conditional", test, whenTrue: before.value, whenFalse, start: before.start, end };
  }, branches.at(-1)?.value ?? head);
}
