import type { Agent, Call, Check, Read, Return, Rule, Statement, ToolCall } from "@shio/parser";
import type { CheckedProgram } from "../program/check.ts";
import type { Unit } from "../program/unit.ts";
import type { ReadingField } from "./fields.ts";
import { Activation, CLEAN, join, marksOf, steeringOf, type Trace } from "./trace.ts";
import { Tracer } from "./tracer.ts";
import { type HostCall, World } from "./world.ts";

/** Where model output goes in a program. It is worked out from the source alone. */
export interface Flow {
  readings: ReadingFlow[];
  checks: CheckFlow[];
  /** One for each different way that a call can be reached. */
  actions: ActionFlow[];
  outcomes: OutcomeFlow[];
}

export interface ReadingFlow {
  unit: Unit;
  read: Read;
  fields: ReadingField[];
  isChecked: boolean;
}

export interface CheckFlow {
  unit: Unit;
  agent: Agent | null;
  check: Check;
  examines: ReadonlySet<ReadingField>;
  isConsulted: boolean;
}

/** The fields that reach a place, and the checks whose results lie on the way to it. */
interface Reach {
  unit: Unit;
  fields: ReadingField[];
  guards: Check[];
}

export interface ActionFlow extends Reach {
  call: Call;
  name: string;
  /** For an action in plain code: the rules that gave it model output without consulting any check. */
  handedBy: Rule[];
  /** For a tool: those of its fields that reach only parameters which the gate vouches for. */
  gated: ReadingField[] | null;
}

/** A `return` of a rule or of an agent. */
export interface OutcomeFlow extends Reach {
  statement: Return | ToolCall;
  rule: Rule | null;
}

/** The program must have no errors. */
export function analyseFlow(program: CheckedProgram): Flow {
  const world = new World();
  const calls = traceProgram(world, program);
  // A check can call only lookups, so whatever one calls is a lookup everywhere.
  const lookups = new Set(calls.filter(({ inCheck }) => inCheck).map(({ name }) => name));
  const examined = new Set([...world.checks.values()].flatMap((facts) => [...facts.examined].map(({ read }) => read)));
  return {
    readings: Array.from(world.readings, ([read, { unit, field }]) => {
      return { unit, read, fields: field.leaves(), isChecked: world.tested.has(read) || examined.has(read) };
    }),
    checks: Array.from(world.checks, ([check, { unit, agent, examined: examines }]) => {
      return { unit, agent, check, examines, isConsulted: world.consulted.has(check) };
    }),
    actions: calls.filter(({ name }) => !lookups.has(name)).map((call) => toAction(world, call)),
    outcomes: Array.from(world.outcomes, ([statement, { unit, rule, value, guards }]) => {
      return { ...toReach(world, unit, value, guards), statement, rule };
    }),
  };
}

function traceProgram(world: World, { units }: CheckedProgram): HostCall[] {
  return units.flatMap((unit) => {
    const top = new Tracer(world, unit, new Activation(null, null), false);
    world.modules.set(unit, top.activation);
    const runsLater = ({ kind }: Statement): boolean => kind === "Main" || kind === "Settle";
    top.block(unit.module.body.toSorted((a, b) => Number(runsLater(a)) - Number(runsLater(b))));
    const traced = new Set<object>();
    for (let agent = world.agents.shift(); agent; agent = world.agents.shift()) {
      top.guards = CLEAN;
      if (!traced.has(agent.node)) top.invoke(agent, []);
      traced.add(agent.node);
    }
    return [...top.effects.calls.values()];
  });
}

function toAction(world: World, { unit, call, name, given, gated, guards, inRule }: HostCall): ActionFlow {
  const handedBy = inRule ? [] : marksOf(given, "handed").map(({ rule }) => rule);
  // Passing the failures along to an action does not stop it.
  const reachOf = (trace: Trace): Reach =>
    toReach(world, unit, join(new Set(marksOf(trace, "field")), steeringOf(trace)), guards);
  const open = new Set(reachOf(given).fields);
  const reach = reachOf(join(given, gated ?? CLEAN));
  return { ...reach, call, name, handedBy, gated: gated && reach.fields.filter((field) => !open.has(field)) };
}

/** A check that comes `after` others, or names them, vouches for those too. */
function toReach(world: World, unit: Unit, value: Trace, guards: Trace): Reach {
  const checks = new Set(marksOf(join(value, guards), "result").map(({ check }) => check));
  for (const check of checks) for (const earlier of world.checks.get(check)?.after ?? []) checks.add(earlier);
  const fields = new Set(marksOf(value, "field").flatMap((field) => field.leaves()));
  return { unit, fields: [...fields], guards: [...checks].sort((a, b) => a.start - b.start) };
}
