import { suggest } from "@shio/parser";
import { isDate } from "@shio/policy";
import { Agent, type Stage } from "@shio/runtime";
import { Dict, List, str, toArray, type Value } from "@shio/values";

/** One entry of a test file's `cases`. */
export interface Case {
  name: string;
  agent: Agent;
  inputs: Map<string, Value>;
  replies: Map<string, Value>;
  /** What host calls and attributes give, by name. */
  lookups: Map<string, Value>;
  actions: Map<string, Value>;
  /** When it is taken to run, in milliseconds. */
  time: number | undefined;
  jurisdiction: string | null;
  expected: {
    checks: Map<string, Value> | undefined;
    outcome: Value | undefined;
    error: Value | undefined;
    calls: string[] | undefined;
  };
}

export class CaseError extends Error {
  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

const KEYS = [
  "agent",
  "inputs",
  "replies",
  "lookups",
  "actions",
  "at",
  "jurisdiction",
  "checks",
  "outcome",
  "error",
  "calls",
];

/** The read that a label of `replies` names. */
export function readOf(label: string): string {
  return label.replace(/[[#].*/s, "");
}

/** `reads` are the names of the program's reads. */
export function casesOf(stage: Stage, reads: readonly string[]): Case[] {
  if (!stage.isWhole) {
    throw new CaseError("an agent is called while it loads", "Move that call from the top level into 'main:'.");
  }
  const cases = stage.names.get("cases");
  if (!(cases instanceof Dict) || cases.size === 0) {
    throw new CaseError(
      "it has no cases",
      'Write, at its top level: cases = {"a name": {"agent": ..., "inputs": {...}, "outcome": ...}}',
    );
  }
  return Array.from(cases.entries(), ([name, fields]) => toCase(str(name), fields, reads));
}

function toCase(name: string, given: Value, reads: readonly string[]): Case {
  const fields = new Fields(name, given);
  const agent = fields.get("agent");
  if (!(agent instanceof Agent)) {
    return fields.refuse("names no agent", 'Import the agent, and add "agent": its name, without quotes.');
  }
  const [inputs, replies] = [fields.table("inputs"), fields.table("replies")];
  const parameters = agent.definition.parameters.map((parameter) => parameter.name);
  fields.checkNames(inputs.keys(), parameters, "input");
  fields.checkNames(Array.from(replies.keys(), readOf), reads, "read");
  const jurisdiction = fields.get("jurisdiction") ?? null;
  return {
    name,
    agent,
    inputs,
    replies,
    lookups: fields.table("lookups"),
    actions: fields.table("actions"),
    expected: expectedOf(fields),
    time: timeOf(fields),
    jurisdiction: jurisdiction === null ? null : str(jurisdiction),
  };
}

/** The dict that one case is written as. */
class Fields {
  private readonly fields: Map<string, Value>;

  constructor(
    private readonly name: string,
    given: Value,
  ) {
    this.fields = this.toMap(given, "its fields");
    this.checkNames(this.fields.keys(), KEYS, "field");
  }

  get(key: string): Value | undefined {
    return this.fields.get(key);
  }

  /** Empty where the case leaves it out. */
  table(key: string): Map<string, Value> {
    const value = this.get(key);
    return value === undefined ? new Map() : this.toMap(value, key);
  }

  checkNames(names: Iterable<string>, known: readonly string[], what: string): void {
    const unknown = [...names].find((name) => !known.includes(name));
    if (unknown === undefined) return;
    const near = suggest(unknown, known);
    this.refuse(`has no ${what} '${unknown}'`, near ? `Did you mean '${near}'?` : `It takes ${known.join(", ")}.`);
  }

  refuse(problem: string, hint: string): never {
    throw new CaseError(`the case "${this.name}" ${problem}`, hint);
  }

  private toMap(value: Value, what: string): Map<string, Value> {
    if (!(value instanceof Dict)) return this.refuse(`has no dict for ${what}`, "Write it in braces.");
    return new Map(Array.from(value.entries(), ([key, item]) => [str(key), item]));
  }
}

function expectedOf(fields: Fields): Case["expected"] {
  const calls = fields.get("calls");
  if (calls !== undefined && !(calls instanceof List)) fields.refuse("has no list for calls", "Write it in brackets.");
  const expected = {
    checks: fields.get("checks") === undefined ? undefined : fields.table("checks"),
    outcome: fields.get("outcome"),
    error: fields.get("error") ?? undefined,
    calls: calls && toArray(calls).map(str),
  };
  if (Object.values(expected).some((part) => part !== undefined)) return expected;
  return fields.refuse("expects nothing", 'Add "outcome", "checks", "calls" or "error".');
}

function timeOf(fields: Fields): number | undefined {
  const at = fields.get("at");
  const time = at === undefined ? undefined : toTime(str(at));
  if (Number.isNaN(time)) fields.refuse("has no date for 'at'", 'Write "2027-04-01", or a moment with its offset.');
  return time;
}

/** A bare date is noon UTC, which is that date in nearly every zone. */
function toTime(text: string): number {
  if (!isDate(text.slice(0, 10))) return Number.NaN;
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return Date.parse(`${text}T12:00:00Z`);
  return /^\d{4}-\d\d-\d\d[T ].*(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text.replace(" ", "T")) : Number.NaN;
}
