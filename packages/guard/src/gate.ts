import { isDeepStrictEqual } from "node:util";
import type { CallOptions, LoadOptions } from "@shio/loader/node";
import {
  type Arguments,
  approverIn,
  type Facts,
  Provenance,
  type ToolDeclaration,
  toListing,
  type Verdict,
} from "@shio/runtime";
import { parseDeclarations, parsePlan } from "./declarations.ts";
import { GateDenied, GateHeld, type Held } from "./errors.ts";
import { type GateAgents, startGateProgram } from "./program.ts";
import { type Wrapped, wrapTools } from "./wrap.ts";

export interface GateOptions extends Omit<LoadOptions, "argv" | "print" | "idempotencyKey"> {
  /** The user's own words, with no document or tool output in them. */
  request: string;
  tools: Readonly<Record<string, ToolDeclaration>>;
  /** The model that plans. */
  llm?: object;
  /** In place of a model: the tools that may act or open. */
  plan?: readonly string[];
  /** Asked about each held call. It answers `true` or `{ by: name }`; anything else is no. */
  approve?(held: Held): unknown;
}

interface Approval {
  tool: string;
  arguments: Arguments;
  by: string;
}

/**
 * Plans a request, and gives the gate for the calls that serve it.
 *
 *     const gate = await openGate({ request, llm, tools: { send: { effect: "acts", parameters: { to: "email" } } } });
 *     const tools = gate.wrap({ send });
 */
export async function openGate({ request, tools, llm, plan, approve, ...options }: GateOptions): Promise<Gate> {
  if (typeof request !== "string") throw new TypeError("a gate needs the user's request, as a string");
  if ((llm === undefined) === (plan === undefined)) throw new TypeError("a gate needs either llm or plan");
  const declarations = parseDeclarations(tools);
  const agents = await startGateProgram(options);
  const planned = plan
    ? { tools: parsePlan(plan, declarations) }
    : await agents.plan_request({ request, tools: toListing(declarations), llm }, options);
  const { tools: allowed = null } = planned as { tools?: string[] }; // As gate.shio returns it.
  return new Gate(allowed, { declarations, provenance: new Provenance(request), agents, approve, options });
}

interface Parts {
  declarations: ReadonlyMap<string, ToolDeclaration>;
  provenance: Provenance;
  agents: GateAgents;
  approve: GateOptions["approve"];
  options: CallOptions;
}

/** One request's gate. Each verdict is recorded before its call is made. */
export class Gate {
  /** The calls that were held, as they then stood, until each is approved. */
  private readonly held = new WeakMap<GateHeld, Omit<Approval, "by">>();
  private readonly approvals: Approval[] = [];

  constructor(
    /** Null if the model gave none. Only reads are then allowed. */
    readonly plan: readonly string[] | null,
    private readonly parts: Parts,
  ) {}

  /** The same tools, behind the gate: functions of one object, or Vercel AI SDK tools. */
  wrap<Tools extends Record<string, object>>(tools: Tools): Wrapped<Tools> {
    return wrapTools(tools, (tool, args, perform) => this.call(tool, args, perform));
  }

  /** Calls `perform` with a copy of the arguments if the gate allows it, and else rejects with `GateDenied` or `GateHeld`. */
  async call<Result>(tool: string, given: unknown, perform: (args: Arguments) => Result): Promise<Awaited<Result>> {
    const { declarations, provenance } = this.parts;
    const declaration = declarations.get(tool);
    const args = await refusingOnError(tool, () => toArguments(given));
    await this.permit(tool, () => provenance.factsOf(tool, declaration, args));
    if (declaration) provenance.noteCall(declaration, args);
    const result = await perform(structuredClone(args));
    if (declaration) provenance.noteResult(declaration, args, result);
    return result;
  }

  /** Gives the agent's last words back, unless they are held. */
  async reply(text: string): Promise<string> {
    await this.permit("reply", () => this.parts.provenance.factsOfReply(text));
    return text;
  }

  /** Lets the held call through once, when it is made again with exactly the same arguments. */
  approve(error: GateHeld, by: string): void {
    const call = this.held.get(error);
    if (!call) throw new TypeError("this gate holds no such call, or it was already approved");
    if (!approverIn({ by })) throw new TypeError("an approval needs the name of whoever gave it");
    this.held.delete(error);
    this.approvals.push({ ...call, by });
  }

  private async permit(tool: string, toFacts: () => Facts): Promise<void> {
    const facts = await refusingOnError(tool, toFacts);
    const verdict = await refusingOnError(tool, () => this.decide(facts));
    if (verdict.action === "DENY") throw new GateDenied(tool, verdict.why);
    if (verdict.action !== "HOLD") return;
    const error = new GateHeld(toHeld(facts, verdict.why));
    this.held.set(error, { tool, arguments: facts.arguments });
    throw error;
  }

  private async decide(facts: Facts): Promise<Verdict> {
    const granted = this.takeApproval(facts);
    const verdict = await this.judge(facts, granted);
    const answer = verdict.action === "HOLD" && (await this.parts.approve?.(toHeld(facts, verdict.why)));
    const by = approverIn(answer);
    return by === null ? verdict : this.judge(facts, by);
  }

  private takeApproval({ tool, arguments: args }: Facts): string | null {
    const place = this.approvals.findIndex((each) => each.tool === tool && isDeepStrictEqual(each.arguments, args));
    return place < 0 ? null : (this.approvals.splice(place, 1)[0]?.by ?? null);
  }

  private judge(facts: Facts, approved_by: string | null): Promise<Verdict> {
    const { agents, options } = this.parts;
    return agents.judge_call({ ...facts, plan: this.plan, approved_by }, options) as Promise<Verdict>; // As gate.shio returns it.
  }
}

/** A copy, so that nothing can change between the verdict and the call. */
function toArguments(given: unknown = {}): Arguments {
  const isPlain =
    typeof given === "object" && given !== null && [Object.prototype, null].includes(Object.getPrototypeOf(given));
  if (!isPlain) throw new TypeError("a tool takes its arguments as one plain object");
  return structuredClone(given) as Arguments; // A plain object.
}

function toHeld(facts: Facts, why: readonly string[]): Held {
  return { tool: facts.tool, arguments: structuredClone(facts.arguments), why };
}

async function refusingOnError<Result>(tool: string, work: () => Result): Promise<Awaited<Result>> {
  try {
    return await work();
  } catch (cause) {
    throw new GateDenied(tool, [`the gate could not decide: ${cause instanceof Error ? cause.message : cause}`], {
      cause,
    });
  }
}
