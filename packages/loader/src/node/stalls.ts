// Node ends without a word when all that is left is a promise which nothing can settle.

const waiting = new Set<() => void>();
let isWatching = false;
let suspects = new Set<() => void>();

/** As `Platform.onStall`. */
export function onStall(action: () => void): () => void {
  if (!isWatching) process.on("beforeExit", interruptStalled);
  isWatching = true;
  waiting.add(action);
  return () => waiting.delete(action);
}

/**
 * The host's own `beforeExit` handler may still settle a promise, so each gets one more round. The latest goes first,
 * since an earlier one may be waiting for it.
 */
function interruptStalled(): void {
  const stalled = [...waiting].filter((action) => suspects.has(action));
  suspects = new Set(waiting);
  if (waiting.size === 0) return;
  setImmediate(() => stalled.at(-1)?.());
}
