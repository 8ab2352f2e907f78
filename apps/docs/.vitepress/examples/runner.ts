import script from "virtual:shio-runner";
import type { Files, Result } from "./run.ts";

const LONGEST_MS = 10_000;

const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));

/** Runs one example at a time in a worker, which is thrown away to stop it. */
export class Runner {
  private worker: Worker | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onEnd: (result: Result) => void) {}

  start(files: Files): void {
    if (this.timer !== undefined) this.close();
    this.worker ??= this.newWorker();
    this.worker.postMessage(files);
    this.timer = setTimeout(() => this.stop(`it ran for ${LONGEST_MS / 1000} seconds`), LONGEST_MS);
  }

  stop(why: string): void {
    this.close();
    this.onEnd({ findings: [], decisions: [], rows: [["stopped", "note", why]] });
  }

  close(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.rest();
  }

  private rest(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private newWorker(): Worker {
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => {
      this.rest();
      this.onEnd(data);
    };
    worker.onerror = ({ message }) => this.stop(message);
    return worker;
  }
}
