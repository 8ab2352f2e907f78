/** Stops waiting for work that cannot itself be cancelled. */
export function untilAborted<Result>(
  promise: PromiseLike<Result>,
  signal: AbortSignal | undefined,
): PromiseLike<Result> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", reject, { once: true });
    Promise.resolve(promise)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", reject));
  });
}
