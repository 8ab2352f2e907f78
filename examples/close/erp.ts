// Stands in for an accounting system: one line of `erp.jsonl` for each posted journal.

import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { lookup } from "shio";

interface Journal {
  id: string;
}

const FILE = "erp.jsonl";

export const journals = lookup((): { decision: string; journal: Journal }[] => {
  const lines = existsSync(FILE) ? readFileSync(FILE, "utf8").split("\n") : [];
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
});

/** Posts all of a close or, if any journal of it is already there, none. */
export function post(batch: Journal[], decision: string): number {
  const posted = new Set(journals().map(({ journal }) => journal.id));
  const repeated = batch.find(({ id }) => posted.has(id));
  if (repeated) throw new Error(`${repeated.id} is already posted`);
  appendFileSync(FILE, batch.map((journal) => `${JSON.stringify({ decision, journal })}\n`).join(""));
  console.log(`posted ${batch.length} journals`);
  return batch.length;
}
