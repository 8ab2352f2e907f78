// The engine learns types for each place in the code, and a helper that every operator shares sees all of them. So an
// operator's commonest case is written out where it stands, and its helper is called only for the rest.

import type { BinaryOperator } from "@shio/parser";
import type { Context } from "./context.ts";

const BINARY: Record<BinaryOperator, string> = {
  "+": "add",
  "-": "sub",
  "*": "mul",
  "/": "div",
  "//": "floorDiv",
  "%": "mod",
  "**": "pow",
  "<<": "shiftLeft",
  ">>": "shiftRight",
  "&": "bitAnd",
  "|": "bitOr",
  "^": "bitXor",
};
const ORDER = { "<": "lessThan", "<=": "lessEqual", ">": "greaterThan", ">=": "greaterEqual" };
const LARGEST = Number.MAX_SAFE_INTEGER;

/** `slow` makes the code that serves for any operands. */
export function arithmetic(
  cx: Context,
  operator: BinaryOperator,
  operands: [string, string],
  slow = (a: string, b: string): string => cx.call(BINARY[operator], a, b),
): string {
  if (!["+", "-", "*", "%"].includes(operator) || operands.some(isText)) return slow(...operands);
  return holding(cx, operands, ([a, b]) => {
    if (operator === "%") {
      const areSmall = `(${a} & 0x7fffffff) === ${a} && (${b} & 0x7fffffff) === ${b} && ${b} !== 0`;
      return `${areNumbers(a, b)} && ${areSmall} ? (${a} | 0) % (${b} | 0) : ${slow(a, b)}`;
    }
    const result = cx.temporary();
    // Adding zero turns -0 into 0.
    const exact = `(${result} = ${a} ${operator} ${b}${operator === "*" ? " + 0" : ""})`;
    return `${areNumbers(a, b)} && ${exact} <= ${LARGEST} && ${result} >= -${LARGEST} ? ${result} : ${slow(a, b)}`;
  });
}

export function ordered(cx: Context, operator: keyof typeof ORDER, left: string, right: string): string {
  return holding(cx, [left, right], ([a, b]) => {
    return `${areNumbers(a, b)} ? ${a} ${operator} ${b} : ${cx.call(ORDER[operator], a, b)}`;
  });
}

export function equal(cx: Context, left: string, right: string): string {
  return holding(cx, [left, right], ([a, b]) => {
    const areAlike = isText(b) ? `typeof ${a} === "string"` : areNumbers(a, b);
    return `${areAlike} ? ${a} === ${b} : ${cx.call("equals", a, b)}`;
  });
}

export function truth(cx: Context, code: string): string {
  return holding(cx, [code], ([held]) => {
    return isLiteral(held) ? cx.call("truthy", held) : `${held}?.truthy ? ${held}.truthy() : !!${held}`;
  });
}

/** Calls the object's own method if it has one, and else the helper, which takes the object first. */
export function viaObject(cx: Context, method: string, helper: string, object: string, ...args: string[]): string {
  return holding(cx, [object, ...args], ([self, ...rest]) => {
    const general = cx.call(helper, self, ...rest);
    return isLiteral(self) ? general : `${self}?.${method} ? ${self}.${method}(${rest.join(", ")}) : ${general}`;
  });
}

/** Evaluates the codes once each, in order, and gives `write` something that it can repeat for each. */
export function holding<const Codes extends readonly string[]>(
  cx: Context,
  codes: Codes,
  write: (held: { [Index in keyof Codes]: string }) => string,
): string {
  // A variable can stand for itself unless a later operand might assign to it.
  const lastRun = codes.findLastIndex((code) => !isLiteral(code) && !isVariable(code));
  const held = codes.map((code, index) => (isLiteral(code) || index > lastRun ? code : cx.temporary()));
  const steps = held.flatMap((name, index) => (name === codes[index] ? [] : `${name} = ${codes[index]}`));
  return `(${[...steps, write(held as { [Index in keyof Codes]: string })].join(", ")})`;
}

function areNumbers(...codes: string[]): string {
  const tests = codes.filter((code) => !/^\d+$/.test(code)).map((code) => `typeof ${code} === "number"`);
  return tests.join(" && ") || "true";
}

function isText(code: string): boolean {
  return /^"[^"\\]*"$/.test(code);
}

function isLiteral(code: string): boolean {
  return /^\d+$/.test(code) || isText(code);
}

function isVariable(code: string): boolean {
  return /^[a-z_$][\w$]*$/i.test(code);
}
