import type { Platform } from "../platform.ts";

/** Why the host is no longer waited for. */
export class Interruption {
  constructor(readonly cause: "cancelled" | "stalled") {}
}

/**
 * Waits for work that cannot itself be cancelled. Rejects with an `Interruption` once nothing is left that could settle
 * it, or `graceMs` after the signal aborts.
 */
export function untilInterrupted<Result>(
  promise: PromiseLike<Result>,
  { network, onStall }: Platform,
  signal: AbortSignal | undefined,
  graceMs = 0,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    let stopTimer: (() => void) | undefined;
    const stopWatching = onStall?.(() => interrupt("stalled"));
    function release(): void {
      stopTimer?.();
      stopWatching?.();
      signal?.removeEventListener("abort", cancel);
    }
    function interrupt(cause: Interruption["cause"]): void {
      release();
      reject(new Interruption(cause));
    }
    function cancel(): void {
      if (graceMs === 0) interrupt("cancelled");
      else stopTimer = network.after(graceMs, () => interrupt("cancelled"));
    }
    if (signal?.aborted) cancel();
    else signal?.addEventListener("abort", cancel, { once: true });
    Promise.resolve(promise).then(resolve, reject).then(release);
  });
}
