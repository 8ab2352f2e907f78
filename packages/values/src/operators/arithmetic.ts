import { Sequence } from "../collections/sequences.ts";
import { type Operator, ShioObject } from "../core/object.ts";
import type { Value } from "../core/value.ts";
import { fail } from "../errors/exception.ts";
import { percentFormat } from "../formatting/percent.ts";
import { Float, quickDouble } from "../numbers/float.ts";
import { asInt, type Int, isInt, operateOnInts } from "../numbers/int.ts";
import { repeatText } from "../text/code-points.ts";
import { typeLabel } from "./access.ts";

// Each operator is small enough for the engine to inline: the common cases first, then one call for all the rest.

const LARGEST = Number.MAX_SAFE_INTEGER;

export function add(a: Value, b: Value): Value {
  if (typeof a === "number" && typeof b === "number") {
    const sum = a + b;
    if (sum <= LARGEST && sum >= -LARGEST) return sum;
  }
  return addOthers(a, b, "+");
}

export function addInPlace(a: Value, b: Value): Value {
  if (typeof a === "number" && typeof b === "number") {
    const sum = a + b;
    if (sum <= LARGEST && sum >= -LARGEST) return sum;
  }
  return addOthers(a, b, "+=");
}

function addOthers(a: Value, b: Value, spelling: "+" | "+="): Value {
  if (typeof a === "string" && typeof b === "string") return a + b;
  if (a instanceof Float && b instanceof Float) return new Float(a.value + b.value);
  if (typeof a === "number" && typeof b === "boolean") return add(a, Number(b));
  const sum = quickDouble(a) + quickDouble(b);
  if (isFloatResult(sum, a, b)) return new Float(sum);
  return spelling === "+" ? operate("+", a, b) : augment("+", a, b);
}

function isFloatResult(result: number, a: Value, b: Value): boolean {
  return !Number.isNaN(result) && (typeof a !== "number" || typeof b !== "number");
}

export function sub(a: Value, b: Value): Value {
  if (typeof a === "number" && typeof b === "number") {
    const difference = a - b;
    if (difference <= LARGEST && difference >= -LARGEST) return difference;
  }
  return subOthers(a, b);
}

function subOthers(a: Value, b: Value): Value {
  if (a instanceof Float && b instanceof Float) return new Float(a.value - b.value);
  const difference = quickDouble(a) - quickDouble(b);
  return isFloatResult(difference, a, b) ? new Float(difference) : operate("-", a, b);
}

export function mul(a: Value, b: Value): Value {
  if (typeof a === "number" && typeof b === "number") {
    const product = a * b + 0; // Adding zero turns -0 into 0.
    if (product <= LARGEST && product >= -LARGEST) return product;
  }
  return mulOthers(a, b);
}

function mulOthers(a: Value, b: Value): Value {
  if (a instanceof Float && b instanceof Float) return new Float(a.value * b.value);
  const product = quickDouble(a) * quickDouble(b);
  return isFloatResult(product, a, b) ? new Float(product) : operate("*", a, b);
}

export function div(a: Value, b: Value): Value {
  const quotient = quickDouble(a) / quickDouble(b);
  return Number.isFinite(quotient) ? new Float(quotient) : operate("/", a, b);
}

export function floorDiv(a: Value, b: Value): Value {
  return typeof a === "number" && typeof b === "number" && b > 0 ? Math.floor(a / b) : operate("//", a, b);
}

/** Past 32 bits the engine's own `%` is slower than a division. */
export function mod(a: Value, b: Value): Value {
  return typeof a === "number" && typeof b === "number" && a >= 0 && b > 0
    ? a - Math.floor(a / b) * b
    : modOthers(a, b);
}

function modOthers(a: Value, b: Value): Value {
  if (typeof a !== "number" || typeof b !== "number" || b <= 0) return operate("%", a, b);
  return a % b === 0 ? 0 : (a % b) + b;
}

export function pow(a: Value, b: Value): Value {
  if (b === 2 && typeof a === "number") return mul(a, a);
  return b === 2 && a instanceof Float && Math.abs(a.value) < 1e150 ? mul(a, a) : operate("**", a, b);
}

export function shiftLeft(a: Value, b: Value): Value {
  return typeof a === "number" && typeof b === "number" && b >= 0 && b < 31 ? mul(a, 1 << b) : operate("<<", a, b);
}

export function shiftRight(a: Value, b: Value): Value {
  const isSmall = typeof a === "number" && typeof b === "number" && b >= 0 && b < 31;
  return isSmall ? Math.floor(a / (1 << b)) : operate(">>", a, b);
}

export function bitAnd(a: Value, b: Value): Value {
  if (typeof a !== "number" || typeof b !== "number") return operate("&", a, b);
  return (a | 0) === a && (b | 0) === b ? a & b : fromHalves(upperHalf(a) & upperHalf(b), a & b);
}

export function bitOr(a: Value, b: Value): Value {
  if (typeof a !== "number" || typeof b !== "number") return operate("|", a, b);
  return (a | 0) === a && (b | 0) === b ? a | b : fromHalves(upperHalf(a) | upperHalf(b), a | b);
}

