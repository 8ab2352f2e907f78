import type { CheckedProgram, Node, Scope, Unit, Variable, Waiting } from "@shio/boundary";
import type { Check, For, Name, Span, While } from "@shio/parser";

/** JavaScript's own words. Shio names hold no `$`, so everything that the compiler adds has one. */
const RESERVED = new Set(
  `arguments await case catch const debugger default delete do enum eval export extends false function implements
  instanceof interface let new null package private protected public static super switch this throw true typeof undefined
  var void Infinity Map NaN Symbol`.split(/\s+/),
);

export interface Loop {
  node: For | While;
  /** What `break` leaves. */
  label: string;
  /** Holds how many results the agent had when this turn began. Only a loop with checks has one. */
  turn: string | null;
}

/** What is known while one file is being written out. */
export class Context {
  readonly helpers = new Set<string>();
  readonly globals = new Set<string>();
  readonly constants: string[] = [];
  readonly loops: Loop[] = [];
  /** Scopes with a variable that an inner function assigns, and the name of their birth epoch. */
  readonly births = new Map<Scope, string>();
  private readonly sharedNames = new Map<string, string>();
  private readonly frames = new Map<Scope, string>();
  private temporaries = noTemporaries();
  private counter = 0;

  constructor(
    readonly program: CheckedProgram,
    readonly unit: Unit,
    readonly waiting: Waiting,
    readonly advisers: ReadonlyMap<Check, string[]>,
    /** Whether the program has a bare `raise`, and so must keep track of what is being handled. */
    readonly reraises: boolean,
  ) {
    for (const { variable, scope, binds } of unit.names.references.values()) {
      const reachesOut = binds && scope.nearest("function", "rule", "agent")?.nonlocals.has(variable.name);
      const owner = variable.scope?.nearest("function", "rule", "agent", "main");
      if (reachesOut && owner && !this.births.has(owner)) this.births.set(owner, this.fresh("born"));
    }
  }

  /** A member of the runtime's kernel. */
  helper(name: string): string {
    this.helpers.add(name);
    return `$${name}`;
  }

  call(helper: string, ...args: string[]): string {
    return `${this.helper(helper)}(${args.join(", ")})`;
  }

  /** Evaluates `code` once, when the module loads. */
  constant(stem: string, code: string): string {
    const name = this.fresh(stem);
    this.constants.push(`const ${name} = ${code};`);
    return name;
  }

  /** As `constant`, but the same code is evaluated only once. */
  shared(stem: string, code: string): string {
    const name = this.sharedNames.get(code) ?? this.constant(stem, code);
    this.sharedNames.set(code, name);
    return name;
  }

  fresh(stem: string): string {
    return `$${stem}${++this.counter}`;
  }

  /** A variable of the JavaScript function being written. To outlive a block, ask for it before writing the block. */
  temporary(): string {
    const { temporaries } = this;
    const name = `$t${temporaries.depth}_${++temporaries.inUse}`;
    temporaries.names.add(name);
    return name;
  }

  /** Writes an operand. Its temporaries are never those of what is around it, and the next operand uses them again. */
  nested(write: () => string): string {
    const { temporaries } = this;
    const { inUse } = temporaries;
    temporaries.depth++;
    temporaries.inUse = 0;
    const code = write();
    temporaries.depth--;
    temporaries.inUse = inUse;
    return code;
  }

  /** Writes one statement, and frees its temporaries, so that a long function does not get a large frame. */
  withTemporaries(write: () => string): string {
    const { inUse } = this.temporaries;
    const code = write();
    this.temporaries.inUse = inUse;
    return code;
  }

  /** Writes a JavaScript function's body, and declares the scope's variables and its temporaries above it. */
  declaring(scope: Scope, given: readonly string[], write: () => string): string {
    const outer = this.temporaries;
    this.temporaries = noTemporaries();
    const body = write();
    const declared = [...variablesOf(scope).filter((name) => !given.includes(name)), ...this.temporaries.names];
    this.temporaries = outer;
    const birth = this.births.get(scope);
    return lines(
      declared.length > 0 && `let ${declared.join(", ")};`,
      birth !== undefined && `const ${birth} = ${this.helper("ambient")}.epoch;`,
      body,
    );
  }

  /** The variable that holds the current call of the agent around `scope`. */
  frame(scope: Scope | null): string {
    const agent = known(scope?.nearest("agent"));
    const name = this.frames.get(agent) ?? this.fresh("agent");
    this.frames.set(agent, name);
    return name;
  }

  scopeOf(node: Node): Scope {
    return known(this.unit.names.scopes.get(node));
  }

  variableOf(name: Name): Variable {
    return known(this.unit.names.references.get(name)).variable;
  }

  line(span: Span): number {
    return this.unit.file.locate(span.start).line;
  }
}

/** Those of one JavaScript function: all their names, and how many are in use at this depth of operands. */
function noTemporaries(): { names: Set<string>; depth: number; inUse: number } {
  return { names: new Set(), depth: 0, inUse: 0 };
}

export function identifier(name: string): string {
  return RESERVED.has(name) ? `$_${name}` : name;
}

/** Holds the JavaScript function behind a `def`, so that a call by name need not go through its value. */
export function implementationOf(name: string): string {
  return `${identifier(name)}$`;
}

export function variablesOf(scope: Scope): string[] {
  return [...scope.variables.values()]
    .filter((variable) => variable.role === "plain" || variable.role === "reading")
    .flatMap(({ name, bindings }) => {
      const isFunction = bindings.some((binding) => "kind" in binding && binding.kind === "Def");
      return isFunction ? [identifier(name), implementationOf(name)] : identifier(name);
    });
}

export function lines(...parts: (string | false)[]): string {
  return parts.filter((part) => part).join("\n");
}

export function literal(value: unknown): string {
  return JSON.stringify(value);
}

/** For what the checker has established. */
export function known<Found>(value: Found | null | undefined): Found {
  if (value === null || value === undefined) throw new Error("internal error: the program was not fully checked");
  return value;
}
