import type { Json } from "../json.ts";

/**
 * What a decision's signature covers. It never changes.
 *
 * Each `Json` below is a value in Shio's lossless encoding. Sealing may replace it, or any part of it, by a `Sealed` or
 * `Dropped` marker. The encoding escapes keys that start with `$`, so data cannot pass for a marker.
 */
export type Body = {
  format: 1;
  /** 32 hex digits. */
  id: string;
  agent: string;
  /** When the run began, as `Date.prototype.toISOString` writes it. */
  time: string;
  /** Who asked for the decision. */
  actor: string | null;
  jurisdiction: string | null;
  program: ProgramStamp;
  /** `pending` was decided, and needed sign-off. What became of that is in the entries. */
  status: "decided" | "pending" | "undecided" | "failed";
  inputs: { [parameter: string]: Json };
  reads: ReadItem[];
  checks: CheckItem[];
  rules: RuleItem[];
  journal: JournalItem[];
  /** Null if the run was undecided or failed. */
  outcome: Json;
  error: { type: string; message: Json; file: string | null; line: number | null } | null;
  reasons: { code: string; text: string | null }[];
  /** Checks that failed for want of an answer. They give no reason code. */
  undetermined: string[];
  /** Absent when the run had no policies. */
  data_policy?: DataPolicy;
  /** Absent when the run asked for no table. */
  tables?: TableStamp[];
  /** Present when the status is `pending`. */
  signoff?: SignoffRequest;
  /** Present when the outcome calls for actions. */
  settlements?: SettlementItem[];
  /** Stands for all the inputs, in a run that had an idempotency key and a `hashed` class. */
  request?: Sealed;
};

export type SignoffRequest = {
  roles: string[];
  because: Json[];
  makers: Json[];
  requested_by: string | null;
  /** A list of approvers was in force, so nobody can sign or settle without it. */
  listed?: true;
};

/** One run of a `settle` block. `block` counts the program's blocks, and `path` leads to an item of a list. */
export type SettlementItem = { id: string; block: number; outcome: string | null; path: number[] };

export type Handling = "clear" | "vault" | "hashed" | "drop";

/** One version of a policy, a table or a list of approvers. */
export type VersionStamp = {
  name: string;
  version: number;
  effective: string;
  /** Null is UTC. */
  timezone: string | null;
  /** Empty when it applies everywhere. */
  applies_to: string[];
  source: string | null;
  approved_by: string | null;
  sha256: string;
};

/** The versions in force, and what they came to for each class of the run. */
export type DataPolicy = {
  jurisdiction: string | null;
  versions: VersionStamp[];
  handling: { [dataClass: string]: Handling };
};

/** `values` are those that the run read. */
export type TableStamp = VersionStamp & { values: { [key: string]: Json } };

export type ProgramStamp = {
  file: string;
  /** Where the file was, from the folder that the program was run in. Only a hint for finding it again. */
  folder?: string;
  sha256: string;
  shio: string;
  regulated: boolean;
  /** Paths are relative to the program's folder. */
  imports: { file: string; kind: "shio" | "host"; sha256: string }[];
};

/** `agent` is a path such as `close/reconcile#2`: the second call of `reconcile` by `close`. */
type Item = { agent: string; name: string; key: Json };

export type ReadItem = Item & {
  type: string;
  model: { provider: string; name: string; pin: string | null; served: string | null };
  /** Each is `{ name, sha256, text }`. */
  sources: Json[];
  prompt: Json;
  raw: Json;
  /** Set when the back end had to ask for an object: the value stands under this key of the reply. */
  wrapped_in?: string;
  value: Json;
  /** Why the reading is null, and the provider's words. */
  cause: string | null;
  error: Json;
  input_tokens: number | null;
  output_tokens: number | null;
  latency_ms: number;
};

export type CheckItem = Item & {
  kind: "check" | "when" | "for";
  code: string | null;
  passed: boolean;
  skipped: boolean;
  undetermined: boolean;
  /** The values that the condition named. */
  arguments: Json;
  detail: Json;
};

export type RuleItem = Item & { outcome: Json };

/** Something that the run learnt from outside. An empty `agent` means that its module learnt it while loading. */
export type JournalItem = {
  agent: string;
  kind: "lookup" | "action" | "attribute" | "clock" | "argv" | "file";
  name: string;
  arguments: Json;
  result: Json;
  error: Json;
};

/** In place of a value: the SHA-256 commitment to it, and the data classes that it holds (none for plain free text). */
export type Sealed = {
  $sealed: string;
  classes: string[];
  /** It is one classified value, and not text that may hold some. */
  whole?: true;
  /** The classes whose values were taken out of it first. */
  scrubbed?: string[];
};

export type Dropped = { $dropped: true; class: string };

/** Opens the commitment at one place in a body. */
export type Opening = { salt: string; value: Json };

/** A record with all that is stored beside its body. Keys are JSON Pointers into the body. */
export interface SealedRecord {
  body: Body;
  /** Kept in the record's file. */
  clear: { [pointer: string]: Opening };
  /** Kept in the record's file: an HMAC of class and value. */
  hashed: { [pointer: string]: string };
  /** Kept in the vault. A plain trace, which holds its text in place, has none. */
  vault: { [pointer: string]: Opening & { classes: string[] } } | null;
}
