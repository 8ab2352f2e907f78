// A new decision: the refusals that come before it, the record that must be stored after it, and the
// actions of an outcome that nobody has to sign.

import type { Recorder } from "@shio/ledger";
import { type Sealing, seal } from "@shio/policy";
import { ambient, type Exception, exceptions, fail, type Steps, type Value, waitFor } from "@shio/values";
import type { Agent } from "../agents/agent.ts";
import { toData } from "../agents/data.ts";
import { unveiled } from "../agents/veil.ts";
import { Signal, toException } from "../execution/signals.ts";
import { nextEpoch, type Session, type Strand } from "../execution/strand.ts";
import { asDecided } from "../oversight/request.ts";
import { blocksOf, planSettlements, settleAtOnce } from "../oversight/settlement.ts";
import { type Ending, toDraft } from "./body.ts";
import { governanceAt } from "./governance.ts";
import { noteRequest } from "./repeat.ts";
import { Log, Run } from "./run.ts";
import type { Spans } from "./spans.ts";

/** The run that each escaping exception ended, and whether its message holds a classified value. */
export const failures = new WeakMap<Exception, { run: Run; isClassified: boolean }>();

/** The recorders that already hold each program's sources. */
const prepared = new WeakMap<Session, WeakSet<Recorder>>();

/** Ends the loading of a stage, whose top level was about to make a decision of its own. */
export class Loaded extends Signal {}

const NO_SETTLEMENTS: Ending["settlements"] = [];

/** One top-level call, as far as it has come. */
export interface Call {
  strand: Strand;
  agent: Agent;
  inputs: readonly Value[];
  perform(): Steps;
  spans: Spans | null;
  run: Run | null;
}

export type Decided = { outcome: Value; run: Run };

/** `id` is given for a call with an idempotency key. */
export function* decideAnew(call: Call, id: string | null): Steps<Decided> {
  const { strand, agent } = call;
  const { session, settings } = strand;
  const { recorder } = settings;
  const { name, classes } = agent.definition;
  const { randomHex, network } = session.platform;
  const time = recorder || settings.policies ? network.now() : 0;
  const governance = governanceAt(time, settings);
  if (recorder && governance) yield* waitFor(governance.prepare(recorder, classes.all));
  if (recorder) yield* waitFor(prepare(session, recorder));
  const settles = session.settleBlocks.length > 0 && blocksOf(session, agent).length > 0;
  const run = new Run(
    name,
    recorder && new Log(id ?? randomHex(16), time, classes.read),
    governance,
    classes.all.length > 0,
    settles,
  );
  run.spans = call.spans;
  run.isKeyed = id !== null;
  call.run = run;
  const attempted = yield* attempt(strand, run, agent, call.perform);
  const { ending, sealing } =
    recorder && run.log
      ? yield* store(strand, recorder, run, run.log, attempted)
      : { ending: attempted, sealing: null };
  const isFinal = !ending.error && !run.request && ending.settlements.length > 0;
  const error = isFinal ? yield* waitFor(settleAtOnce(strand, run, ending)) : ending.error;
  if (!error) return { outcome: run.request ? run.request.toPending(ending.outcome) : ending.outcome, run };
  failures.set(error, { run, isClassified: sealing?.holdsClassified(error.str()) ?? false });
  throw error;
}

export function checkAllowed({ session, settings: { recorder }, isLoading }: Strand): void {
  if (session.agents) throw new Loaded(exceptions.BoundaryError.create("no decision is made while rehearsing"));
  if (isLoading && session.settleBlocks.length > 0) {
    fail(
      "BoundaryError",
      "a program with a 'settle' calls its agents from main, since its top level runs again to settle",
    );
  }
  if (!session.stamp.regulated || recorder?.signed) return;
  if (!recorder) fail("RegulatedError", "a regulated program cannot run with recording off");
  fail("RegulatedError", "a regulated program needs a signing key: run 'shio keygen keys', then set SHIO_SIGNING_KEY");
}

async function prepare(session: Session, recorder: Recorder): Promise<void> {
  await recorder.ready();
  const recorders = prepared.get(session) ?? new WeakSet();
  if (!recorder.signed || recorders.has(recorder)) return;
  for (const { sha256, text } of session.sources) await recorder.keepSource(sha256, text);
  prepared.set(session, recorders.add(recorder));
}

export function* attempt(strand: Strand, run: Run, agent: Agent, perform: () => Steps): Steps<Ending> {
  const { floor } = ambient;
  if (strand.isLoading) ambient.floor = nextEpoch();
  strand.run = run;
  try {
    strand.checkAlive();
    const returned = toData(yield* perform(), "an agent");
    if (run.halted) return failed(run.halted.exception);
    const outcome = run.request ? asDecided(returned) : returned;
    const settlements = run.settles ? planSettlements(strand.session, agent, run.log?.id, outcome) : NO_SETTLEMENTS;
    return { outcome, settlements, error: null };
  } catch (thrown) {
    return failed(run.halted?.exception ?? unveiled(toException(thrown)));
  } finally {
    strand.run = null;
    strand.claim = null;
    strand.inRule = false;
    ambient.floor = floor;
  }
}

/** A run fails after all if its record could not give back what settlement or maker-checker will need. */
function* store(
  strand: Strand,
  recorder: Recorder,
  run: Run,
  log: Log,
  ending: Ending,
): Steps<{ ending: Ending; sealing: Sealing }> {
  const { session, settings } = strand;
  const draft = toDraft(strand, run, log, ending, recorder.signed || settings.vault);
  const sealing = seal(draft, session.platform, run.governance?.rules, run.governance?.hashKey);
  const lost = sealing.losesMaker
    ? "a maker's name"
    : sealing.losesOutcome && ending.settlements.length > 0 && "the outcome to be settled";
  if (lost) {
    const error = exceptions.RegulatedError.create(`${lost} holds a value that the policy keeps only hashed, or drops`);
    return yield* store(strand, recorder, run, log, failed(error));
  }
  if (run.isKeyed) noteRequest(sealing.record, log.inputs, session.platform, run.governance?.hashKey);
  run.recorded = { record: sealing.record, stored: yield* waitFor(recorder.record(sealing.record)) };
  return { ending, sealing };
}

function failed(error: Exception): Ending {
  return { outcome: null, settlements: NO_SETTLEMENTS, error };
}
