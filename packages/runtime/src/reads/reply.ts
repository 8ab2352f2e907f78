import { unwrapReply } from "@shio/models";
import { caught, Dict, fail, parseJson, type Value } from "@shio/values";
import type { Ajv, ValidateFunction } from "ajv";
import { conform, Digits } from "../types/conform.ts";
import { toSchema } from "../types/schema.ts";
import type { Type } from "../types/type.ts";

type Parsed = { ok: true; value: Value } | { ok: false; message: string };

const validators = new WeakMap<Type, ValidateFunction>();
let loading: Promise<Ajv> | undefined;

/** The reply as a value of the type, or why it is none. The reason never quotes the reply. */
export async function parseReply(raw: string, wrappedIn: string | undefined, type: Type): Promise<Parsed> {
  const validate = validators.get(type) ?? (await compile(type));
  try {
    const text = unwrapReply(raw);
    const exact = parseJson(text, { int: toDigits, float: toDigits, constant: refuseConstant, object: withUniqueKeys });
    const value = wrappedIn === undefined ? exact : exact instanceof Dict ? exact.get(wrappedIn) : undefined;
    if (value === undefined) return { ok: false, message: `the reply has no '${wrappedIn}'` };
    const plain = JSON.parse(text);
    if (validate(wrappedIn === undefined ? plain : plain[wrappedIn])) {
      return { ok: true, value: conform(type, value, "the reply", true) };
    }
    const [error] = validate.errors ?? [];
    const problem = error?.keyword === "pattern" ? "must be a number" : error?.message;
    return { ok: false, message: `the reply${error?.instancePath.replaceAll("/", ".")} ${problem}` };
  } catch (thrown) {
    const exception = caught(thrown);
    const isSyntax = exception.typeName === "JSONDecodeError";
    return { ok: false, message: `${isSyntax ? "the reply is not one JSON value: " : ""}${exception.str()}` };
  }
}

/** ajv is loaded only by a program that reads. */
async function compile(type: Type): Promise<ValidateFunction> {
  const options = { logger: false as const, meta: false, validateSchema: false, strict: false, ownProperties: true };
  loading ??= import("ajv").then((module) => new module.default(options));
  const ajv = await loading;
  const validate = validators.get(type) ?? ajv.compile(toSchema(type, "accepted"));
  validators.set(type, validate);
  return validate;
}

function toDigits(text: string): Value {
  return new Digits(text);
}

function refuseConstant(name: string): never {
  return fail("ValueError", `the reply holds ${name}, which is not a number`);
}

function withUniqueKeys(entries: [string, Value][]): Value {
  const dict = Dict.from(entries);
  return dict.size === entries.length ? dict : fail("ValueError", "the reply gives one key twice");
}
