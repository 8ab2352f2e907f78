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
  const refuse = (problem: string, hint: string): never => {
    throw new CaseError(`the case "${name}" ${problem}`, hint);
  };
  const mapOf = (value: Value | undefined, what: string): Map<string, Value> => {
    if (value === undefined) return new Map();
    return value instanceof Dict
      ? new Map(Array.from(value.entries(), ([key, item]) => [str(key), item]))
      : refuse(`has no dict for ${what}`, "Write it in braces.");
  };
  const checkNames = (names: Iterable<string>, known: readonly string[], what: string): void => {
    for (const key of names) {
      const near = suggest(key, known);
      if (!known.includes(key))
        refuse(`has no ${what} '${key}'`, near ? `Did you mean '${near}'?` : `It takes ${known.join(", ")}.`);
    }
  };
  const fields = mapOf(given, "its fields");
  checkNames(fields.keys(), KEYS, "field");
  const agent = fields.get("agent");
  if (!(agent instanceof Agent))
    return refuse("names no agent", 'Import the agent, and add "agent": its name, without quotes.');
  const [inputs, replies, lookups, actions, checks] = ["inputs", "replies", "lookups", "actions", "checks"].map((key) =>
    mapOf(fields.get(key), key),
  );
  checkNames(
    inputs?.keys() ?? [],
    agent.definition.parameters.map((parameter) => parameter.name),
    "input",
  );
  checkNames(Array.from(replies?.keys() ?? [], readOf), reads, "read");
  const error = fields.get("error") ?? undefined;
  if (!fields.has("checks") && error === undefined && !fields.has("outcome") && !fields.has("calls"))
    refuse("expects nothing", 'Add "outcome", "checks", "calls" or "error".');
  const [at, calls, jurisdiction = null] = [fields.get("at"), fields.get("calls"), fields.get("jurisdiction")];
  const time = at === undefined ? undefined : toTime(str(at));
  if (Number.isNaN(time)) refuse("has no date for 'at'", 'Write "2027-04-01", or a moment with its offset.');
  return {
    name,
    agent,
    inputs: inputs ?? new Map(),
    replies: replies ?? new Map(),
    lookups: lookups ?? new Map(),
    actions: actions ?? new Map(),
    time,
    jurisdiction: jurisdiction === null ? null : str(jurisdiction),
    expected: {
      checks: fields.has("checks") ? checks : undefined,
      outcome: fields.get("outcome"),
      error,
      calls:
        calls === undefined
          ? undefined
          : calls instanceof List
            ? toArray(calls).map(str)
            : refuse("has no list for calls", "Write it in brackets."),
    },
  };
}

/** A bare date is noon UTC, which is that date in nearly every zone. */
function toTime(text: string): number {
  if (!isDate(text.slice(0, 10))) return Number.NaN;
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return Date.parse(`${text}T12:00:00Z`);
  return /^\d{4}-\d\d-\d\d[T ].*(Z|[+-]\d\d:\d\d)$/.test(text) ? Date.parse(text.replace(" ", "T")) : Number.NaN;
}
