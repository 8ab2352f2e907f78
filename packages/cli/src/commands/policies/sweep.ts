// What `migrate` and `retention` share.

import type { Ledger, Staff } from "@shio/ledger";
import { nodeCryptography, readingLedger } from "@shio/ledger/node";
import type { SweepOptions, Swept } from "@shio/policy";
import { type ExitCode, UsageError } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { counted, text, withLedger } from "../records/ledger.ts";
import { momentOf, policiesOf } from "./options.ts";

export const AT_OPTION = text("Preview as of this date, as YYYY-MM-DD");

interface Sweep {
  run(options: SweepOptions): AsyncIterable<Swept>;
  prepare?(ledger: Ledger): Promise<void>;
  words: Record<Swept["status"], string>;
  /** What to do after a preview. */
  next: string;
}

type Arguments = { folder: string; policies?: string; jurisdiction?: string; at?: string; json?: boolean };

/** With no `staff` it is a preview. It exits with 1 when a record that had to change did not. */
export async function runSweep(sweep: Sweep, args: Arguments, staff: Staff | undefined): Promise<ExitCode> {
  if (staff && args.at !== undefined) {
    throw new UsageError("--at is only for a preview", "Data is deleted by the rules of today, never of another date.");
  }
  const options = { policies: policiesOf(args), now: momentOf(args.at), jurisdiction: args.jurisdiction };
  const report = (target: SweepOptions["target"]): Promise<ExitCode> =>
    tell(sweep, sweep.run({ ...options, target }), args.json);
  if (!staff) return readingLedger(args.folder, (store) => report({ store, crypto: nodeCryptography }));
  return withLedger(args.folder, async (ledger) => {
    await sweep.prepare?.(ledger);
    return report({ ledger, staff });
  });
}

async function tell(
  { words, next }: Sweep,
  results: AsyncIterable<Swept>,
  json: boolean | undefined,
): Promise<ExitCode> {
  const counts = { done: 0, due: 0, skipped: 0 };
  const records: Swept[] = [];
  let remains = false;
  for await (const result of results) {
    counts[result.status]++;
    remains ||= result.status === "skipped" || result.inBody !== undefined;
    if (json) records.push(result);
    else sayResult(words[result.status], result);
  }
  const skipped = counts.skipped > 0 ? `, ${counts.skipped} skipped` : "";
  if (json) sayJson({ ...counts, records });
  else if (counts.due > 0) say(`${words.due} ${counted(counts.due, "record")}${skipped}. ${next}`);
  else
    say(
      counts.done + counts.skipped > 0 ? `${words.done} ${counted(counts.done, "record")}${skipped}` : "nothing is due",
    );
  return remains ? 1 : 0;
}

function sayResult(word: string, { file, why, changes, inBody }: Swept): void {
  say(printable(`${word} ${file}${why ? `: ${why}` : ""}`));
  for (const change of changes) say(`  ${printable(change)}`);
  if (inBody) say(printable(`  its signed body holds ${inBody.join(", ")} in clear, and a body never changes`));
}
