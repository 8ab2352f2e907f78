import { type Flow, isSameOutcome, type OutcomeFlow, outcomesOf, statementsIn, type Unit } from "@shio/boundary";
import type { Agent, Return, Signoff, Statement, ToolCall } from "@shio/parser";

/** One `return` that settles an outcome. */
export interface Outcome {
  flow: OutcomeFlow;
  written: string;
  /** Null where they are computed. */
  names: string[] | null;
  /** The conditions on the way to it, as they are written. */
  path: string[];
  signoffs: Signoff[];
}

/** Every `return` of the agent's rules, and those of its own that do more than pass a rule's outcome on. */
export function outcomesIn(unit: Unit, agent: Agent, flow: Flow): Outcome[] {
  const rules = new Set(
    statementsIn(agent.body).flatMap((statement) => (statement.kind === "Rule" ? statement.name.id : [])),
  );
  const signoffs = agent.body.filter((statement) => statement.kind === "Signoff");
  return [...returnsIn(unit, agent.body, [])].flatMap(([statement, path]) => {
    const value = statement.kind === "Return" ? statement.value : statement.call;
    const traced = flow.outcomes.find((outcome) => outcome.statement === statement);
    if (!traced || (!traced.rule && value?.kind === "Name" && rules.has(value.id))) return [];
    const names = value ? outcomesOf(unit, agent, value) : [];
    const mayMatch = ({ outcome }: Signoff): boolean =>
      outcome === null || !names || names.some((name) => isSameOutcome(name, outcome));
    return {
      flow: traced,
      written: value ? unit.file.slice(value) : "None",
      names,
      path,
      signoffs: signoffs.filter(mayMatch),
    };
  });
}

function* returnsIn(
  unit: Unit,
  body: readonly Statement[],
  outer: readonly string[],
): Iterable<[Return | ToolCall, string[]]> {
  const path = [...outer];
  for (const statement of body) {
    if (isReturn(statement)) yield [statement, [...path]];
    if (statement.kind === "Rule") yield* returnsIn(unit, statement.body, path);
    if (statement.kind === "For")
      yield* returnsIn(unit, statement.body, [
        ...path,
        `for ${unit.file.slice(statement.target)} in ${unit.file.slice(statement.iterable)}`,
      ]);
    if (statement.kind === "While")
      yield* returnsIn(unit, statement.body, [...path, `while ${unit.file.slice(statement.test)}`]);
    if (statement.kind === "For" || statement.kind === "While") yield* returnsIn(unit, statement.otherwise, path);
    if (statement.kind === "Try") {
      yield* returnsIn(unit, [...statement.body, ...statement.otherwise], path);
      for (const { type, body: handled } of statement.handlers)
        yield* returnsIn(unit, handled, [...path, `except ${type ? unit.file.slice(type) : ""}`.trim()]);
      yield* returnsIn(unit, statement.finalizer, path);
    }
    if (statement.kind === "If") {
      const test = unit.file.slice(statement.test);
      yield* returnsIn(unit, statement.body, [...path, test]);
      yield* returnsIn(unit, statement.otherwise, [...path, `not (${test})`]);
    }
    path.push(...toGetPast(unit, [statement]));
  }
}

/** What must hold to reach the code after these statements. A way out that no plain condition describes is named by its line. */
function toGetPast(unit: Unit, body: readonly Statement[]): string[] {
  const [only] = body;
  if (only?.kind === "If" && body.length === 1) {
    const test = unit.file.slice(only.test);
    if (leaves(only.body)) return [`not (${test})`, ...toGetPast(unit, only.otherwise)];
    if (leaves(only.otherwise)) return [test, ...toGetPast(unit, only.body)];
  }
  return statementsIn(body)
    .filter((statement) => statement.kind === "Raise" || isReturn(statement))
    .map(({ kind, start }) => `no ${kind === "Raise" ? "raise" : "return"} at line ${unit.file.locate(start).line}`);
}

function leaves(body: readonly Statement[]): boolean {
  const last = body.at(-1);
  return last !== undefined && (["Raise", "Continue", "Break"].includes(last.kind) || isReturn(last));
}

function isReturn(statement: Statement): statement is Return | ToolCall {
  return statement.kind === "Return" || (statement.kind === "ToolCall" && statement.result === "return");
}
