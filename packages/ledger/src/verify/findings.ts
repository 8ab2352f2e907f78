import type { Remark } from "../chain/remarks.ts";

export type ProblemWord =
  | "BAD SIGNATURE"
  | "CHAIN BROKEN"
  | "CUT SHORT"
  | "GREW"
  | "INTERRUPTED"
  | "MISSING"
  | "NOT ALLOWED"
  | "NOT IN THE LEDGER"
  | "REWRITTEN"
  | "TAMPERED"
  | "WRONG CHECKPOINT";

export type NoteWord = "ERASED" | "INTERRUPTED" | "NOT CHECKED" | Remark["word"];

export interface Finding<Word> {
  word: Word;
  /** The file that it is about, by its name within the store. */
  file?: string;
  /** The entry that it is about, counted from 0 as the entries now stand. */
  entry?: number;
  message: string;
}

export type Problem = Finding<ProblemWord>;

export type Note = Finding<NoteWord>;

export interface Findings {
  problems: Problem[];
  /** Worth knowing, and no failure. */
  notes: Note[];
}

/** UNTRUSTED: nothing is wrong, but no trusted key was given, so anyone could have made it. */
export type Verdict = "VERIFIED" | "FAILED" | "UNTRUSTED";

export function toVerdict(problems: Problem[], trustedKeys: number): Verdict {
  if (problems.length > 0) return "FAILED";
  return trustedKeys > 0 ? "VERIFIED" : "UNTRUSTED";
}
