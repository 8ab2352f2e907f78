import { type FunctionDefinitions, type Implementation, type MethodTable, splitHeading } from "../core/definitions.ts";
import { ShioObject } from "../core/object.ts";
import type { Task } from "../core/suspension.ts";
import type { Keywords, Value } from "../core/value.ts";
import { typeLabel } from "../operators/access.ts";
import { type CallShape, splitArguments } from "./shape.ts";
import { Signature } from "./signature.ts";

export type Loose = (...args: unknown[]) => Value | Task;

/** A built-in or compiled function. See `Signature` for how its parameters are written. */
export class Fn extends ShioObject {
  private parsed: Signature | undefined = undefined;

  constructor(
    readonly name: string,
    readonly signature: string,
    readonly impl: Implementation,
    private readonly waits = false,
  ) {
    super();
  }

  get typeName(): string {
    return "function";
  }

  override get suspends(): boolean {
    return this.waits;
  }

  override repr(): string {
    return `<function ${this.name}>`;
  }

  override attribute(name: string): Value | undefined {
    return name === "__name__" ? this.name.slice(this.name.lastIndexOf(".") + 1) : undefined;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    this.parsed ??= Signature.of(this.signature);
    if (keywords !== undefined || !this.parsed.isDirect(args.length, true))
      return this.bindThenRun(this.parsed, args, keywords);
    const impl = this.impl as Loose; // The signature vouches for the arguments.
    if (args.length === 1) return impl(args[0]);
    return args.length === 2 ? impl(args[0], args[1]) : impl(...args);
  }

  protected bindThenRun(signature: Signature, args: Value[], keywords: Keywords | undefined): Value | Task {
    return signature.apply(this.name, args, keywords, this.impl);
  }

  /** A JavaScript function that takes arguments of this shape as they are, if there is one. */
  entry(shape: CallShape): Loose | undefined {
    this.parsed ??= Signature.of(this.signature);
    const impl = this.impl as Loose;
    if (shape.keywords.length > 0) return arranging(impl, this.parsed.sourcesOf(shape, 0));
    if (this.parsed.isDirect(shape.count, shape.waits)) return impl;
    return this.parsed.isAllRest(shape.waits) ? gathering(impl) : undefined;
  }
}

function gathering(impl: Loose): Loose {
  return (...args) => impl(args);
}

/** Gives each parameter the argument at its source. */
function arranging(impl: Loose, sources: number[] | undefined): Loose | undefined {
  if (sources === undefined) return undefined;
  if (sources.every((source, slot) => source === slot)) return impl;
  return (...args) => impl(...sources.map((source) => (source < 0 ? undefined : args[source])));
}

export class BuiltinFn extends Fn {
  override get typeName(): string {
    return "builtin_function_or_method";
  }

  override repr(): string {
    return `<built-in function ${this.name}>`;
  }

  protected override bindThenRun(signature: Signature, args: Value[], keywords: Keywords | undefined): Value | Task {
    if (signature.isMisused(args.length, keywords)) signature.refuseAsBuiltin(this.name, args.length, keywords);
    return super.bindThenRun(signature, args, keywords);
  }
}

export function defineFunction(heading: string, implementation: FunctionDefinitions[string]): Fn {
  return new BuiltinFn(...splitHeading(heading), implementation);
}

export function defineFunctions(definitions: FunctionDefinitions): [string, Value][] {
  return Object.entries(definitions).map(([heading, implementation]) => {
    const defined = defineFunction(heading, implementation);
    return [defined.name, defined];
  });
}

export class Method {
  private parsed: Signature | undefined = undefined;

  constructor(
    readonly name: string,
    private readonly signature: string,
    private readonly impl: Implementation,
    private readonly className: string | undefined,
  ) {}

  invokeOn(self: Value, args: Value[], keywords: Keywords | undefined): Value | Task {
    this.parsed ??= Signature.of(this.signature);
    const impl = this.impl as Loose; // The signature vouches for the arguments.
    if (keywords === undefined && this.parsed.isDirect(args.length, true)) return impl(self, ...args);
    if (this.className !== undefined) {
      const withSelf = Signature.of(`self, /, ${this.signature}`);
      return withSelf.apply(`${this.className}.${this.name}`, [self, ...args], keywords, this.impl);
    }
    if (this.parsed.isMisused(args.length, keywords))
      this.parsed.refuseAsBuiltin(this.name, args.length, keywords, `${typeLabel(self)}.`);
    return this.parsed.apply(this.name, args, keywords, (...bound) => impl(self, ...bound));
  }

  /** A JavaScript function that takes the object, and then arguments of this shape. */
  entry(shape: CallShape): Loose {
    this.parsed ??= Signature.of(this.signature);
    const impl = this.impl as Loose;
    const binding: Loose = (self, ...args) => this.invokeOn(self as Value, ...splitArguments(shape, args));
    if (shape.keywords.length > 0) return arranging(impl, this.parsed.sourcesOf(shape, 1)) ?? binding;
    if (this.parsed.isDirect(shape.count, shape.waits)) return impl;
    return this.parsed.isAllRest(shape.waits) ? (self, ...args) => impl(self, args) : binding;
  }
}

export function indexMethods(table: MethodTable): Map<string, Method> {
  if (table.index !== undefined) return table.index;
  table.index = new Map(table.inherited && indexMethods(table.inherited));
  for (const [heading, implementation] of Object.entries(table.definitions)) {
    const [name, signature] = splitHeading(heading);
    table.index.set(name, new Method(name, signature, implementation, table.className));
  }
  return table.index;
}

export class BoundMethod extends ShioObject {
  constructor(
    readonly self: Value,
    readonly method: Method,
  ) {
    super();
  }

  get typeName(): string {
    return "builtin_function_or_method";
  }

  override repr(): string {
    return `<built-in method ${this.method.name} of ${typeLabel(this.self)} object>`;
  }

  override equals(other: Value): boolean {
    return other instanceof BoundMethod && other.self === this.self && other.method === this.method;
  }

  override attribute(name: string): Value | undefined {
    return name === "__name__" ? this.method.name : undefined;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    return this.method.invokeOn(this.self, args, keywords);
  }
}
