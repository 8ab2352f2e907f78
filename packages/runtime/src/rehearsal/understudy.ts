import type { JournalItem } from "@shio/ledger";
import type { ModelReply } from "@shio/models";
import type { Value } from "@shio/values";
import type { Question } from "../reads/models.ts";

/**
 * Answers for the outside world in a rehearsal: a run that writes no record and settles nothing. Wherever a method gives
 * undefined, the real model or host is asked. Each may throw a Shio exception, or call `stopRehearsal`.
 */
export interface Understudy {
  /** When the run is taken to begin. */
  readonly time: number;
  reply(agent: string, question: Question): ModelReply | undefined;
  /** `args` is a list for a call, the path for a file, and else None. `isThere` says that there is a real one to ask. */
  recall(agent: string, kind: JournalItem["kind"], name: string, args: Value, isThere: boolean): Value | undefined;
  /** Whether a host object that is not there had no such attribute. */
  lacks(agent: string, path: string): boolean;
  /** Something that was only taken for a host object is about to be used as a value. It might be any value. */
  doubt(path: string): void;
  /** For a host function that is not there to be asked. */
  isLookup(name: string): boolean;
}
