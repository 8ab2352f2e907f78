import { BuiltinFn, Fn, indexMethods } from "../calls/function.ts";
import { NamedTuple } from "../collections/sequences.ts";
import type { FunctionDefinitions, MethodTable } from "../core/definitions.ts";
import type { Task } from "../core/suspension.ts";
import { ShioType } from "../core/type.ts";
import type { Keywords, Value } from "../core/value.ts";
import { Exception, fail } from "../errors/exception.ts";
import { typeLabel } from "../operators/access.ts";

interface TypeDefinition {
  /** The constructor's signature and implementation. */
  readonly construct?: readonly [signature: string, implementation: FunctionDefinitions[string]];
  readonly base?: ShioType;
  readonly methods?: MethodTable;
  readonly statics?: Iterable<readonly [string, Value]>;
}

const typesByName = new Map<string, BuiltinType>();

/** A type such as `int` or `datetime.date`. Its values name it by their `qualifiedTypeName`. */
export class BuiltinType extends ShioType {
  readonly construct: Fn | undefined;
  private readonly statics: Map<string, Value>;
  private readonly methods: MethodTable | undefined;

  constructor(qualifiedName: string, { construct, base, methods, statics }: TypeDefinition = {}) {
    super(qualifiedName, base ? [base] : []);
    this.construct = construct && new BuiltinFn(this.name, ...construct);
    this.statics = new Map(statics);
    this.methods = methods;
    typesByName.set(qualifiedName, this);
  }

  isInstance(value: Value): boolean {
    return this.name === "object" || typeOf(value).isSubtypeOf(this);
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    if (this.construct === undefined) fail("TypeError", `cannot create '${this.qualifiedName}' instances`);
    return this.construct.invoke(args, keywords);
  }

  override attribute(name: string): Value | undefined {
    return super.attribute(name) ?? this.statics.get(name) ?? this.unboundMethod(name);
  }

  /** `str.lower`, as a sort key. */
  private unboundMethod(name: string): Value | undefined {
    const method = this.methods && indexMethods(this.methods).get(name);
    if (method === undefined) return undefined;
    const unbound = new Fn(name, "self, /, *args, **keywords", (self: Value, args: Value[], keywords: Keywords) => {
      if (this.isInstance(self)) return method.invokeOn(self, args, keywords.size > 0 ? keywords : undefined);
      const target = `'${this.qualifiedName}' objects doesn't apply to a '${typeLabel(self)}' object`;
      return fail("TypeError", `descriptor '${name}' for ${target}`);
    });
    this.statics.set(name, unbound);
    return unbound;
  }
}

/** `type(value)` */
export function typeOf(value: Value): ShioType {
  if (value instanceof Exception) return value.type;
  if (value instanceof NamedTuple && value.type) return value.type;
  return typesByName.get(typeLabel(value)) ?? new BuiltinType(typeLabel(value));
}

export function byName(...types: ShioType[]): [string, Value][] {
  return types.map((type) => [type.name, type]);
}
