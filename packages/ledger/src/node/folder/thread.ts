import { availableParallelism } from "node:os";
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { LedgerError } from "../../error.ts";
import type { Jobs } from "./jobs.ts";

/** A smaller job is done before it could be handed over. */
const FEW_FILES = 16;
/** Starting a thread costs about as much as this many files, so a short task never does. */
const FILES_BEFORE_START = 2000;
/** A job of this many files may wait for the thread to start. */
const WORTH_WAITING = 20_000;
/** Enough that the thread never waits for us. */
const MOST_WAITING = 3;

/**
 * The process's one second thread for folders. It takes a job only while it is running and keeping up. The caller does
 * any other itself, and so too one that failed, to learn the error. So a host that has no threads, or whose bundle lacks
 * the thread's file, loses nothing but speed.
 */
class FolderThread {
  isRunning = false;
  private files = 0;
  private wasStarted = false;
  private link: { port: MessagePort; worker: Worker } | undefined;
  /** Those who wait for an answer, in the order of their jobs. */
  private readonly waiting: { resolve(result: unknown): void; reject(error: Error): void }[] = [];

  /** Null if the thread did not take the job, or the job failed. `count` is about how many files it touches. */
  async offer<Name extends keyof Jobs>(
    count: number,
    name: Name,
    ...args: Parameters<Jobs[Name]>
  ): Promise<ReturnType<Jobs[Name]> | null> {
    if (count < FEW_FILES || !this.isFree(count)) return null;
    this.link?.port.postMessage([name, args]);
    // The process must live until the thread has answered, or has been seen to die.
    this.link?.worker.ref();
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  private isFree(count: number): boolean {
    this.files += count;
    if (this.files > FILES_BEFORE_START && !this.wasStarted) this.start();
    const port = this.link?.port;
    if (!port) return false;
    // A busy caller gives the event loop no turn in which to deliver these.
    for (let got = receiveMessageOnPort(port); got; got = receiveMessageOnPort(port)) this.hear(got.message);
    return (this.isRunning || count > WORTH_WAITING) && this.waiting.length < MOST_WAITING;
  }

  private hear(result: unknown): void {
    // Its first message answers nothing.
    if (this.isRunning) this.waiting.shift()?.resolve(result);
    this.isRunning = true;
    if (this.waiting.length === 0) this.link?.worker.unref();
  }

  private start(): void {
    this.wasStarted = true;
    // Deno would stop to ask for leave to read the thread's file.
    if (availableParallelism() < 2 || process.versions.deno) return;
    const { port1: port, port2 } = new MessageChannel();
    // It needs none of the host's flags, preloads or secrets, and little memory, since it keeps nothing between jobs.
    const resourceLimits = { maxYoungGenerationSizeMb: 6 };
    const options = { workerData: port2, transferList: [port2], execArgv: [], env: {}, resourceLimits };
    try {
      const worker = new Worker(new URL("./folder-thread.js", import.meta.url), options);
      worker.on("error", () => undefined).on("exit", () => this.stop());
      worker.unref();
      port.on("message", (result) => this.hear(result)).unref();
      this.link = { port, worker };
    } catch {
      port.close();
    }
  }

  private stop(): void {
    this.link?.port.close();
    this.link = undefined;
    // One that never started has done nothing. Of any other, a job may be half done.
    for (const { resolve, reject } of this.waiting.splice(0)) {
      if (!this.isRunning) resolve(null);
      else
        reject(
          new LedgerError(
            "unknown",
            "UNKNOWN: the thread that works on records stopped in mid-job",
            "Run shio verify to see what was stored.",
          ),
        );
    }
    this.isRunning = false;
  }
}

export const folderThread = new FolderThread();
