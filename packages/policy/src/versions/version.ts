import type { Handling, Json, Key, VersionStamp } from "@shio/ledger";
import type { Span } from "@shio/parser";
import type { Period } from "./dates.ts";

interface Dated {
  stamp: VersionStamp;
  /** The instant at which its effective date begins, in milliseconds. */
  from: number;
}

export interface PolicyVersion extends Dated {
  kind: "policy";
  /** By class in lower case, or `*`. */
  rules: ReadonlyMap<string, ClassRule>;
}

export interface ClassRule {
  /** As the file spells it. */
  dataClass: string;
  handling: Handling;
  retain: Period | null;
}

export interface TableVersion extends Dated {
  kind: "table";
  /** In the lossless encoding of records. */
  values: ReadonlyMap<string, Json>;
}

export interface ApproversVersion extends Dated {
  kind: "approvers";
  people: readonly Approver[];
}

export interface Approver {
  name: string;
  roles: readonly string[];
  key: Key;
}

export type Version = PolicyVersion | TableVersion | ApproversVersion;

export type MistakeCode =
  | "unreadable"
  | "bad-header"
  | "bad-setting"
  | "bad-value"
  | "bad-date"
  | "bad-handling"
  | "bad-approver"
  | "repeated"
  | "out-of-order"
  | "empty";

/** Notes a mistake. It gives undefined, so that a reader can return it in place of its value. */
export type Report = (code: MistakeCode, span: Span, message: string, hint: string) => undefined;

/** Such as `"Gold loan limits" version 2`. */
export function titleOf({ name, version }: Pick<VersionStamp, "name" | "version">): string {
  return `"${name}" version ${version}`;
}

/** How an entry names the version that called for it. */
export function citationOf(stamp: VersionStamp): string {
  return `${titleOf(stamp)} (sha256 ${stamp.sha256})`;
}
