import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { isUrl } from "@shio/ledger";
import { readTextFile } from "@shio/ledger/node";

/** A person's word on one reading. It holds nothing of the reading itself. */
export interface Label {
  decision: string;
  /** Its place among the record's reads, from 0. */
  read: number;
  right: boolean;
  by: string;
  time: string;
}

const LABELS = "labels.jsonl";

/** Where labels are kept unless a file is named. A database has no place for them, so its are in the current folder. */
export function labelsOf(place: string): string {
  return isUrl(place) ? LABELS : join(place, LABELS);
}

export function addLabel(path: string, label: Label): void {
  appendFileSync(path, `${JSON.stringify(label)}\n`);
}

/** The latest word on each reading, by `<decision> <read>`. */
export function readLabels(path: string): Map<string, boolean> {
  const lines = existsSync(path) ? readTextFile(path).split("\n") : [];
  const labels = lines.flatMap((line, index) => (line.trim() === "" ? [] : parseLabel(line, `${path}:${index + 1}`)));
  return new Map(labels.map(({ decision, read, right }) => [`${decision} ${read}`, right]));
}

function parseLabel(line: string, place: string): Label {
  try {
    const label = JSON.parse(line);
    if (typeof label.decision === "string" && Number.isInteger(label.read) && typeof label.right === "boolean")
      return label;
  } catch {
    // Reported below, with its line.
  }
  throw new Error(`${place}: this is not a label that shio label wrote`);
}
