import type { Value } from "../core/value.ts";
import { Decimal } from "../decimal/decimal.ts";
import { fail } from "../errors/exception.ts";
import { asDouble, Float } from "../numbers/float.ts";
import { asInt, type Int } from "../numbers/int.ts";
import { typeLabel } from "../operators/access.ts";

/** An argument that must be an int. */
export function toInteger(value: Value): Int {
  return asInt(value) ?? fail("TypeError", `'${typeLabel(value)}' object cannot be interpreted as an integer`);
}

/** An int argument that is a size or a position, and so must fit a machine word. */
export function toSize(value: Value): number {
  if (typeof value === "number") return value;
  const int = toInteger(value);
  if (int >= 2n ** 63n || int < -(2n ** 63n)) fail("OverflowError", "Python int too large to convert to C ssize_t");
  return Number(int);
}

/** An argument that must be a str. `subject` starts the message: "replace() argument 1". */
export function toText(value: Value, subject = ""): string {
  if (typeof value === "string") return value;
  const given = value === null && subject !== "" ? "None" : typeLabel(value);
  fail("TypeError", `${subject} must be str, not ${given}`.trimStart());
}

/** An argument that must be a number of any kind. */
export function toReal(value: Value): number {
  if (value instanceof Float) return value.value;
  if (value instanceof Decimal) return value.toNumber();
  return asDouble(value) ?? fail("TypeError", `must be real number, not ${typeLabel(value)}`);
}
