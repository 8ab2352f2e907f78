// Ties every name to its variable. The tree is walked once, in the order that it runs. On entering a scope its names
// are declared, so that a use can be resolved at once.

import type {
  Agent,
  Attribute,
  Check,
  Comprehension,
  Def,
  DictComprehension,
  Expression,
  For,
  Lambda,
  Module,
  Nonlocal,
  Settle,
  Signoff,
  Statement,
  Try,
  TypeExpression,
} from "@shio/parser";
import type { Report } from "../report.ts";
import { childrenOf, type Node, targetNames } from "../tree/walk.ts";
import { Binder } from "./binder.ts";
import { counterOf } from "./declare.ts";
import { fieldsNamedIn, writtenKeys } from "./fields.ts";
import { type Names, Scope, type ScopeKind } from "./scope.ts";

export function resolveNames(module: Module, globals: ReadonlySet<string>, report: Report): Names {
  return new Resolver(module, globals, report).resolve();
}

class Resolver extends Binder {
  private keys: Set<string> | undefined;

  constructor(
    private readonly module: Module,
    globals: ReadonlySet<string>,
    report: Report,
  ) {
    super(globals, report);
  }

  resolve(): Names {
    const { body } = this.module;
    this.declarer.body(this.scope, [], body);
    this.all(body);
    return this.finish();
  }

  private all(nodes: readonly (Node | null)[]): void {
    for (const node of nodes) if (node) this.node(node);
  }

  private node(node: Node): void {
    switch (node.kind) {
      case "Name":
        return this.use(node);
      case "Ellipsis":
        return this.ellipsis(node);
      case "Walrus":
        this.node(node.value);
        // It may sit in a branch of `and`, `or` or a conditional, so it makes nothing certain.
        return this.branch(() => this.bind(node.target));
      case "Lambda":
      case "Def":
      case "Agent":
        return this.function(node);
      case "ListComprehension":
      case "SetComprehension":
      case "DictComprehension":
      case "Generator":
        return this.comprehension(node);
      case "Assign":
        this.node(node.value);
        return this.targets(node.targets);
      case "AugmentedAssign":
        this.node(node.value);
        return this.targets([node.target]);
      case "Delete":
        this.targets(node.targets);
        return this.mayUnbind(node.targets.flatMap(targetNames));
      case "Nonlocal":
        return this.nonlocal(node);
      case "Import":
        return this.bind(node.name);
      case "ImportFrom":
        return this.targets(node.names.map((entry) => entry.name));
      case "If":
      case "While":
        this.node(node.test);
        this.branch(() => this.all(node.body));
        return this.branch(() => this.all(node.otherwise));
      case "For":
        return this.loop(node);
      case "Try":
        return this.try(node);
      case "Check":
      case "When":
        return this.check(node);
      case "Rule":
      case "Main":
        this.block(node, node.kind === "Rule" ? "rule" : "main", node.body);
        return node.kind === "Rule" ? this.bind(node.name) : undefined;
      case "ToolCall":
        this.node(node.call);
        return node.result && node.result !== "return" ? this.targets([node.result]) : undefined;
      case "Signoff":
        return;
      case "Settle":
        return this.settle(node);
      case "Type":
      case "Read":
      case "Model":
      case "Tool":
        this.all(childrenOf(node));
        if (node.kind === "Read") this.type(node.type);
        if (node.kind === "Type") for (const field of node.fields) this.type(field.type);
        return this.record(node.name, true);
      default:
        return this.all(childrenOf(node));
    }
  }

  private targets(targets: readonly Expression[]): void {
    for (const target of targets) {
      if (target.kind === "Name") this.bind(target);
      else if (target.kind === "Starred") this.targets([target.value]);
      else if (target.kind === "Tuple" || target.kind === "List") this.targets(target.items);
      else if (target.kind === "Attribute") this.attributeTarget(target);
      else this.node(target);
    }
  }

  private attributeTarget(target: Attribute): void {
    this.node(target);
    if (this.expects("AttributeError")) return;
    const hint = 'Keep what changes in a dict: data["name"] = value.';
    this.report("attribute-assignment", target, "an attribute cannot be changed", hint);
  }

  /** It is true, so a check that was left for later would pass. */
  private ellipsis(node: Node): void {
    if (this.scope.nearest("claim"))
      this.report("misplaced", node, "'...' cannot stand in a check", "Write the condition.");
  }

  /** Names in a type are looked up too, but need not be variables: `decimal` and `date` are not. */
  private type(type: TypeExpression | null): void {
    if (type?.kind === "Optional") this.type(type.inner);
    if (type?.kind !== "Named") return;
    if (this.scope.find(type.name.id)?.scope?.kind === "module") this.record(type.name, false);
    for (const argument of type.args) this.type(argument);
  }

