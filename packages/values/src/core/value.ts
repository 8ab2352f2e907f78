import type { ShioObject } from "./object.ts";

/**
 * Every Shio value. `undefined` is never one: it marks an omitted argument or an unbound variable.
 *
 * `None` is `null`. An `int` is a `number` while it is a safe integer (never `-0`) and a `bigint` only beyond that, so
 * each has one spelling. A `float` is always boxed. Everything else is a `ShioObject`.
 */
export type Value = null | boolean | number | bigint | string | ShioObject;

export type Keywords = ReadonlyMap<string, Value>;

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
