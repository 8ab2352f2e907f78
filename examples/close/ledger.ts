// Earlier steps of the close, read back from the signed records.

import { existsSync, readdirSync } from "node:fs";
import { lookup, openDecisions } from "shio";

const FOLDER = "records";

export const latest = lookup(async (agent: string) => (await decisionsOf(agent)).at(-1));

export const approved = lookup(async (agent: string) =>
  (await decisionsOf(agent)).filter(({ signoff }) => signoff === "approved"),
);

/** Oldest first, without runs that failed. */
async function decisionsOf(agent: string): Promise<{ id: string; file: string; signoff: string; outcome: unknown }[]> {
  const files = existsSync(FOLDER) ? readdirSync(FOLDER).filter((name) => name.startsWith(`${agent}-`)) : [];
  if (files.length === 0) return [];
  const decisions = openDecisions(FOLDER);
  const found = await Promise.all(files.map((name) => decisions.inspect(name.replace(/^.*-|\.json$/g, ""))));
  return found
    .filter(({ record }) => record.outcome !== null)
    .sort((a, b) => a.record.time.localeCompare(b.record.time))
    .map(({ id, file, signoff, record }) => ({ id, file, signoff, outcome: record.outcome }));
}
