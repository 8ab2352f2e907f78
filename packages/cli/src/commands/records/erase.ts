import {
  eraseDecision,
  erasureLeftover,
  erasureRefusal,
  findSubject,
  isUrl,
  type Ledger,
  LedgerError,
  type Staff,
  type SubjectMatch,
  sourcesHoldingSubject,
  sourcesHoldingValues,
  subjectMatcher,
} from "@shio/ledger";
import { DEFAULT_FOLDER, findHashKey, findStrays } from "@shio/ledger/node";
import { defineCommand, UsageError } from "../../command.ts";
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
  inEntries: boolean;
  /** The files that still hold some of its data: copies that the ledger does not name, and kept sources. */
  remainsIn: string[];
}

interface Erasure {
  records: Result[];
  /** The same kinds of file, where they hold the subject. */
  remainsIn: string[];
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
    const erasure = await (subject === undefined
      ? eraseRecords(records, traces, staff)
      : eraseSubject(onlyFolder(records, traces), subject, staff));
    if (args.json) sayJson(erasure);
    else sayErasure(erasure);
    return isComplete(erasure) ? 0 : 1;
  },
});

function eraseRecords(targets: string[], traces: string | undefined, staff: Staff | undefined): Promise<Erasure> {
  if (targets.length === 0) throw new UsageError("name the records to erase, or give --subject");
  return withDecisions(targets, traces, async (ledger, decisions, place) => {
    const matches = decisions.map((decision) => ({ decision, inBody: false, inEntries: false }));
    return withStrays(place, { records: await eraseAll(ledger, matches, staff), remainsIn: [] });
  });
}

function eraseSubject(folder: string, subject: string, staff: Staff | undefined): Promise<Erasure> {
  const mentions = subjectMatcher(subject);
  if (staff && (mentions(staff.reason) || mentions(staff.by))) {
    const message = "the reason or your name holds the subject, and an entry can never be erased";
    throw new UsageError(message, "Name the request instead, such as its ticket number.");
  }
  return withLedger(folder, async (ledger) => {
    const records = await eraseAll(ledger, await findSubject(ledger, subject, findHashKey(keySettings())), staff);
    return withStrays(folder, { records, remainsIn: await sourcesHoldingSubject(ledger, subject) }, mentions);
  });
}

/** They are not the ledger's to delete, so they are named. A database has no room for any. */
async function withStrays(place: string, erasure: Erasure, mentions?: (text: string) => boolean): Promise<Erasure> {
  const byId = new Map(erasure.records.map((result) => [result.decision, result]));
  for (const { name, decisions } of isUrl(place) ? [] : await findStrays(place, new Set(byId.keys()), mentions)) {
    if (decisions.length === 0 && !erasure.remainsIn.includes(name)) erasure.remainsIn.push(name);
    for (const id of decisions) byId.get(id)?.remainsIn.push(name);
  }
  return erasure;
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

async function eraseOne(
  ledger: Ledger,
  { decision, ...where }: SubjectMatch,
  staff: Staff | undefined,
): Promise<Result> {
  const about = { decision: decision.id, file: decision.stored.file, ...where, remainsIn: [] };
  if (decision.erased) {
    const leftover = await erasureLeftover(ledger, decision);
    if (!leftover) return { ...about, status: "already erased" };
    return { ...about, status: "refused", why: `it was erased before, but ${leftover}` };
  }
  const refusal = erasureRefusal(decision);
  if (refusal) return { ...about, status: "refused", why: `it ${refusal}` };
  try {
    const remainsIn = await sourcesHoldingValues(ledger, decision);
    if (staff) await eraseDecision(ledger, decision, staff);
    return { ...about, remainsIn, status: staff ? "erased" : "would erase" };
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

function sayErasure(erasure: Erasure): void {
  const { records } = erasure;
  if (records.length === 0) say("no record holds that value");
  for (const { file, status, why, inBody, inEntries, remainsIn } of records) {
    say(printable(status === "refused" ? `NOT ERASED ${file}: ${why}` : `${status} ${file}`));
    if (inBody) say("  its signed body holds the value unclassified, and a body never changes");
    if (inEntries) say("  the reason or meaning in one of its entries holds the value, and an entry never changes");
    for (const name of remainsIn) say(printable(`  REMAINS in ${name}: ${whyKept(name)}`));
  }
  for (const name of erasure.remainsIn) say(printable(`the value REMAINS in ${name}: ${whyKept(name)}`));
  const refused = records.filter(({ status }) => status === "refused").length;
  if (records.length > 1) say(`${counted(records.length, "record")}, ${refused} refused`);
}

function whyKept(name: string): string {
  return /^programs\/\w{64}\.shio$/.test(name)
    ? "it is written in that kept source, which never changes"
    : "that file is no part of the ledger; delete it yourself";
}

function isComplete({ records, remainsIn }: Erasure): boolean {
  const isGone = (result: Result): boolean =>
    result.status !== "refused" && !result.inBody && !result.inEntries && result.remainsIn.length === 0;
  return remainsIn.length === 0 && records.every(isGone);
}
