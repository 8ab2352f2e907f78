import {
  Dict,
  Exception,
  encode,
  exceptions,
  type Keywords,
  List,
  type Steps,
  toHost,
  type Value,
  waitFor,
} from "@shio/values";
import { Interruption, untilInterrupted } from "../execution/interruption.ts";
import { describe, Halt } from "../execution/signals.ts";
import { currentStrand, type Strand } from "../execution/strand.ts";
import { noteClassified } from "../records/classes.ts";
import { conform } from "../types/conform.ts";
import type { HostFunction } from "./handle.ts";

/** How long a cancelled run waits for an action that is under way, so that its record can say how that ended. */
const ACTION_GRACE_MS = 5000;

/** What the host threw, for each HostError. */
export const hostCauses = new WeakMap<Exception, unknown>();

/** The target of a host function that is not there. */
export function NOBODY(): never {
  throw new Error("this host function is not there in a rehearsal");
}

/** Calls the host, waits for it if it gives a promise, and journals what came of it. */
export function* callHost(
  callee: HostFunction,
  args: Value[],
  keywords: Keywords | undefined,
  adopt: (result: unknown) => Value,
): Steps {
  const strand = currentStrand();
  const given = keywords?.size ? [...args, Dict.from(keywords)] : args;
  const hostArguments = given.map(toHost);
  strand.checkAlive();
  if (!callee.onlyLooks) yield* permitAction(strand, callee.name);
  const kind = callee.onlyLooks ? "lookup" : "action";
  const item = strand.journal(kind, callee.name, new List(given));
  try {
    const isThere = callee.target !== NOBODY;
    const recalled = strand.settings.understudy?.recall(strand.agent, kind, callee.name, new List(given), isThere);
    const answer = recalled === undefined ? adopt(yield* perform(strand, callee, hostArguments)) : recalled;
    const result = toAnswer(strand, callee, answer, item);
    if (item) item.result = strand.counted(encode(result, true));
    return result;
  } catch (thrown) {
    const error = thrown instanceof Interruption ? interrupted(callee, thrown) : thrown;
    if (!(error instanceof Exception)) throw error;
    if (item) item.error = { type: error.typeName, message: encode(error.str(), true) };
    if (thrown instanceof Interruption) strand.halt(new Halt(error));
    if (callee.onlyLooks) strand.outages++;
    if (strand.claim) strand.claim.lacksAnswer = true;
    throw error;
  }
}

export function hostError(thrown: unknown): Exception {
  const exception = exceptions.HostError.create(thrown instanceof Error ? thrown.message : String(thrown));
  hostCauses.set(exception, thrown);
  return exception;
}

function* permitAction(strand: Strand, action: string): Steps<void> {
  const refusal = refusalOf(strand, action);
  if (!refusal) return yield* intend(strand, action);
  // No call is journalled, so this is how a replay knows that it must refuse too.
  const item = strand.journal("attribute", action);
  if (item) item.result = { $handle: action, refused: true };
  strand.halt(refusal);
}

/** A check never acts, and sign-off comes before any action. */
function refusalOf({ claim, run, frame }: Strand, action: string): Halt | undefined {
  if (claim) {
    const message = `'${claim.site.name}' tried to call ${action}, which is an action; if it only answers, mark it lookup(fn)`;
    return Halt.of("BoundaryError", message);
  }
  if (run && (run.request || run.signingAgents > 0)) {
    const why = run.request ? "an outcome of this run is PENDING" : "an agent with a signoff only decides";
    return Halt.of(
      "BoundaryError",
      `${action} is an action, but ${why}: act in a 'settle' block, or mark it lookup(fn)`,
    );
  }
  return frame?.refusalToAct();
}

/** A run that is regulated, or may be retried, first makes its intent durable, so that a crash leaves evidence. */
function* intend(strand: Strand, action: string): Steps<void> {
  const { run, session, settings } = strand;
  if (!(session.stamp.regulated || run?.isKeyed) || !run?.log || !settings.recorder) return;
  yield* waitFor(settings.recorder.intend({ id: run.log.id, agent: run.agent }, action));
  strand.checkAlive();
}

function* perform(strand: Strand, callee: HostFunction, args: unknown[]): Steps<unknown> {
  const graceMs = callee.onlyLooks ? 0 : ACTION_GRACE_MS;
  try {
    const result = apply(callee, args);
    if (!isThenable(result)) return result;
    return yield* waitFor(untilInterrupted(result, strand.session.platform, strand.settings.signal, graceMs));
  } catch (thrown) {
    if (thrown instanceof Interruption) throw thrown;
    if (callee.onlyLooks) strand.checkAlive();
    throw hostError(thrown);
  }
}

function interrupted({ name, onlyLooks }: HostFunction, { cause }: Interruption): Exception {
  const what =
    cause === "stalled" ? `${name} gave a promise that never settles` : `the run was cancelled during ${name}`;
  return exceptions.InterruptedError.create(onlyLooks ? what : `${what}, so the action may or may not have been taken`);
}

function apply({ target, self }: HostFunction, args: unknown[]): unknown {
  const callable = target as (...args: unknown[]) => unknown; // A HostFunction is made only of a function.
  const isClass = Object.getOwnPropertyDescriptor(target, "prototype")?.writable === false;
  return isClass ? Reflect.construct(callable, args) : Reflect.apply(callable, self, args);
}

/** None means "not found". An answer of the wrong type is the host's fault, like a throw. */
function toAnswer(strand: Strand, { answer, name }: HostFunction, result: Value, item: object | undefined): Value {
  if (!answer || result === null) return result;
  try {
    const typed = conform(answer, result, `the answer of ${name}`);
    noteClassified(strand, { type: answer, dataClass: null }, typed, item ?? null);
    return typed;
  } catch (thrown) {
    throw thrown instanceof Exception ? exceptions.HostError.create(describe(thrown)) : thrown;
  }
}

function isThenable(result: unknown): result is PromiseLike<unknown> {
  return typeof result === "object" && result !== null && "then" in result && typeof result.then === "function";
}
