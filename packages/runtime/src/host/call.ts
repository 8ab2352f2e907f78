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
import { untilAborted } from "../execution/abort.ts";
import { describe, Halt } from "../execution/signals.ts";
import { currentStrand, type Strand } from "../execution/strand.ts";
import { noteClassified } from "../records/classes.ts";
import { conform } from "../types/conform.ts";
import type { HostFunction } from "./handle.ts";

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
    const recalled = strand.settings.understudy?.recall(
      strand.agent,
      kind,
      callee.name,
      new List(given),
      callee.target !== NOBODY,
    );
    const answer = recalled === undefined ? adopt(yield* perform(strand, callee, hostArguments)) : recalled;
    const result = toAnswer(strand, callee, answer, item);
    if (item) item.result = strand.counted(encode(result, true));
    return result;
  } catch (thrown) {
    if (item && thrown instanceof Exception)
      item.error = { type: thrown.typeName, message: encode(thrown.str(), true) };
    if (strand.claim) strand.claim.lacksAnswer = true;
    throw thrown;
  }
}

export function hostError(thrown: unknown): Exception {
  const exception = exceptions.HostError.create(thrown instanceof Error ? thrown.message : String(thrown));
  hostCauses.set(exception, thrown);
  return exception;
}

/**
 * Sign-off comes before any action, and a check never acts. A run that is regulated, or may be retried, first makes its
 * intent durable, so that a crash leaves evidence.
 */
function* permitAction(strand: Strand, action: string): Steps<void> {
  const { claim, run, session, settings } = strand;
  if (claim) {
    const message = `'${claim.site.name}' tried to call ${action}, which is an action; if it only answers, mark it lookup(fn)`;
    strand.halt(Halt.of("BoundaryError", message));
  }
  if (run && (run.request || run.signingAgents > 0)) {
    const why = run.request ? "an outcome of this run is PENDING" : "an agent with a signoff only decides";
    strand.halt(
      Halt.of("BoundaryError", `${action} is an action, but ${why}: act in a 'settle' block, or mark it lookup(fn)`),
    );
  }
  if (!(session.stamp.regulated || run?.isKeyed) || !run?.log || !settings.recorder) return;
  yield* waitFor(settings.recorder.intend({ id: run.log.id, agent: run.agent }, action));
  strand.checkAlive();
}

/** An action is waited for even when the run is cancelled, so that the record says how it ended. */
function* perform(strand: Strand, callee: HostFunction, args: unknown[]): Steps<unknown> {
  const { signal } = strand.settings;
  try {
    const result = apply(callee, args);
    if (!isThenable(result)) return result;
    return yield* waitFor(callee.onlyLooks ? untilAborted(result, signal) : result);
  } catch (thrown) {
    if (callee.onlyLooks) strand.checkAlive();
    throw hostError(thrown);
  }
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
