// A top-level call of an agent, from the refusals that come before it to the record that must be stored after it.

import type { Body, Recorder } from "@shio/ledger";
import { seal } from "@shio/policy";
import { ambient, type Exception, encode, exceptions, fail, type Steps, type Value, waitFor } from "@shio/values";
import type { AgentDefinition } from "../agents/agent.ts";
import { toData } from "../agents/data.ts";
import { unveiled } from "../agents/veil.ts";
import { toException } from "../execution/signals.ts";
import { nextEpoch, type Session, type Strand } from "../execution/strand.ts";
import { governanceAt } from "./governance.ts";
import { Log, Run } from "./run.ts";

type Ending = { outcome: Value; error: null } | { outcome: null; error: Exception };

/** The run that each escaping exception ended, and whether its message holds a classified value. */
export const failures = new WeakMap<Exception, { run: Run; isClassified: boolean }>();

/** The recorders that already hold each program's sources. */
const prepared = new WeakMap<Session, WeakSet<Recorder>>();

export function* decide(
  strand: Strand,
  agent: AgentDefinition,
  perform: () => Steps,
): Steps<{ outcome: Value; run: Run }> {
  const { session, settings } = strand;
  const { recorder } = settings;
  if (session.stamp.regulated) checkRegulated(recorder);
  const { randomHex, network } = session.platform;
  const time = recorder || settings.policies ? network.now() : 0;
  const governance = governanceAt(time, settings);
  const { all, read } = agent.classes;
  if (recorder && governance) yield* waitFor(governance.prepare(recorder, all));
  if (recorder) yield* waitFor(prepare(session, recorder));
  const run = new Run(agent.name, recorder && new Log(randomHex(16), time, read), governance, all.length > 0);
  const { outcome, error } = yield* attempt(strand, run, perform);
  const isClassified =
    recorder && run.log ? yield* store(strand, recorder, run, run.log, { outcome, error } as Ending) : false;
  if (!error) return { outcome, run };
  failures.set(error, { run, isClassified });
  throw error;
}

function checkRegulated(recorder: Recorder | null): void {
  if (!recorder) fail("RegulatedError", "a regulated program cannot run with recording off");
  if (recorder.signed) return;
  fail("RegulatedError", "a regulated program needs a signing key: run 'shio keygen keys', then set SHIO_SIGNING_KEY");
}

async function prepare(session: Session, recorder: Recorder): Promise<void> {
  await recorder.ready();
  const recorders = prepared.get(session) ?? new WeakSet();
  if (!recorder.signed || recorders.has(recorder)) return;
  for (const { sha256, text } of session.sources) await recorder.keepSource(sha256, text);
  prepared.set(session, recorders.add(recorder));
}

function* attempt(strand: Strand, run: Run, perform: () => Steps): Steps<Ending> {
  const { floor } = ambient;
  if (strand.isLoading) ambient.floor = nextEpoch();
  strand.run = run;
  try {
    strand.checkAlive();
    const outcome = toData(yield* perform(), "an agent");
    return run.halted ? { outcome: null, error: run.halted.exception } : { outcome, error: null };
  } catch (thrown) {
    return { outcome: null, error: run.halted?.exception ?? unveiled(toException(thrown)) };
  } finally {
    strand.run = null;
    strand.claim = null;
    strand.inRule = false;
    ambient.floor = floor;
  }
}

/** Says whether the error's message holds a classified value. */
function* store(strand: Strand, recorder: Recorder, run: Run, log: Log, ending: Ending): Steps<boolean> {
  const { session, settings } = strand;
  const draft = {
    body: toBody(strand, run, log, ending),
    classified: [...session.classified, ...log.classified],
    classes: log.classes,
    wantsVault: recorder.signed || settings.vault,
  };
  const { record, holdsClassified } = seal(draft, session.platform, run.governance?.rules, run.governance?.hashKey);
  run.recorded = { record, stored: yield* waitFor(recorder.record(record)) };
  return ending.error !== null && holdsClassified(ending.error.str());
}

function toBody({ session, settings }: Strand, run: Run, log: Log, { outcome, error }: Ending): Body {
  return {
    format: 1,
    id: log.id,
    agent: run.agent,
    time: new Date(log.time).toISOString(),
    actor: settings.actor,
    jurisdiction: settings.jurisdiction,
    program: session.stamp,
    status: !error ? "decided" : error.type === exceptions.Undecided ? "undecided" : "failed",
    inputs: log.inputs,
    reads: log.reads,
    checks: log.checks,
    rules: log.rules,
    journal: [...session.journal, ...log.journal],
    outcome: encode(outcome, false),
    error: error && {
      type: error.typeName,
      message: encode(error.str(), false),
      file: error.place?.file ?? null,
      line: error.place?.line ?? null,
    },
    reasons: Array.from(log.reasons, ([code, text]) => ({ code, text })),
    undetermined: [...new Set(log.checks.filter((check) => check.undetermined).map((check) => check.name))],
    ...(run.governance?.tables.size ? { tables: [...run.governance.tables.values()] } : undefined),
  };
}
