import type { Name } from "@shio/parser";
import type { Report } from "../report.ts";
import type { Node } from "../tree/walk.ts";
import { Declarer } from "./declare.ts";
import { type Names, Scope, type ScopeKind, type Variable } from "./scope.ts";
import { isUnavailable, reportUnknown } from "./unknown.ts";

/**
 * Notes each use and binding of a name as a walk meets it. It keeps the set of variables that are certainly assigned,
 * and forgets a block's additions on leaving the block; the compiler guards every other use.
 */
export class Binder {
  protected scope = new Scope("module", null, null);
  protected readonly names: Names = { top: this.scope, references: new Map(), scopes: new Map(), heads: new Map() };
  protected readonly declarer: Declarer;
  private readonly usedGlobals = new Map<string, Variable>();
  private readonly assigned = new Set<Variable>();
  private readonly assignedInOrder: Variable[] = [];
  private expected: readonly string[] = [];
  private readonly neverDefined: [Name, Scope][] = [];

  constructor(
    protected readonly globals: ReadonlySet<string>,
    protected readonly report: Report,
  ) {
    this.declarer = new Declarer(report);
  }

  /** A name that is meant to raise gets its variable only now, so that it excuses no other use of the name. */
  protected finish(): Names {
    const { top, references } = this.names;
    for (const [name, scope] of this.neverDefined) {
      const variable = top.variables.get(name.id) ?? top.define(name.id, "plain");
      references.set(name, { variable, scope, binds: false, assigned: false });
    }
    return this.names;
  }

  /** Whether a `try` around here names this exception, so that what would be a compile error is meant to raise it. */
  protected expects(exception: "NameError" | "AttributeError"): boolean {
    return this.expected.includes(exception);
  }

  protected expecting(exceptions: readonly string[], resolve: () => void): void {
    const outer = this.expected;
    this.expected = [...outer, ...exceptions];
    resolve();
    this.expected = outer;
  }

  protected use(name: Name): void {
    if (this.scope.find(name.id) || this.globals.has(name.id)) this.record(name, false);
    else if (this.expects("NameError") && !isUnavailable(name.id)) this.neverDefined.push([name, this.scope]);
    else reportUnknown(name, this.scope, this.globals, this.report);
  }

  protected bind(name: Name): void {
    const variable = this.scope.find(name.id);
    const own = this.scope.nearest("module", "function", "agent", "main", "rule", "claim");
    const reachesOut = variable?.scope?.kind === "loop" || own?.nonlocals.has(name.id);
    if (variable && reachesOut && variable.role !== "plain") this.declarer.clash(name, variable.role);
    if (variable && reachesOut) variable.bindings.push(name);
    if (variable) this.record(name, true);
  }

  protected record(name: Name, binds: boolean): void {
    const variable = this.scope.find(name.id) ?? this.global(name.id);
    this.names.references.set(name, { variable, scope: this.scope, binds, assigned: this.assigned.has(variable) });
    if (!binds || this.assigned.has(variable)) return;
    this.assigned.add(variable);
    this.assignedInOrder.push(variable);
  }

  private global(name: string): Variable {
    const variable = this.usedGlobals.get(name) ?? { name, scope: null, role: "global", bindings: [], unbinds: false };
    this.usedGlobals.set(name, variable);
    return variable;
  }

  protected mayUnbind(names: readonly Name[]): void {
    for (const name of names) {
      const variable = this.scope.find(name.id);
      if (variable) variable.unbinds = true;
    }
  }

  protected open(node: Node, kind: ScopeKind): Scope {
    const scope = new Scope(kind, this.scope, node);
    this.names.scopes.set(node, scope);
    return scope;
  }

  protected within(scope: Scope, resolve: () => void): void {
    const outer = this.scope;
    this.scope = scope;
    this.branch(resolve);
    this.scope = outer;
  }

  /** Resolves code that may not run, so what it assigns is not certain afterwards. */
  protected branch(resolve: () => void): void {
    const before = this.assignedInOrder.length;
    resolve();
    for (const variable of this.assignedInOrder.splice(before)) this.assigned.delete(variable);
  }
}
