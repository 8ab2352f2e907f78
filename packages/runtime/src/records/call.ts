// A top-level call of an agent. It makes a new decision, or gives back the one that its idempotency key already has.

import { type Earlier, LedgerError, type Recorder } from "@shio/ledger";
import { encode, type Steps, type Value, waitFor } from "@shio/values";
import type { Agent } from "../agents/agent.ts";
import type { Strand } from "../execution/strand.ts";
import type { Attributes } from "../platform.ts";
import { type Call, checkAllowed, type Decided, decideAnew, failures } from "./decision.ts";
import { checkSameRequest, errorOf, outcomeOf } from "./repeat.ts";
import { Run } from "./run.ts";
import { agentAttributes, errorAttributes, Spans } from "./spans.ts";

export function decide(strand: Strand, agent: Agent, inputs: readonly Value[], perform: () => Steps): Steps<Decided> {
  const call: Call = { strand, agent, inputs, perform, spans: null, run: null };
  const { name } = agent.definition;
  checkAllowed(strand);
  const key = strand.settings.idempotencyKey;
  const steps = key === undefined ? decideAnew(call, null) : decideOnce(call, key);
  const span = strand.session.platform.tracer?.()?.(`invoke_agent ${name}`, agentAttributes(name));
  return span ? traced(call, new Spans(span), steps) : steps;
}

function* traced(call: Call, spans: Spans, steps: Steps<Decided>): Steps<Decided> {
  call.spans = spans;
  const about = (): Attributes => {
    const body = call.run?.recorded?.record.body;
    return {
      "shio.decision.id": body?.id,
      "shio.decision.status": body?.status,
      "shio.decision.repeat": call.run?.isRepeat,
    };
  };
  try {
    const decided = yield* steps;
    spans.end(0, about());
    return decided;
  } catch (thrown) {
    spans.end(0, { ...about(), ...errorAttributes(thrown) });
    throw thrown;
  }
}

/** Two machines may both find a key unused. The ledger lets in the first to write, before either has acted. */
function* decideOnce(call: Call, key: string): Steps<Decided> {
  const { strand } = call;
  const { recorder } = strand.settings;
  if (!recorder?.turn) throw new LedgerError("no_ledger", "an idempotency key needs a signed ledger");
  // The key names this decision, and none that its settlement makes.
  strand.settings = { ...strand.settings, idempotencyKey: undefined };
  const turn = yield* waitFor(recorder.turn(key));
  try {
    const earlier = yield* waitFor(turn.earlier());
    return yield* earlier ? repeat(call, recorder, earlier) : decideAnew(call, turn.id);
  } catch (thrown) {
    const lostRace = thrown instanceof LedgerError && thrown.code === "conflict" && !call.run?.recorded;
    const earlier = lostRace && (yield* waitFor(turn.earlier()));
    if (!earlier) throw thrown;
    return yield* repeat(call, recorder, earlier);
  } finally {
    turn.end();
  }
}

function* repeat(call: Call, recorder: Recorder, earlier: Earlier): Steps<Decided> {
  const { session, settings } = call.strand;
  const { name, parameters } = call.agent.definition;
  const inputs = Object.fromEntries(parameters.map(({ name }, at) => [name, encode(call.inputs[at] ?? null, true)]));
  const asked = { agent: name, jurisdiction: settings.jurisdiction, inputs };
  yield* waitFor(checkSameRequest(earlier, asked, session.platform, recorder));
  const { record, decision, items } = earlier;
  const run = new Run(name, null, null, false, false);
  run.isRepeat = true;
  run.recorded = {
    record: { ...record, vault: null },
    stored: { file: decision.stored.file, position: record.integrity?.position ?? null },
  };
  call.run = run;
  const error = errorOf(earlier);
  if (!error) return { outcome: outcomeOf(earlier), run };
  const isClassified =
    record.body.data_policy !== undefined || Object.values(items).some(({ classes }) => classes.length > 0);
  failures.set(error, { run, isClassified });
  throw error;
}
