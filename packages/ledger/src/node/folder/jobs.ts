// Work on many small files, which a second thread can take on. Each job takes and gives plain data.

import { hash } from "node:crypto";
import { existsSync, fdatasyncSync } from "node:fs";
import { isStoredName, LEDGER_FILE } from "../../record/names.ts";
import type { Batch } from "../../store/store.ts";
import { isDirectory, listNames, peekFile, putFile, WORK, writeRange } from "./files.ts";
import { encodeFrame, prefixOf, toFrame } from "./frames.ts";

export const JOBS = { hashFiles, otherFiles, commitBatch };

export type Jobs = typeof JOBS;

/** A folder that is a file system of its own has a `lost+found`, which only root can read. */
const PASSED_OVER = new Set([LEDGER_FILE, WORK, "lost+found"]);

/** An open file, and where to write in it. */
type Place = { fd: number; at: number };

/** A batch that was built as if no file had one of these names. */
export type HopefulBatch = Batch & { absent: string[] };

export function isMistaken(folder: string, { absent }: HopefulBatch): boolean {
  return absent.some((name) => existsSync(`${folder}/${name}`));
}

/** Null where there is no file. */
function hashFiles(folder: string, names: (string | null)[]): (string | null)[] {
  return names.map((name) => {
    const bytes = name === null ? null : peekFile(`${folder}/${name}`);
    return bytes && hash("sha256", bytes, "hex");
  });
}

/** The files in or below `prefix` that have no name of the ledger's own. It follows no link. */
function otherFiles(folder: string, prefix: string, except?: string): string[] {
  const found: string[][] = [];
  for (const names of listNames(`${folder}/${prefix}`, prefix)) {
    for (const name of names) {
      if (isStoredName(name) || PASSED_OVER.has(name) || name === except) continue;
      found.push(isDirectory(`${folder}/${name}`) ? otherFiles(folder, `${name}/`) : [name]);
    }
  }
  return found.flat();
}

/**
 * Makes a batch that replaces nothing durable, and puts it in place. It throws only before any of it is in place.
 * Gives its frame's prefix, and the ledger's new size, which is null if the batch is durable and no more.
 */
function commitBatch(
  folder: string,
  batch: HopefulBatch,
  writeAhead: Place,
  ledger: Place,
): { prefix: string; size: number | null } | null {
  if (isMistaken(folder, batch)) return null;
  const frame = toFrame(batch, ledger.at);
  const bytes = encodeFrame(frame);
  writeRange(writeAhead.fd, writeAhead.at, bytes);
  fdatasyncSync(writeAhead.fd);
  try {
    for (const { name, content } of frame.files) putFile(folder, name, content);
    writeRange(ledger.fd, ledger.at, frame.lines);
    return { prefix: prefixOf(bytes), size: ledger.at + frame.lines.length };
  } catch {
    return { prefix: prefixOf(bytes), size: null };
  }
}
