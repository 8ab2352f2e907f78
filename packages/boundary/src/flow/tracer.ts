// Runs the program on traces instead of values: both branches of every `if`, each outermost loop twice, and every call
// that can be followed, once for each different set of arguments. The guards are the check results on which reaching
// the present line depends. They are added to whatever is assigned or returned there, so a decision carries its reasons.

import type {
  Agent,
  Check,
  Def,
  Expression,
  For,
  Import,
  ImportFrom,
  Lambda,
  Read,
  Return,
  Rule,
  Settle,
  Statement,
  Tool,
  ToolCall,
  While,
} from "@shio/parser";
import type { Unit } from "../program/unit.ts";
import { declarationOf } from "../rules/tools.ts";
import { isData } from "../rules/types.ts";
import { blocksOf, childrenOf, statementsIn } from "../tree/walk.ts";
import { all, checksOf, computed, evaluate, iterated, test } from "./expressions.ts";
import { ReadingField } from "./fields.ts";
import { Activation, CLEAN, type Closure, join, marksOf, mixed, steeringOf, type Trace } from "./trace.ts";
import { Effects, type HostCall, type Summary, type World } from "./world.ts";

/** Past this, a call's result is taken to mix its arguments. */
const DEEPEST_CALL = 30;

const EXITS = new Set(["Return", "Raise", "Break", "Continue"]);

function isExit(statement: Statement): boolean {
  return EXITS.has(statement.kind) || (statement.kind === "ToolCall" && statement.result === "return");
}

export class Tracer {
  effects = new Effects();
  guards: Trace = CLEAN;
  private rule: Rule | null = null;
  private inLoop = false;

  constructor(
    readonly world: World,
    readonly unit: Unit,
    readonly activation: Activation,
    public inCheck: boolean,
  ) {}

  block(body: readonly Statement[]): void {
    for (const statement of body) this.statement(statement);
  }

  closure(node: Def | Lambda | Agent): Trace {
    return new Set([this.world.marks.of({ kind: "closure", node, unit: this.unit, around: this.activation })]);
  }

  /** From here on, the code depends on the checks behind `condition`. */
  guard(condition: Trace): Trace {
    const steering = marksOf(condition, "result").map((result) => this.world.marks.of({ ...result, steers: true }));
    this.guards = join(this.guards, new Set(steering));
    return condition;
  }

  guardedBy<Result>(condition: Trace, trace: () => Result): Result {
    const outer = this.guards;
    this.guard(condition);
    const result = trace();
    this.guards = outer;
    return result;
  }

  consult(checks: readonly Check[]): Trace {
    for (const check of checks) this.world.consulted.add(check);
    return new Set(checks.map((check) => this.world.marks.of({ kind: "result", check, steers: false })));
  }

  assign(target: Expression, value: Trace): Trace {
    if (target.kind === "Name") this.storeIn(target, value);
    if (target.kind === "Starred") this.assign(target.value, value);
    if (target.kind === "Tuple" || target.kind === "List") for (const item of target.items) this.assign(item, value);
    if (target.kind !== "Attribute" && target.kind !== "Subscript") return value;
    if (target.object.kind !== "Name") evaluate(this, target.object);
    if (target.kind === "Attribute") return value;
    const { index } = target;
    const key = index.kind === "Constant" && typeof index.value === "string" ? index.value : null;
    this.storeIn(
      target.object,
      key === null ? mixed(join(value, evaluate(this, index))) : this.world.marks.underKey(key, value),
    );
    return value;
  }

  /** Puts a value into the variable that `container` is, or is part of. A reading stays what it is. */
  storeIn(container: Expression, value: Trace): Trace {
    if (container.kind === "Attribute" || container.kind === "Subscript")
      return this.storeIn(container.object, mixed(value));
    const reference = container.kind === "Name" ? this.unit.names.references.get(container) : undefined;
    if (reference && (reference.binds || reference.variable.role === "plain")) {
      this.activation.add(reference.variable, join(value, this.guards));
    }
    return value;
  }

