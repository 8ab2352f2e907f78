import {
  ambient,
  builtins,
  call,
  caught,
  Dict,
  Float,
  Fn,
  fail,
  List,
  loadStandardModule,
  Tuple,
} from "../src/index.ts";

export const list = (...items) => new List(items);
export const tuple = (...items) => new Tuple(items);
export const float = (value) => new Float(value);
export const dict = (fields) => Dict.from(Object.entries(fields));
export const named = (fields) => new Map(Object.entries(fields));
export const lambda = (signature, body) => new Fn("<lambda>", signature, body);
export const builtin = (name, ...args) => call(builtins.get(name), args);

/** A standard module's members by name. */
export async function members(name) {
  return Object.fromEntries((await loadStandardModule(name)).members);
}

/** `"KeyError: 'a'"` for the exception that `action` raises. */
export function raised(action) {
  try {
    action();
  } catch (thrown) {
    const exception = caught(thrown);
    return `${exception.typeName}: ${exception.str()}`;
  }
  return "nothing raised";
}

export function enterWorld() {
  const printed = [];
  ambient.epoch = 0;
  ambient.floor = 0;
  ambient.world = {
    print: (text) => printed.push(text),
    now: () => Date.UTC(2026, 9, 16, 22, 30),
    refuseChange: (target) => fail("BoundaryError", target.typeName),
  };
  return printed;
}
