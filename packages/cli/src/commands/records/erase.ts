import {
  eraseDecision,
  erasureLeftover,
  erasureRefusal,
  findSubject,
  type Ledger,
  LedgerError,
  type Staff,
  type SubjectMatch,
  subjectMatcher,
} from "@shio/ledger";
import { DEFAULT_FOLDER, findHashKey } from "@shio/ledger/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import {
  AS_OPTION,
  counted,
  JSON_OPTION,
  keySettings,
  TRACES_OPTION,
  text,
  toStaff,
  withDecisions,
  withLedger,
} from "./ledger.ts";

/** How many erasures share a flush. */
const AT_ONCE = 256;

interface Result {
  decision: string;
  file: string;
  status: "erased" | "would erase" | "already erased" | "refused";
  why?: string;
  inBody: boolean;
}

export const command = defineCommand({
  usage: "erase [records..]",
  summary: "Delete the personal data of records, and enter that in the ledger",
  options: (parser) =>
    parser
      .positional("records", {
        type: "string",
        array: true,
        describe: "Files or id prefixes; with --subject, the folder",
      })
      .options({
        reason: text("Why. It stays in the ledger for ever, so name the request and not the person"),
        subject: text("Erase every record that holds this value, which is never stored"),
        "dry-run": { type: "boolean", describe: "Only list what would be erased" },
        as: AS_OPTION,
        traces: TRACES_OPTION,
        json: JSON_OPTION,
      }),
  async run(args) {
    const { records = [], subject, traces } = args;
    const staff = args.dryRun ? undefined : toStaff(args);
    const results = await (subject === undefined
      ? eraseRecords(records, traces, staff)
      : eraseSubject(onlyFolder(records, traces), subject, staff));
    if (args.json) sayJson({ records: results });
    else sayResults(results);
    return exitCodeOf(results);
  },
});

function eraseRecords(records: string[], traces: string | undefined, staff: Staff | undefined): Promise<Result[]> {
  if (records.length === 0) throw new UsageError("name the records to erase, or give --subject");
  return withDecisions(records, traces, (ledger, decisions) =>
    eraseAll(
      ledger,
      decisions.map((decision) => ({ decision, inBody: false })),
      staff,
    ),
  );
}

function eraseSubject(folder: string, subject: string, staff: Staff | undefined): Promise<Result[]> {
  const mentions = subjectMatcher(subject);
  if (staff && (mentions(staff.reason) || mentions(staff.by))) {
    const message = "the reason or your name holds the subject, and an entry can never be erased";
    throw new UsageError(message, "Name the request instead, such as its ticket number.");
  }
  return withLedger(folder, async (ledger) =>
    eraseAll(ledger, await findSubject(ledger, subject, findHashKey(keySettings())), staff),
  );
}

/** With no `staff` it is a dry run. */
async function eraseAll(ledger: Ledger, matches: SubjectMatch[], staff: Staff | undefined): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < matches.length; at += AT_ONCE) {
    results.push(
      ...(await Promise.all(matches.slice(at, at + AT_ONCE).map((match) => eraseOne(ledger, match, staff)))),
    );
  }
  return results;
}

async function eraseOne(ledger: Ledger, { decision, inBody }: SubjectMatch, staff: Staff | undefined): Promise<Result> {
  const about = { decision: decision.id, file: decision.stored.file, inBody };
  if (decision.erased) {
    const leftover = await erasureLeftover(ledger, decision);
    if (!leftover) return { ...about, status: "already erased" };
    return { ...about, status: "refused", why: `it was erased before, but ${leftover}` };
  }
  const refusal = erasureRefusal(decision);
  if (refusal) return { ...about, status: "refused", why: `it ${refusal}` };
  if (!staff) return { ...about, status: "would erase" };
  try {
    await eraseDecision(ledger, decision, staff);
    return { ...about, status: "erased" };
  } catch (error) {
    if (!(error instanceof LedgerError && ["tampered", "conflict"].includes(error.code))) throw error;
    return { ...about, status: "refused", why: error.message };
  }
}

function onlyFolder(records: string[], traces: string | undefined): string {
  const [folder = DEFAULT_FOLDER, other] = traces === undefined ? records : [traces, ...records];
  if (other !== undefined) throw new UsageError("--subject searches one folder, and takes no records");
  return folder;
}

function sayResults(results: Result[]): void {
  if (results.length === 0) say("no record holds that value");
  for (const { file, status, why, inBody } of results) {
    say(printable(status === "refused" ? `NOT ERASED ${file}: ${why}` : `${status} ${file}`));
    if (inBody) say("  its signed body holds the value unclassified, and a body never changes");
  }
  const refused = results.filter(({ status }) => status === "refused").length;
  if (results.length > 1) say(`${counted(results.length, "record")}, ${refused} refused`);
}

/** 1 when any of the data is still there. */
function exitCodeOf(results: Result[]): ExitCode {
  return results.some(({ status, inBody }) => status === "refused" || inBody) ? 1 : 0;
}