  noteCall(call: HostCall): void {
    const noted = {
      ...call,
      guards: join(call.guards, this.guards),
      inRule: call.inRule || this.rule !== null,
      inCheck: call.inCheck || this.inCheck,
    };
    const { marks } = this.world;
    const name = [
      call.unit.file.path,
      call.call.start,
      call.name,
      marks.nameOf(call.given),
      marks.nameOf(call.gated ?? CLEAN),
      marks.nameOf(noted.guards),
      noted.inRule,
    ];
    this.effects.calls.set(name.join(" "), noted);
  }

  invoke(closure: Closure, given: readonly Trace[]): Summary {
    const { marks, summaries } = this.world;
    const name = [this.inCheck, ...[new Set([closure]), ...given].map((trace) => marks.nameOf(trace))].join(" ");
    const known = summaries.get(name);
    if (known === "running" || this.world.depth >= DEEPEST_CALL) {
      return {
        effects: Object.assign(new Effects(), { returned: computed(this, mixed(join(...given))) }),
        parameters: [],
      };
    }
    summaries.set(name, "running");
    const summary = known ?? this.summarise(closure, given);
    summaries.set(name, summary);
    for (const field of summary.effects.examined) this.effects.examined.add(field);
    for (const call of summary.effects.calls.values()) this.noteCall(call);
    return summary;
  }

  private summarise({ node, unit, around }: Closure, given: readonly Trace[]): Summary {
    const inner = new Tracer(this.world, unit, new Activation(node, around), this.inCheck);
    this.world.depth++;
    for (const [index, { name, type, default: fallback }] of node.parameters.entries()) {
      const mayBeHost =
        node.kind === "Agent" && !isData(unit, type) && marksOf(given[index] ?? CLEAN, "host").length === 0;
      const host = mayBeHost
        ? [this.world.marks.of({ kind: "host", name: name.id, isLookup: false, mayBeData: true })]
        : [];
      inner.assign(name, join(given[index] ?? CLEAN, new Set(host), fallback ? evaluate(inner, fallback) : CLEAN));
    }
    if (node.kind === "Lambda") inner.effects.returned = evaluate(inner, node.body);
    else inner.block(node.body);
    this.world.depth--;
    return { effects: inner.effects, parameters: node.parameters.map(({ name }) => evaluate(inner, name)) };
  }

  private statement(node: Statement): unknown {
    switch (node.kind) {
      case "Assign": {
        const value = evaluate(this, node.value);
        return node.targets.map((target) => this.assign(target, value));
      }
      case "AugmentedAssign":
        return this.assign(node.target, computed(this, evaluate(this, node.value)));
      case "Def":
        return this.assign(node.name, this.closure(node));
      case "Agent":
        this.world.agents.push(...marksOf(this.closure(node), "closure"));
        return this.assign(node.name, this.closure(node));
      case "Import":
      case "ImportFrom":
        return this.import(node);
      case "Return":
        return this.return(node, node.value);
      case "Tool":
        return this.tool(node);
      case "ToolCall":
        return this.toolCall(node);
      case "Assert":
        return this.guard(test(this, node.test));
      case "If":
        return this.branch(node, test(this, node.test), () => {
          for (const body of [node.body, node.otherwise]) this.guardedBy(CLEAN, () => this.block(body));
        });
      case "While":
      case "For":
        return this.loop(node);
      case "Try":
      case "Main":
        return this.block(node.kind === "Main" ? node.body : blocksOf(node));
      case "Settle":
        return this.settle(node);
      case "Read":
        return this.read(node);
      case "Check":
      case "When":
        return this.check(node);
      case "Rule":
        return this.decide(node);
      default:
        return childrenOf(node).map((child) => evaluate(this, child));
    }
  }

  /** If a branch leaves, what follows depends on the condition too. */
  private branch(node: Statement, condition: Trace, trace: () => void): void {
    this.guardedBy(condition, trace);
    if (statementsIn(blocksOf(node)).some(isExit)) this.guard(condition);
  }

  private loop(node: For | While): void {
    const turns = this.inLoop ? 1 : 2;
    const wasInLoop = this.inLoop;
    this.inLoop = true;
    for (let turn = 0; turn < turns; turn++) {
      const head =
        node.kind === "While"
          ? test(this, node.test)
          : this.assign(node.target, iterated(this, node.iterable, node.target));
      this.branch(node, head, () => this.block(node.body));
    }
    this.inLoop = wasInLoop;
    this.block(node.otherwise);
  }

