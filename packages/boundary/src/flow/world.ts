import type { Agent, Call, Check, Read, Return, Rule, ToolCall } from "@shio/parser";
import type { Unit } from "../program/unit.ts";
import type { ReadingField } from "./fields.ts";
import { type Activation, CLEAN, type Closure, Marks, type Trace } from "./trace.ts";

/** A host call, with what reaches it and the results that decide whether it is made. */
export interface HostCall {
  unit: Unit;
  call: Call;
  name: string;
  given: Trace;
  /** For a tool: what it is given besides, in the parameters that the gate vouches for. */
  gated: Trace | null;
  guards: Trace;
  inRule: boolean;
  inCheck: boolean;
}

/** What one stretch of code did. A function's is worked out once for each different set of arguments. */
export class Effects {
  returned: Trace = CLEAN;
  /** The fields that it computed with or tested. */
  readonly examined = new Set<ReadingField>();
  readonly calls = new Map<string, HostCall>();
}

export interface Summary {
  effects: Effects;
  /** What each parameter holds at the end, for a function that puts things into its arguments. */
  parameters: Trace[];
}

/** All that the analysis of one program has found so far. */
export class World {
  readonly marks = new Marks();
  readonly modules = new Map<Unit, Activation>();
  readonly summaries = new Map<string, Summary | "running">();
  readonly readings = new Map<Read, { unit: Unit; field: ReadingField }>();
  readonly checks = new Map<
    Check,
    { unit: Unit; agent: Agent | null; examined: Set<ReadingField>; after: Set<Check> }
  >();
  readonly consulted = new Set<Check>();
  /** The readings that some check names, even if only to see that they are there. */
  readonly tested = new Set<Read>();
  readonly outcomes = new Map<Return | ToolCall, { unit: Unit; rule: Rule | null; value: Trace; guards: Trace }>();
  /** Each is also traced alone, as the host may call it. */
  readonly agents: Closure[] = [];
  /** Calls are followed this deep at present. */
  depth = 0;
}
