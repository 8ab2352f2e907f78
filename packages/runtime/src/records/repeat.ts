// A call with an idempotency key that already has its decision. It ends as the first call did, from the record alone.

import {
  type Body,
  canonicalJson,
  commitment,
  type Earlier,
  hashedValue,
  type Json,
  LedgerError,
  type Recorder,
  type SealedRecord,
  sealedPointers,
} from "@shio/ledger";
import { decode, type Exception, exceptions, str, type Value } from "@shio/values";
import { Request } from "../oversight/request.ts";
import type { Platform } from "../platform.ts";

/** What makes two requests the same. */
type Asked = Pick<Body, "agent" | "jurisdiction" | "inputs">;

const REQUEST = "/request";
const WAS_SCRUBBED = /"\$sealed":"\w+","classes":\[[^\]]*\],"scrubbed":/;
/** A stand-in, or a document's hash that was blanked. */
const TRACE_OF_SCRUBBING = /\[\S+ [0-9a-f]{8}\]|"sha256":""/;

/** Scrubbed inputs cannot be compared with a retry's. So a run with a `hashed` class keeps an HMAC of them, as of any such value. */
export function noteRequest(
  record: SealedRecord,
  inputs: Body["inputs"],
  { crypto, randomHex }: Platform,
  hashKey: Uint8Array | undefined,
): void {
  const handling = Object.entries(record.body.data_policy?.handling ?? {});
  const classes = handling.flatMap(([name, kept]) => (kept === "hashed" ? name : []));
  const [dataClass] = classes;
  if (dataClass === undefined || !hashKey || handling.some(([, kept]) => kept === "drop")) return;
  const $sealed = commitment(crypto, { salt: randomHex(16), value: inputs });
  record.body.request = { $sealed, classes: handling.map(([name]) => name), whole: true };
  record.hashed[REQUEST] = hashedValue(crypto, hashKey, dataClass, unordered(inputs));
}

/** Rejects unless the earlier decision is known to have been made on the same request. */
export async function checkSameRequest(
  { record, body }: Earlier,
  asked: Asked,
  { crypto }: Platform,
  recorder: Recorder,
): Promise<void> {
  if (body.agent !== asked.agent || body.jurisdiction !== asked.jurisdiction) throw reused(body);
  const hmac = record.hashed[REQUEST];
  if (hmac !== undefined && recorder.hashKey) {
    const key = await recorder.hashKey();
    const classes = Object.keys(body.data_policy?.handling ?? {});
    if (!classes.some((name) => hashedValue(crypto, key, name, unordered(asked.inputs)) === hmac)) throw reused(body);
  } else if (!isWhole(record.body.inputs, body.inputs)) throw unrepeatable(body, "inputs");
  else if (canonicalJson(unordered(body.inputs)) !== canonicalJson(unordered(asked.inputs))) throw reused(body);
}

/** What the first call returned. One whose action may not have been taken did not return, so neither does this. */
export function outcomeOf({ record, body, decision }: Earlier): Value {
  if (
    !isWhole(record.body.outcome, body.outcome) ||
    /\{"\$(handle|model|opaque)":/.test(JSON.stringify(body.outcome))
  ) {
    throw unrepeatable(body, "outcome");
  }
  const outcome = decode(body.outcome);
  if (body.signoff) {
    const request = new Request();
    const because = body.signoff.because.flatMap((reason) => (isWhole(null, reason) ? str(decode(reason)) : []));
    request.add(body.signoff.roles, because, []);
    return request.toPending(outcome);
  }
  if (decision.settlements.every((state) => state === "settled")) return outcome;
  throw new LedgerError(
    "unknown",
    `UNKNOWN: the first request with this key is decision ${body.id}, whose action is not known to have been taken`,
    "If it is still under way, try again. Otherwise run shio settle.",
  );
}

/** What the first call raised, if it failed. */
export function errorOf({ body: { error } }: Earlier): Exception | null {
  if (!error) return null;
  const type = Object.entries(exceptions).find(([name]) => name === error.type)?.[1] ?? exceptions.RuntimeError;
  const exception = type.create(typeof error.message === "string" ? error.message : "");
  if (error.file !== null && error.line !== null) exception.place = { file: error.file, line: error.line };
  return exception;
}

/** Whether a part of a record, once opened, is all that it was in the run. */
function isWhole(sealed: Json, opened: Json): boolean {
  const text = canonicalJson(opened);
  const hasLostValues = WAS_SCRUBBED.test(canonicalJson(sealed)) && TRACE_OF_SCRUBBING.test(text);
  return !hasLostValues && sealedPointers(opened).length === 0 && !text.includes('{"$dropped":');
}

/** An encoded value without the order of its keys, which a client that sends a request again may change. */
export function unordered(value: Json): Json {
  return JSON.parse(JSON.stringify(value, (key, member) => (key === "$order" ? undefined : member)));
}

function reused({ id }: Body): LedgerError {
  const message = `this idempotency key was used for another request, which is decision ${id}`;
  return new LedgerError("key_reused", message, "Give each request a key of its own.");
}

function unrepeatable({ id }: Body, part: "inputs" | "outcome"): LedgerError {
  return new LedgerError(
    "unrepeatable",
    `this idempotency key belongs to decision ${id}, whose record does not hold its whole ${part}`,
    "Nothing was done again. shio show prints what the record keeps.",
  );
}
