import { toEntry } from "../chain/entry.ts";
import { LedgerError } from "../error.ts";
import { LEDGER_FILE } from "../record/names.ts";
import { decisionOf } from "../store/lines.ts";
import { type AnchorCheck, checkpointCheck, headCheck, toHeadText } from "./anchors.ts";
import { ChainCheck, type ChainOptions } from "./chain.ts";
import { DecisionCheck } from "./decisions.ts";
import { type Findings, type Note, type Problem, toVerdict, type Verdict } from "./findings.ts";
import type { SignoffOptions } from "./signoffs.ts";

export interface VerifyOptions extends ChainOptions, SignoffOptions {
  /** A head that was reported earlier. The ledger must still end there. */
  head?: string;
  /** The text of an earlier checkpoint. The ledger may only have grown since. */
  checkpoint?: string;
  onProgress?(entries: number): void;
}

export interface Report extends Findings {
  verdict: Verdict;
  /** The ledger's id. */
  ledger: string | null;
  head: string | null;
  entries: number;
  decisions: number;
  erased: number;
  /** The ids of its keys, from the first to the current. */
  keys: string[];
  signaturesChecked: number;
}

/** Reports every problem of a ledger. Throws `no_ledger` when there is nothing to verify. */
export async function verifyLedger(options: VerifyOptions): Promise<Report> {
  const findings: Findings = { problems: [], notes: [] };
  const anchors = anchorChecks(options);
  const chain = new ChainCheck(options, findings);
  const decisions = new DecisionCheck(options, findings);
  await chain.run(async (lines) => {
    for (const anchor of anchors) for (const line of lines) anchor.visit(line);
    await decisions.visit(lines);
    options.onProgress?.(chain.size);
  });
  const suspected = await decisions.finish();
  const ofFiles = await withoutLaterWrites(suspected, options, chain.lines.seen);
  if (ofFiles.length < suspected.length) {
    findings.notes.push({ word: "NOT CHECKED", message: "records that were added or changed while this ran" });
  }
  const ofAnchors = anchors.flatMap((anchor) => anchor.finish(chain));
  const problems = [...absence(chain, ofFiles), ...findings.problems, ...ofFiles, ...ofAnchors];
  return {
    verdict: toVerdict(problems, options.keys.length),
    ledger: chain.ledger,
    head: toHeadText(chain),
    entries: chain.size,
    decisions: decisions.recorded,
    erased: decisions.erased,
    keys: chain.succession.ids,
    signaturesChecked: chain.signatures,
    problems,
    notes: [...findings.notes, ...restorable(options, ofFiles), ...generalNotes(options, decisions.erased)],
  };
}

function anchorChecks({ crypto, head, checkpoint }: VerifyOptions): AnchorCheck[] {
  return [
    ...(head === undefined ? [] : [headCheck(head)]),
    ...(checkpoint === undefined ? [] : [checkpointCheck(crypto, checkpoint)]),
  ];
}

/** A live writer may have added or erased files after the chain was read. Those decisions are for the next run. */
async function withoutLaterWrites(problems: Problem[], { store }: VerifyOptions, seen: number): Promise<Problem[]> {
  if (problems.length === 0) return problems;
  const later = new Set<string | undefined>();
  for await (const lines of store.entries(seen)) {
    for (const line of lines.filter(changesFiles)) later.add(decisionOf(line));
  }
  return problems.filter(({ file }) => !later.has(file?.slice(-37, -5) ?? ""));
}

/** A hold or a sign-off changes no file, and so excuses none. */
function changesFiles(line: string): boolean {
  const entry = toEntry(line);
  return typeof entry === "object" && ("record" in entry || "vault" in entry);
}

function absence(chain: ChainCheck, ofFiles: Problem[]): Problem[] {
  if (chain.size > 0) return [];
  if (ofFiles.length === 0) throw new LedgerError("no_ledger", "there is no ledger to verify");
  return [
    {
      word: "MISSING",
      file: LEDGER_FILE,
      message: "there is no signed entry: these are plain traces, or it was deleted",
    },
  ];
}

/** Still problems, since a deleted file looks the same. */
function restorable({ store }: VerifyOptions, ofFiles: Problem[]): Note[] {
  const message = "a power cut can leave it so; the write-ahead file has a copy, which the next writer restores";
  return ofFiles.flatMap(({ file }) =>
    file && store.willRestore?.(file) ? [{ word: "INTERRUPTED", file, message }] : [],
  );
}

function generalNotes({ vaults }: VerifyOptions, erased: number): Note[] {
  const notes: Note[] = [];
  if (erased > 0) {
    notes.push({
      word: "ERASED",
      message: `${erased} ${erased === 1 ? "record has" : "records have"} a signed erasure`,
    });
  }
  if (vaults === false) {
    notes.push({ word: "NOT CHECKED", message: "vaults: whether they are present, unedited, and gone after erasure" });
  }
  return notes;
}
