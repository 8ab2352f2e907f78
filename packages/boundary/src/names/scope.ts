import type { Name, Parameter } from "@shio/parser";
import type { Node } from "../tree/walk.ts";

/**
 * Besides Python's scopes there are three. A `claim` is a check, a `when` or the head of a loop over a reading. A `rule`
 * is a function that runs where it stands. A `loop` holds only the targets of a loop over a reading.
 */
export type ScopeKind = "module" | "function" | "comprehension" | "agent" | "main" | "rule" | "claim" | "loop";

export type Role = "plain" | "reading" | "check" | "checks" | "global";

export interface Variable {
  readonly name: string;
  /** Null for a built-in. */
  readonly scope: Scope | null;
  readonly role: Role;
  /** What binds it: statements, parameters, or the bare name of a target. */
  readonly bindings: (Node | Parameter)[];
  /** Whether `del`, or the end of an `except ... as`, may unbind it. */
  unbinds: boolean;
}

/** One place where a name is used or bound. */
export interface Reference {
  readonly variable: Variable;
  readonly scope: Scope;
  readonly binds: boolean;
  /** Whether the variable has been assigned on every path to here. */
  readonly assigned: boolean;
}

export class Scope {
  readonly variables = new Map<string, Variable>();
  readonly nonlocals = new Set<string>();

  constructor(
    readonly kind: ScopeKind,
    readonly parent: Scope | null,
    readonly node: Node | null,
  ) {}

  find(name: string): Variable | undefined {
    return this.variables.get(name) ?? this.parent?.find(name);
  }

  /** This scope or the nearest one around it that is of one of these kinds. */
  nearest(...kinds: ScopeKind[]): Scope | null {
    return kinds.includes(this.kind) ? this : (this.parent?.nearest(...kinds) ?? null);
  }

  /** Whether code here may name a reading. */
  get seesReadings(): boolean {
    return this.nearest("claim", "rule") !== null;
  }

  isInside(other: Scope): boolean {
    return this === other || (this.parent?.isInside(other) ?? false);
  }

  define(name: string, role: Role): Variable {
    const variable = { name, scope: this, role, bindings: [], unbinds: false };
    this.variables.set(name, variable);
    return variable;
  }
}

/** What name resolution found out about one module. */
export interface Names {
  readonly top: Scope;
  /** A name that could not be resolved has no entry. */
  readonly references: Map<Name, Reference>;
  /** The scope that a node opens. For a loop over a reading it is the `loop` scope. */
  readonly scopes: Map<Node, Scope>;
  /** The `claim` scope of each loop over a reading. */
  readonly heads: Map<Node, Scope>;
}

/** The one statement that gives a variable its value, if there is only one. */
export function soleBinding(variable: Variable | undefined): Node | undefined {
  const binding = variable?.bindings.length === 1 && !variable.unbinds ? variable.bindings[0] : undefined;
  return binding && "kind" in binding ? binding : undefined;
}

export function isGlobal(names: Names, node: Node, name: string): boolean {
  return node.kind === "Name" && node.id === name && names.references.get(node)?.variable.role === "global";
}
