// The entry of the second thread. It says that it is ready, then answers each job in turn: with null, if the job failed.

import { type MessagePort, workerData } from "node:worker_threads";
import { type Job, type JobResult, perform } from "./folder/jobs.ts";

const port: MessagePort = workerData;

port.on("message", (job: Job) => port.postMessage(attempt(job)));
port.postMessage(null);

function attempt(job: Job): JobResult | null {
  try {
    return perform(job);
  } catch {
    return null;
  }
}
