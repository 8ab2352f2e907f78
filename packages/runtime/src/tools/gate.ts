// `guard` and `call`. The gate's agents run nested in the caller's run, so its record holds the plan and every verdict.

import {
  callOrSuspend,
  Dict,
  fail,
  getAttribute,
  type Keywords,
  type Steps,
  settle,
  toArray,
  toHost,
  typeName,
  type Value,
} from "@shio/values";
import { Halt } from "../execution/signals.ts";
import { currentStrand } from "../execution/strand.ts";
import { adopt, Handle } from "../host/handle.ts";
import { Source } from "../reads/source.ts";
import type { Run } from "../records/run.ts";
import { toListing } from "./declaration.ts";
import { type Arguments, type Facts, Provenance } from "./provenance.ts";
import { Tool, toolsOf } from "./tool.ts";
import { approverIn, type Verdict } from "./verdict.ts";

interface Gate {
  /** gate.shio. */
  module: Value;
  provenance: Provenance;
  plan: string[] | null;
  approver: Value;
}

const gates = new WeakMap<Run, Gate>();

/** Wraps the body of an agent that has a `guard`. Its gate ends with it, once its reply is checked. */
export function* guarded(body: Steps): Steps {
  const run = currentRun("guard");
  const outer = gates.get(run);
  try {
    const returned = yield* body;
    const gate = gates.get(run);
    const reply = returned instanceof Dict ? returned.get("reply") : returned;
    if (gate && typeof reply === "string") yield* permit(gate, gate.provenance.factsOfReply(reply));
    return returned;
  } finally {
    if (!outer) gates.delete(run);
  }
}

export function* guard(module: Value, request: Value, llm: Value, approver: Value): Steps<void> {
  const run = currentRun("guard");
  if (gates.has(run)) fail("BoundaryError", "a guard comes once, before any tool is called");
  const text = request instanceof Source ? request.text : request;
  if (typeof text !== "string") fail("TypeError", `a request is a str or a Source, not a ${typeName(request)}`);
  const gate: Gate = { module, provenance: new Provenance(text), plan: null, approver };
  gates.set(run, gate);
  const tools = toListing(
    toolsOf(currentStrand().session).map(({ definition }) => [definition.name, definition.declaration]),
  );
  const planned = yield* ask<{ tools?: string[] }>(gate, "plan_request", { request: text, tools, llm });
  gate.plan = planned.tools ?? null;
}

export function* callTool(module: Value, tool: Value, args: Value[], keywords?: Keywords): Steps {
  const run = currentRun("call");
  const gate = gates.get(run) ?? { module, provenance: new Provenance(""), plan: null, approver: null };
  gates.set(run, gate);
  const { provenance } = gate;
  if (!(tool instanceof Tool)) {
    yield* permit(gate, provenance.factsOf(`this ${typeName(tool)}`, undefined, {}));
    return null;
  }
  const { name, declaration, implementation } = tool.definition;
  const bound = tool.bind(args, keywords);
  const given = toHost(Dict.from(bound)) as Arguments; // Its keys are strings.
  yield* permit(gate, provenance.factsOf(name, declaration, given));
  provenance.noteCall(declaration, given);
  const result = yield* settle(callOrSuspend(implementation, [], bound));
  provenance.noteResult(declaration, given, toPlain(result));
  return result;
}

/** Returns only if the call may go ahead. */
function* permit(gate: Gate, facts: Facts): Steps<void> {
  const judge = (approved_by: string | null): Steps<Verdict> =>
    ask(gate, "judge_call", { ...facts, plan: gate.plan, approved_by });
  const first = yield* judge(null);
  const approver = first.action === "HOLD" ? yield* approval(gate, facts, first.why) : null;
  const verdict = approver === null ? first : yield* judge(approver);
  if ("why" in verdict) fail(verdict.action === "HOLD" ? "GateHeld" : "GateDenied", verdict.why.join("; "));
}

function* approval({ approver }: Gate, facts: Facts, why: string[]): Steps<string | null> {
  if (approver === null) return null;
  const held = adopt({ tool: facts.tool, arguments: facts.arguments, why }, "held");
  return approverIn(toHost(yield* settle(callOrSuspend(approver, [held]))));
}

function* ask<Answer>({ module }: Gate, agent: string, inputs: Record<string, unknown>): Steps<Answer> {
  const keywords = new Map(Object.entries(inputs).map(([name, input]) => [name, adopt(input, name)]));
  return toHost(yield* settle(callOrSuspend(getAttribute(module, agent), [], keywords))) as Answer; // As gate.shio returns it.
}

/** As `toHost`, without host objects: a replay has none to look into, and must come to the same verdicts. */
function toPlain(value: Value): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Dict)
    return new Map(Array.from(value.entries(), ([key, item]) => [toPlain(key), toPlain(item)]));
  if (value.copyWith) return toArray(value).map(toPlain);
  if (value instanceof Source) return value.text;
  return value instanceof Handle ? null : (value.toHost?.() ?? null);
}

function currentRun(word: string): Run {
  const strand = currentStrand();
  if (strand.claim) strand.halt(Halt.of("BoundaryError", `'${strand.claim.site.name}' tried to call a tool`));
  return strand.run ?? fail("BoundaryError", `'${word}' belongs in an agent`);
}
