import type { Body } from "@shio/ledger";
import { fail, type Steps, toHost, type Value } from "@shio/values";
import type { Agent } from "../agents/agent.ts";
import type { Strand } from "../execution/strand.ts";
import { toHostError } from "./error.ts";
import { adopt } from "./handle.ts";

export interface Decision {
  outcome: unknown;
  /** The signed body, in which classified values and free text are sealed. Null when recording is off. */
  record: Body | null;
  /** The record's file name within its store. */
  file: string | null;
}

/** An agent, for the host to call with its inputs by name. It rejects with a `ShioError` when the run fails. */
export interface HostAgent<Inputs, Options> {
  (inputs: Inputs, options?: Options): Promise<unknown>;
  /** The same call, which also gives the record. */
  decide(inputs: Inputs, options?: Options): Promise<Decision>;
}

type Inputs = Record<string, unknown>;

export function toHostAgent<Options>(
  agent: Agent,
  begin: (options: Options | undefined) => Strand,
): HostAgent<Inputs, Options> {
  const decide = (inputs: Inputs, options?: Options): Promise<Decision> =>
    start(inputs, options, (decision) => decision);
  const call = (inputs: Inputs, options?: Options): Promise<unknown> =>
    start(inputs, options, ({ outcome }) => outcome);

  async function start<Result>(
    inputs: Inputs,
    options: Options | undefined,
    pick: (decision: Decision) => Result,
  ): Promise<Result> {
    const strand = begin(options);
    try {
      return pick(await strand.drive(steps(agent, strand, inputs)));
    } catch (thrown) {
      const { signal } = strand.settings;
      throw signal?.aborted ? signal.reason : toHostError(thrown);
    }
  }

  return Object.assign(call, { decide });
}

function* steps(agent: Agent, strand: Strand, inputs: Inputs = {}): Steps<Decision> {
  const { outcome, run } = yield* agent.decide(strand, toArguments(agent, inputs));
  return {
    outcome: toHost(outcome),
    record: run.recorded?.record.body ?? null,
    file: run.recorded?.stored.file ?? null,
  };
}

function toArguments({ definition }: Agent, inputs: Inputs): (Value | undefined)[] {
  const { name: agent, parameters } = definition;
  const refuse = (problem: string): never =>
    fail("TypeError", `${problem}: call ${agent}({ ${parameters.map(({ name }) => name).join(", ")} })`);
  if (typeof inputs !== "object" || inputs === null) refuse("an agent takes its inputs by name");
  for (const key in inputs) if (!parameters.some(({ name }) => name === key)) refuse(`there is no input '${key}'`);
  return parameters.map(({ name, fallback }) => {
    const given = Object.hasOwn(inputs, name) ? inputs[name] : undefined;
    if (given !== undefined) return adopt(given, name);
    return fallback === undefined ? refuse(`the input '${name}' is missing`) : undefined;
  });
}
