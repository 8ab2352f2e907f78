import { setTimeout as sleep } from "node:timers/promises";
import { LedgerError } from "../../error.ts";

const PATIENCE_MS = 120_000;

interface KernelLocks {
  tryLock(fd: number): boolean;
  unlock(fd: number): void;
}

let locks: KernelLocks | undefined;

/** Takes the kernel's lock on a file, which ends with its process. Gives the function that releases it. */
export async function lock(fd: number, folder: string): Promise<() => void> {
  // A native module, so it is loaded only to write.
  // @ts-expect-error: it ships no types.
  const kernel: KernelLocks = locks ?? (await import("fs-native-extensions")).default;
  locks = kernel;
  const deadline = performance.now() + PATIENCE_MS;
  while (!kernel.tryLock(fd)) {
    if (performance.now() > deadline) {
      const hint = "Look for a stopped process that writes to it, or for a signer that hangs.";
      throw new LedgerError("busy", `another writer has held ${folder} for ${PATIENCE_MS / 1000} seconds`, hint);
    }
    await sleep(1);
  }
  return () => kernel.unlock(fd);
}
