import { toText } from "../crypto/bytes.ts";
import type { Data } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { isObject, type JsonObject, toObject } from "../json.ts";
import type { Body, SealedRecord } from "./body.ts";
import { type LaidOut, layOut, toLines } from "./layout.ts";

/** Where a record stands in its ledger. The signature is on its entry, or on the last entry of the same batch. */
export type Integrity = {
  position: number;
  /** The hash of the entry before its own. */
  previous: string;
  /** Of the body's RFC 8785 text. */
  sha256: string;
  /** The id of the signing key. */
  key: string;
};

/** What a record's file holds. */
export type RecordFile = Pick<SealedRecord, "body" | "clear" | "hashed"> & {
  /** Null for a plain trace. */
  integrity: Integrity | null;
};

/** Reads a record or a trace. It checks the shape only: `verifyLedger` says whether the content is true. */
export function parseRecord(bytes: Data): RecordFile {
  const file = toObject(toText(bytes));
  if (file && isObject(file.body) && typeof file.body.format === "number" && file.body.format > 1) {
    const message = `this record has format ${file.body.format}, which this version of Shio cannot read`;
    throw new LedgerError("unsupported", message, "Upgrade Shio.");
  }
  if (!file || !isRecordFile(file)) throw new LedgerError("not_a_record", "this is not a Shio record or trace");
  return file;
}

/** The RFC 8785 text of a body, and the start of its record's file. */
export function layOutBody(body: Body): LaidOut {
  const { canonical, lines } = layOut(body, 1);
  // Joined, it is one piece. As hundreds of linked ones it would keep the collector busy while it waits for its batch.
  return { canonical, lines: ['{\n  "body": ', lines].join("") };
}

/** The same text as `toFileText` gives, from the start that `layOutBody` made. */
export function toRecordText(start: string, { clear, hashed, integrity }: Omit<RecordFile, "body">): string {
  return `${start},
  "clear": ${toLines(clear, 1)},
  "hashed": ${toLines(hashed, 1)},
  "integrity": ${toLines(integrity, 1)}
}
`;
}

function isRecordFile(file: JsonObject): file is JsonObject & RecordFile {
  const { body, clear, hashed, integrity } = file;
  if (!isObject(body) || !isObject(clear) || !isObject(hashed)) return false;
  const { id, agent, time, status, reads, checks, rules, journal } = body;
  return (
    body.format === 1 &&
    (integrity === null || isObject(integrity)) &&
    isObject(body.program) &&
    [id, agent, time, status].every((text) => typeof text === "string") &&
    [reads, checks, rules, journal].every((items) => Array.isArray(items) && items.every(isObject))
  );
}
