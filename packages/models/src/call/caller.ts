import type { Model, ModelIdentity, ModelReply, ModelRequest, Network } from "../model.ts";
import type { CommonOptions } from "../options.ts";
import { type Completion, Failure, toOneLine } from "./failure.ts";
import { Slots } from "./slots.ts";

/** One try at a request. It throws a `Failure` when no completion came. */
type Attempt = (request: ModelRequest, signal: AbortSignal) => Promise<Completion>;

const LONGEST_WAIT_MS = 60_000;

/** The one path that every back end's calls take: a turn in the queue, then attempts under a time limit. */
export class Caller implements Model {
  readonly #network: Network;
  readonly #attempt: Attempt;
  readonly #slots: Slots;
  readonly #timeoutMs: number;
  readonly #retries: number;

  constructor(
    network: Network,
    readonly identity: ModelIdentity,
    options: CommonOptions,
    attempt: Attempt,
  ) {
    this.#network = network;
    this.#attempt = attempt;
    this.#slots = new Slots(options.concurrency ?? 16);
    this.#timeoutMs = options.timeoutMs ?? 180_000;
    this.#retries = options.retries ?? 2;
  }

  async ask(request: ModelRequest): Promise<ModelReply> {
    request.signal?.throwIfAborted();
    const turn = this.#slots.take(request.signal);
    if (turn) await turn;
    try {
      return this.#toReply(await this.#persist(request));
    } finally {
      this.#slots.release();
    }
  }

  async #persist(request: ModelRequest): Promise<Completion> {
    for (let tries = 0; ; tries++) {
      const result = await this.#tryOnce(request);
      if (!(result instanceof Failure)) return result;
      const waitMs = result.retry && (result.retry.afterMs ?? this.#backOff(tries));
      if (waitMs === undefined || waitMs > LONGEST_WAIT_MS || tries >= this.#retries) {
        return { text: null, ending: result, served: null, usage: null };
      }
      await this.#within(waitMs, request.signal, () => new Promise<never>(() => {}));
    }
  }

  async #tryOnce(request: ModelRequest): Promise<Completion | Failure> {
    const result = await this.#within(this.#timeoutMs, request.signal, (signal) =>
      this.#attempt(request, signal).catch(toFailure),
    );
    return (
      result ?? new Failure("timeout", `no answer within ${this.#timeoutMs / 1000} s; raise timeout=, or ask for less`)
    );
  }

  /** Gives null after `ms`, and rejects when `outer` aborts, whether or not the work heeds its signal. */
  #within<T>(ms: number, outer: AbortSignal | undefined, work: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
    outer?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const controller = new AbortController();
      const finish = (): void => {
        cancelTimer();
        outer?.removeEventListener("abort", abort);
      };
      const abort = (): void => {
        reject(outer?.reason);
        finish();
        controller.abort();
      };
      const cancelTimer = this.#network.after(ms, () => {
        resolve(null);
        finish();
        controller.abort();
      });
      outer?.addEventListener("abort", abort);
      work(controller.signal).finally(finish).then(resolve, reject);
    });
  }

  #backOff(tries: number): number {
    return Math.min(500 * 2 ** tries, 8000) * (1 - this.#network.random() / 4);
  }

  #toReply({ text, ending, served, usage, wrappedIn }: Completion): ModelReply {
    if (ending === null) return { ok: true, raw: text ?? "", served, usage, ...(wrappedIn && { wrappedIn }) };
    const message = `${this.identity.provider} model '${toOneLine(this.identity.name)}': ${ending.message}`;
    return { ok: false, cause: ending.cause, message, raw: text, served, usage };
  }
}

/** An unforeseen error may hold a request's headers or body, so only its kind is told. */
function toFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure("transport", `the call failed with ${error instanceof Error ? error.name : "an unknown error"}`);
}