export function bitXor(a: Value, b: Value): Value {
  if (typeof a !== "number" || typeof b !== "number") return operate("^", a, b);
  return (a | 0) === a && (b | 0) === b ? a ^ b : fromHalves(upperHalf(a) ^ upperHalf(b), a ^ b);
}

function upperHalf(int: number): number {
  return Math.floor(int / 0x1_0000_0000);
}

function fromHalves(upper: number, lower: number): Int {
  const int = upper * 0x1_0000_0000 + (lower >>> 0);
  return int >= -LARGEST ? int : BigInt(int);
}

export function neg(a: Value): Value {
  return typeof a === "number" ? 0 - a : a instanceof Float ? new Float(-a.value) : operateUnary("-", a);
}

export function pos(a: Value): Value {
  return operateUnary("+", a);
}

export function absolute(a: Value): Value {
  return typeof a === "number" ? Math.abs(a) : operateUnary("abs", a);
}

export function invert(a: Value): Value {
  return sub(-1, asInt(a) ?? fail("TypeError", `bad operand type for unary ~: '${typeLabel(a)}'`));
}

function operateUnary(operator: "-" | "+" | "abs", a: Value): Value {
  const int = asInt(a);
  if (int !== undefined) return operator === "-" || (operator === "abs" && int < 0) ? sub(0, int) : int;
  const result = a instanceof ShioObject ? a.unary?.(operator) : undefined;
  const name = operator === "abs" ? "abs()" : `unary ${operator}`;
  return result ?? fail("TypeError", `bad operand type for ${name}: '${typeLabel(a)}'`);
}

/** `a += b` and the like. */
export function augment(operator: Operator, a: Value, b: Value): Value {
  if (typeof a === "number" && typeof b === "number") return operateOnNumbers(operator, a, b);
  if (a instanceof Float && b instanceof Float && operator === "-") return new Float(a.value - b.value);
  if (a instanceof Float && b instanceof Float && operator === "*") return new Float(a.value * b.value);
  if (a instanceof ShioObject && a.inPlace?.(operator, b)) return a;
  return tryOperate(operator, a, b) ?? refuseOperands(operator, "=", a, b);
}

function operateOnNumbers(operator: Operator, a: number, b: number): Value {
  switch (operator) {
    case "+":
      return add(a, b);
    case "-":
      return sub(a, b);
    case "*":
      return mul(a, b);
    case "//":
      return floorDiv(a, b);
    case "%":
      return mod(a, b);
    case "<<":
      return shiftLeft(a, b);
    case ">>":
      return shiftRight(a, b);
    case "&":
      return bitAnd(a, b);
    case "|":
      return bitOr(a, b);
    case "^":
      return bitXor(a, b);
    default:
      return operateOnInts(operator, a, b);
  }
}

function operate(operator: Operator, a: Value, b: Value): Value {
  if (isInt(a) && isInt(b)) return operateOnInts(operator, a, b);
  return tryOperate(operator, a, b) ?? refuseOperands(operator, "", a, b);
}

function tryOperate(operator: Operator, a: Value, b: Value): Value | undefined {
  if (typeof a === "string" && operator === "%") return percentFormat(a, b);
  if (typeof a === "string" && operator === "*") return repeatText(a, repeatCount(b));
  if (typeof b === "string" && operator === "*" && !(a instanceof Sequence)) return repeatText(b, repeatCount(a));
  if (typeof a === "object" || typeof b === "object") {
    const result = typeof a === "object" ? a?.binary?.(operator, b, false) : undefined;
    return result ?? (typeof b === "object" ? b?.binary?.(operator, a, true) : undefined);
  }
  if (typeof a === "string" || typeof b === "string") return undefined;
  const result = operateOnInts(operator, typeof a === "boolean" ? +a : a, typeof b === "boolean" ? +b : b);
  return typeof a === "boolean" && typeof b === "boolean" && "&|^".includes(operator) ? result === 1 : result;
}

/** The `n` of `sequence * n`. */
export function repeatCount(count: Value): number {
  const int = asInt(count) ?? fail("TypeError", `can't multiply sequence by non-int of type '${typeLabel(count)}'`);
  if (typeof int === "bigint" && BigInt.asIntN(64, int) !== int) {
    fail("OverflowError", "cannot fit 'int' into an index-sized integer");
  }
  return Math.max(0, Number(int));
}

function refuseOperands(operator: Operator, suffix: string, a: Value, b: Value): never {
  const [left, right] = [typeLabel(a), typeLabel(b)];
  if (operator === "+" && (typeof a === "string" || a instanceof Sequence)) {
    fail("TypeError", `can only concatenate ${left} (not "${right}") to ${left}`);
  }

  const spelling = operator + suffix === "**" ? "** or pow()" : operator + suffix;
  fail("TypeError", `unsupported operand type(s) for ${spelling}: '${left}' and '${right}'`);
}
