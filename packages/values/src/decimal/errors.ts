import { List } from "../collections/sequences.ts";
import { ExceptionType, exceptions } from "../errors/exception.ts";

type Signal = "InvalidOperation" | "DivisionByZero" | "Overflow";

let types: Record<Signal | "DecimalException", ExceptionType> | undefined;

export function decimalErrors(): Record<Signal | "DecimalException", ExceptionType> {
  if (types !== undefined) return types;
  const base = new ExceptionType("decimal.DecimalException", [exceptions.ArithmeticError]);
  types = {
    DecimalException: base,
    InvalidOperation: new ExceptionType("decimal.InvalidOperation", [base]),
    DivisionByZero: new ExceptionType("decimal.DivisionByZero", [base, exceptions.ZeroDivisionError]),
    Overflow: new ExceptionType("decimal.Overflow", [base]),
  };
  return types;
}

/** Python's argument is a list of the conditions met, and its message that list's repr. */
export function signalDecimal(signal: Signal, condition: string = signal): never {
  const type = decimalErrors()[signal];
  throw type.create(new List([condition === signal ? type : new ExceptionType(`decimal.${condition}`, [type])]));
}
