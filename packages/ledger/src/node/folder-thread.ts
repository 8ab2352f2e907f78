// The entry of the second thread. It says that it is ready, then answers each job in turn: with null, if the job failed.

import { type MessagePort, workerData } from "node:worker_threads";
import { JOBS, type Jobs } from "./folder/jobs.ts";

const port: MessagePort = workerData;

port.on("message", ([name, args]: [keyof Jobs, unknown[]]) => port.postMessage(attempt(name, args)));
port.postMessage(null);

function attempt(name: keyof Jobs, args: unknown[]): unknown {
  try {
    return Reflect.apply(JOBS[name], undefined, args);
  } catch {
    return null;
  }
}
