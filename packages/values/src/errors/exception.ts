import { Tuple } from "../collections/sequences.ts";
import { ShioObject } from "../core/object.ts";
import { ShioType } from "../core/type.ts";
import type { Keywords, Value } from "../core/value.ts";
import { repr, str } from "../text/repr.ts";

/** A Shio exception. It is thrown as it is, not as a JavaScript Error, so raising one captures no stack. */
export class Exception extends ShioObject {
  place: { file: string; line: number } | null = null;
  cause: Value = null;
  /** Data fields besides `args`, such as a JSON error's `lineno`. */
  fields: ReadonlyMap<string, Value> | undefined = undefined;

  constructor(
    readonly type: ExceptionType,
    readonly args: Value[],
  ) {
    super();
  }

  get typeName(): string {
    return this.type.name;
  }

  override str(): string {
    const [first] = this.args;
    if (first === undefined) return "";
    if (this.isNumbered) return `[Errno ${str(first)}] ${str(this.args[1] ?? null)}`;
    if (this.args.length > 1) return new Tuple(this.args).repr();
    return this.type.isSubtypeOf(exceptions.KeyError) ? repr(first) : str(first);
  }

  override repr(): string {
    return `${this.typeName}(${this.args.map(repr).join(", ")})`;
  }

  override attribute(name: string): Value | undefined {
    if (name === "args") return new Tuple(this.args);
    if (name === "value" && this.type === exceptions.StopIteration) return this.args[0] ?? null;
    if (name === "code" && this.type === exceptions.SystemExit) return this.args[0] ?? null;
    if ((name === "errno" || name === "strerror") && exceptions.OSError.isInstance(this))
      return this.isNumbered ? this.args[name === "errno" ? 0 : 1] : null;
    return this.fields?.get(name);
  }

  /** `OSError(errno, strerror)` */
  private get isNumbered(): boolean {
    return this.args.length === 2 && exceptions.OSError.isInstance(this);
  }
}

export class ExceptionType extends ShioType {
  create(...args: Value[]): Exception {
    return new Exception(this, args);
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value {
    if (keywords?.size) fail("TypeError", `${this.name}() takes no keyword arguments`);
    return new Exception(this, args.slice());
  }

  isInstance(value: Value): boolean {
    return value instanceof Exception && value.type.isSubtypeOf(this);
  }
}

/** Each class with its subclasses, parents first. */
const hierarchy = {
  BaseException: ["Exception", "GeneratorExit", "KeyboardInterrupt", "SystemExit"],
  Exception: [
    ...(["ArithmeticError", "AssertionError", "AttributeError", "BufferError", "EOFError", "ImportError"] as const),
    ...(["LookupError", "MemoryError", "NameError", "OSError", "ReferenceError", "RuntimeError"] as const),
    ...(["StopIteration", "SyntaxError", "SystemError", "TypeError", "ValueError", "Warning"] as const),
    ...(["HostError", "Undecided", "RegulatedError", "BoundaryError", "GateDenied", "GateHeld"] as const),
  ],
  ArithmeticError: ["FloatingPointError", "OverflowError", "ZeroDivisionError"],
  ImportError: ["ModuleNotFoundError"],
  LookupError: ["IndexError", "KeyError"],
  NameError: ["UnboundLocalError"],
  OSError: [
    ...(["ConnectionError", "FileExistsError", "FileNotFoundError", "InterruptedError"] as const),
    ...(["IsADirectoryError", "NotADirectoryError", "PermissionError", "TimeoutError"] as const),
  ],
  ConnectionError: ["BrokenPipeError", "ConnectionAbortedError", "ConnectionRefusedError", "ConnectionResetError"],
  RuntimeError: ["NotImplementedError", "RecursionError"],
  SyntaxError: ["IndentationError"],
  ValueError: ["UnicodeError"],
  UnicodeError: ["UnicodeDecodeError", "UnicodeEncodeError"],
  Warning: ["DeprecationWarning", "FutureWarning", "RuntimeWarning", "UserWarning"],
} as const;

export type ExceptionName = "BaseException" | (typeof hierarchy)[keyof typeof hierarchy][number];

export const exceptions: Readonly<Record<ExceptionName, ExceptionType>> = buildHierarchy();

function buildHierarchy(): Record<ExceptionName, ExceptionType> {
  const types: Record<string, ExceptionType> = { BaseException: new ExceptionType("BaseException") };
  for (const [parent, children] of Object.entries(hierarchy)) {
    for (const child of children) types[child] = new ExceptionType(child, [types[parent] as ExceptionType]);
  }
  return types as Record<ExceptionName, ExceptionType>;
}

export function fail(name: ExceptionName, message: string): never {
  throw new Exception(exceptions[name], [message]);
}

/** For what Python can do and Shio cannot do exactly. */
export function unsupported(what: string): never {
  fail("NotImplementedError", `Shio does not support ${what}`);
}

/** What `raise value` throws. */
export function toRaised(value: Value): Exception {
  if (value instanceof Exception) return value;
  if (value instanceof ExceptionType) return value.create();
  return exceptions.TypeError.create("exceptions must derive from BaseException");
}

/** Whether `except handled:` catches `exception`. */
export function matches(exception: Exception, handled: Value): boolean {
  let found = false;
  for (const type of handled instanceof Tuple ? handled.items : [handled]) {
    if (!(type instanceof ExceptionType)) {
      fail("TypeError", "catching classes that do not inherit from BaseException is not allowed");
    }
    found ||= exception.type.isSubtypeOf(type);
  }
  return found;
}

/** What `except` sees of something thrown. All but a Shio exception or an exhausted engine limit is thrown again. */
export function caught(thrown: unknown): Exception {
  if (thrown instanceof Exception) return thrown;
  if (thrown instanceof Error) {
    const { name, message } = thrown;
    const isLimit = name === "RangeError" || name === "InternalError";
    if (isLimit && (message.includes("stack") || message.includes("recursion"))) {
      return exceptions.RecursionError.create("maximum recursion depth exceeded");
    }
    if (isLimit && /(string|array) length|too (big|long|large)|maximum size|out of memory/i.test(message)) {
      return exceptions.MemoryError.create("the result is too large");
    }
    if (name === "TypeError" && /generator is (already )?(running|executing)/i.test(message)) {
      return exceptions.ValueError.create("generator already executing");
    }
  }
  throw thrown;
}