  private nonlocal(statement: Nonlocal): void {
    for (const name of statement.names) {
      const outer = this.scope.parent?.find(name.id);
      if (outer && outer.scope?.kind !== "module" && !this.scope.variables.has(name.id)) continue;
      const hint = "'nonlocal' needs a variable of a function around this one. Module-level values cannot change.";
      this.report("bad-nonlocal", name, `there is no outer variable '${name.id}' to assign to`, hint);
    }
  }

  private function(node: Def | Agent | Lambda): void {
    for (const parameter of node.parameters) {
      this.all([parameter.default]);
      this.type(parameter.type);
    }
    // The body cannot run before its own name is bound, so a recursive call needs no guard.
    if (node.kind !== "Lambda") this.bind(node.name);
    this.within(this.open(node, node.kind === "Agent" ? "agent" : "function"), () => {
      this.declarer.body(this.scope, node.parameters, node.kind === "Lambda" ? [] : node.body);
      if (node.kind === "Lambda") this.declarer.walruses(this.scope, node.body);
      for (const parameter of node.parameters) this.record(parameter.name, true);
      for (const statement of node.kind === "Agent" ? node.body : [])
        if (statement.kind === "Signoff") this.signoff(statement);
      this.all(node.kind === "Lambda" ? [node.body] : node.body);
    });
  }

  /** It is judged whenever its agent returns, so it is resolved before any of the body has assigned anything. */
  private signoff(node: Signoff): void {
    this.keys ??= writtenKeys(this.module);
    const scope = this.open(node, "function");
    for (const name of fieldsNamedIn(node, this.scope, this.keys, this.globals))
      this.declarer.name(scope, name, "plain", node);
    this.claim(scope, [node.condition]);
  }

  private settle(node: Settle): void {
    this.use(node.agent);
    this.within(this.open(node, "main"), () => {
      for (const id of ["outcome", "decision_id"]) this.declarer.name(this.scope, { ...node.agent, id }, "plain", node);
      this.declarer.body(this.scope, [], node.body);
      this.all(node.body);
    });
  }

  private block(node: Statement, kind: ScopeKind, body: readonly Statement[]): void {
    this.within(this.open(node, kind), () => {
      this.declarer.body(this.scope, [], body);
      if (node.kind === "Rule" && node.key) this.declarer.walruses(this.scope, node.key);
      this.all(childrenOf(node));
    });
  }

  private comprehension(node: Comprehension | DictComprehension): void {
    this.all([node.clauses[0]?.iterable ?? null]);
    this.within(this.open(node, "comprehension"), () => {
      for (const name of node.clauses.flatMap((clause) => targetNames(clause.target))) {
        this.declarer.name(this.scope, name, "plain", name);
      }
      for (const clause of node.clauses) {
        if (clause !== node.clauses[0]) this.node(clause.iterable);
        this.targets([clause.target]);
        this.all(clause.conditions);
      }
      this.all([node.kind === "DictComprehension" ? node.key : null, node.item]);
    });
  }

  private loop(node: For): void {
    if (this.declarer.readingLoops.has(node)) {
      this.readingLoop(node);
    } else {
      this.node(node.iterable);
      this.branch(() => {
        this.targets([node.target]);
        this.all(node.body);
      });
    }
    this.branch(() => this.all(node.otherwise));
  }

  private readingLoop(node: For): void {
    const head = new Scope("claim", this.scope, node);
    this.names.heads.set(node, head);
    this.claim(head, [node.iterable]);
    const isReading = (id: string): boolean => head.find(id)?.role === "reading";
    const counter = head.find("enumerate") ? null : counterOf(node, isReading);
    this.within(this.open(node, "loop"), () => {
      for (const name of targetNames(node.target)) {
        this.declarer.name(this.scope, name, name === counter ? "plain" : "reading", node);
        this.record(name, true);
      }
      this.all(node.body);
    });
  }

  private check(node: Check): void {
    for (const name of node.after) if (this.scope.find(name.id)) this.record(name, false);
    this.claim(this.open(node, "claim"), [node.key, node.condition, node.detail]);
    this.record(node.name, true);
  }

  private claim(scope: Scope, expressions: readonly (Expression | null)[]): void {
    this.within(scope, () => {
      for (const expression of expressions) if (expression) this.declarer.walruses(scope, expression);
      this.all(expressions);
    });
  }

  private try(node: Try): void {
    this.branch(() => {
      this.expecting(handledNames(node), () => this.all(node.body));
      this.all(node.otherwise);
    });
    for (const { type, name, body } of node.handlers) {
      this.branch(() => {
        this.all([type]);
        this.targets(name ? [name] : []);
        this.mayUnbind(name ? [name] : []);
        this.all(body);
      });
    }
    this.all(node.finalizer);
  }
}

/** The exceptions that a `try`'s handlers name. */
function handledNames({ handlers }: Try): string[] {
  return handlers
    .flatMap(({ type }) => (type?.kind === "Tuple" ? type.items : [type]))
    .flatMap((type) => (type?.kind === "Name" ? type.id : []));
}