  private import(node: Import | ImportFrom): void {
    if (this.unit.imports.get(node)?.kind !== "host") return;
    for (const name of node.kind === "Import" ? [node.name] : node.names.map((entry) => entry.name)) {
      this.assign(
        name,
        new Set([this.world.marks.of({ kind: "host", name: name.id, isLookup: false, mayBeData: false })]),
      );
    }
  }

  /** One that only reads is a lookup. A function that stands behind it is traced alone. */
  private tool(node: Tool): void {
    const { effect, parameters: kinds } = declarationOf(this.unit, node);
    const { name, parameters } = node;
    const sensitive = new Set(
      parameters.filter((each) => this.unit.sensitiveKinds.includes(kinds[each.name.id] ?? "")),
    );
    const tool = { parameters, sensitive };
    const mark = { kind: "host", name: name.id, isLookup: effect === "reads", mayBeData: false, tool } as const;
    this.assign(name, new Set([this.world.marks.of(mark)]));
    this.world.agents.push(...marksOf(evaluate(this, node.implementation), "closure"));
  }

  private toolCall(node: ToolCall): void {
    if (node.result === "return") return this.return(node, node.call);
    const result = evaluate(this, node.call);
    if (node.result) this.assign(node.result, result);
  }

  private return(node: Return | ToolCall, returned: Expression | null): void {
    const value = returned ? evaluate(this, returned) : CLEAN;
    this.effects.returned = join(this.effects.returned, value, this.guards);
    if (!this.rule && this.activation.node?.kind !== "Agent") return;
    const earlier = this.world.outcomes.get(node)?.value ?? CLEAN;
    this.world.outcomes.set(node, {
      unit: this.unit,
      rule: this.rule,
      value: join(earlier, value),
      guards: this.guards,
    });
  }

  private read(node: Read): void {
    const reading = this.world.readings.get(node) ?? { unit: this.unit, field: ReadingField.of(this.unit, node) };
    this.world.readings.set(node, reading);
    all(this, [...node.sources, node.prompt]);
    const variable = this.unit.names.references.get(node.name)?.variable;
    if (variable) this.activation.add(variable, new Set([reading.field]));
  }

  private check(node: Check): void {
    const agent = this.activation.node?.kind === "Agent" ? this.activation.node : null;
    const facts = this.world.checks.get(node) ?? { unit: this.unit, agent, examined: new Set(), after: new Set() };
    const outer = this.effects;
    this.effects = new Effects();
    this.inCheck = true;
    const earlier = checksOf(
      node.after.flatMap((name) => this.unit.names.references.get(name)?.variable.bindings ?? []),
    );
    const inputs = join(this.consult(earlier), test(this, node.condition));
    for (const { check } of marksOf(inputs, "result")) facts.after.add(check);
    for (const field of this.effects.examined) for (const leaf of field.leaves()) facts.examined.add(leaf);
    for (const [name, call] of this.effects.calls) outer.calls.set(name, call);
    this.inCheck = false;
    this.effects = outer;
    this.world.checks.set(node, facts);
  }

  /** A block acts on what its agent decided, as a rule would have. */
  private settle(node: Settle): void {
    const decided = marksOf(evaluate(this, node.agent), "closure").map(
      (agent) => this.invoke(agent, []).effects.returned,
    );
    const outcome = this.unit.names.scopes.get(node)?.variables.get("outcome");
    if (outcome) this.activation.add(outcome, new Set([...join(...decided)].filter(({ kind }) => kind !== "handed")));
    this.guardedBy(steeringOf(join(...decided)), () => this.block(node.body));
  }

  private decide(node: Rule): void {
    const returned = this.effects.returned;
    this.effects.returned = CLEAN;
    this.rule = node;
    this.guardedBy(CLEAN, () => this.block(node.body));
    const outcome = this.effects.returned;
    const isBare = marksOf(outcome, "result").length === 0 && marksOf(outcome, "field").length > 0;
    this.assign(
      node.name,
      isBare ? join(outcome, new Set([this.world.marks.of({ kind: "handed", rule: node })])) : outcome,
    );
    this.rule = null;
    this.effects.returned = returned;
  }
}
