import type { RecordedDecision, Staff, Statement } from "@shio/ledger";
import { defineCommand, UsageError } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { AS_OPTION, JSON_OPTION, TRACES_OPTION, text, toStaff, withDecisions } from "./ledger.ts";

export const command = defineCommand({
  usage: "hold <records..>",
  summary: "Put records on legal hold, so that they cannot be erased, or release them",
  options: (parser) =>
    parser
      .positional("records", { type: "string", array: true, demandOption: true, describe: "Files or id prefixes" })
      .options({
        reason: text("Why, such as the name of the case. It stays in the ledger for ever"),
        release: { type: "boolean", describe: "End a hold" },
        hold: { ...text("Which hold to end, by its reason, when a record has several"), implies: "release" },
        as: AS_OPTION,
        traces: TRACES_OPTION,
        json: JSON_OPTION,
      }),
  async run(args) {
    const staff = toStaff(args);
    const records = await withDecisions(args.records, args.traces, (ledger, decisions) => {
      // Every refusal comes before the first entry.
      const statements = decisions.map((decision) =>
        args.release ? release(decision, staff, args.hold) : hold(decision, staff),
      );
      return Promise.all(
        decisions.map(async (decision, index) => {
          const statement = statements[index];
          const { holds } = statement ? await ledger.amend(decision, statement) : decision;
          return { decision: decision.id, file: decision.stored.file, holds };
        }),
      );
    });
    if (args.json) sayJson({ records });
    else
      for (const { file, holds } of records)
        say(printable(holds.length > 0 ? `ON HOLD ${file}: ${holds.join("; ")}` : `released ${file}`));
    return 0;
  },
});

/** Undefined when that hold is already on it. */
function hold({ holds }: RecordedDecision, staff: Staff): Statement | undefined {
  return holds.includes(staff.reason) ? undefined : { kind: "hold", ...staff };
}

function release({ holds, stored }: RecordedDecision, staff: Staff, named: string | undefined): Statement {
  if (holds.length === 0) throw new UsageError(`${stored.file} is not on hold`);
  const hold = named?.trim() ?? (holds.length === 1 ? holds[0] : undefined);
  if (hold !== undefined && holds.includes(hold)) return { kind: "release", hold, ...staff };
  const reasons = holds.map((reason) => JSON.stringify(reason)).join(", ");
  throw new UsageError(`${stored.file} is on hold for ${reasons}`, "Say which to end with --hold.");
}
