// Work on many small files, which a second thread can take on. Doing a job twice does no harm.

import { hash } from "node:crypto";
import { isStoredName, LEDGER_FILE } from "../../record/names.ts";
import type { FileChange } from "../../store/store.ts";
import { isDirectory, listNames, peekFile, putFile, WORK } from "./files.ts";

export type Job =
  /** Gives the SHA-256 of each file, or null where there is none. */
  | { kind: "hash"; folder: string; names: (string | null)[] }
  | { kind: "put"; folder: string; files: FileChange[] }
  /** Gives the files in or below `prefix` that have no name of the ledger's own. It follows no link. */
  | { kind: "find others"; folder: string; prefix: string; except?: string };

export type JobResult = (string | null)[];

/** A folder that is a file system of its own has a `lost+found`, which only root can read. */
const PASSED_OVER = new Set([LEDGER_FILE, WORK, "lost+found"]);

export function perform(job: Job): JobResult {
  const { folder } = job;
  if (job.kind === "hash") return job.names.map((name) => name && hashOf(`${folder}/${name}`));
  if (job.kind === "find others") return [...otherFiles(folder, job.prefix, job.except)];
  for (const { name, content } of job.files) putFile(folder, name, content);
  return [];
}

function hashOf(path: string): string | null {
  const bytes = peekFile(path);
  return bytes && hash("sha256", bytes, "hex");
}

function* otherFiles(folder: string, prefix: string, except?: string): Generator<string> {
  for (const names of listNames(`${folder}/${prefix}`, prefix)) {
    for (const name of names) {
      if (isStoredName(name) || PASSED_OVER.has(name) || name === except) continue;
      if (isDirectory(`${folder}/${name}`)) yield* otherFiles(folder, `${name}/`);
      else yield name;
    }
  }
}
