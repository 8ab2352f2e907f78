import type { JsonObject } from "../json.ts";

export type Test<T> = (value: unknown) => value is T;

/** A test for each field of an object. */
export type Shape = { [field: string]: Test<unknown> };

/** The type of the objects that fit a shape. */
export type Fitting<S extends Shape> = { [F in keyof S]: S[F] extends Test<infer T> ? T : never };

export const isText: Test<string> = (value) => typeof value === "string";
export const isCount: Test<number> = (value): value is number => Number.isSafeInteger(value) && Number(value) >= 0;
export const isFlag: Test<boolean> = (value) => typeof value === "boolean";
export const isTyped = matches(/\S/);
export const isHash = isHex(64);

export function matches(pattern: RegExp): Test<string> {
  return (value): value is string => typeof value === "string" && pattern.test(value);
}

export function isHex(length: number): Test<string> {
  const stray = /[^0-9a-f]/;
  return (value): value is string => typeof value === "string" && value.length === length && !stray.test(value);
}

export function orNull<T>(test: Test<T>): Test<T | null> {
  return (value): value is T | null => value === null || test(value);
}

export function orAbsent<T>(test: Test<T>): Test<T | undefined> {
  return (value): value is T | undefined => value === undefined || test(value);
}

export function listOf<T>(test: Test<T>): Test<T[]> {
  return (value): value is T[] => Array.isArray(value) && value.every(test);
}

export function fitting<S extends Shape>(shape: S): Test<Fitting<S>> {
  // Any object can be asked for its fields.
  return (value): value is Fitting<S> =>
    typeof value === "object" && value !== null && !misfit(shape, value as JsonObject);
}

/** The first field that does not fit. */
export function misfit(shape: Shape, object: JsonObject): string | undefined {
  for (const field in shape) if (!shape[field]?.(object[field])) return field;
  return undefined;
}
