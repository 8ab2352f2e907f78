import type { SealedRecord } from "@shio/ledger";
import { Exception } from "@shio/values";
import { Signal, toException } from "../execution/signals.ts";
import { failures } from "../records/decision.ts";
import { hostCauses } from "./call.ts";

/** A Shio exception that reached the host. */
export class ShioError extends Error {
  override readonly name = "ShioError";
  /** Such as `Undecided`, `RegulatedError` or `KeyError`. */
  readonly type: string;
  /** What the exception says. One that may hold classified data is left to the record. */
  readonly detail: string;
  readonly place: { file: string; line: number } | null;
  /** The failed run's record, if a run had begun. */
  readonly record: SealedRecord["body"] | null;
  readonly file: string | null;

  constructor(exception: Exception) {
    const failure = failures.get(exception);
    const recorded = failure?.run.recorded;
    const detail = failure?.isClassified
      ? "the message may hold classified data; shio show prints what the record keeps of it"
      : exception.str();
    const where = exception.place ? `${exception.place.file}:${exception.place.line}: ` : "";
    const cause = failure?.isClassified ? undefined : hostCauses.get(exception);
    super(`${where}${exception.typeName}${detail && `: ${detail}`}`, cause === undefined ? {} : { cause });
    this.type = exception.typeName;
    this.detail = detail;
    this.place = exception.place;
    this.record = recorded?.record.body ?? null;
    this.file = recorded?.stored.file ?? null;
  }
}

/** Errors of the ledger and of JavaScript itself pass as they are. */
export function toHostError(thrown: unknown): unknown {
  return thrown instanceof Exception || thrown instanceof Signal ? new ShioError(toException(thrown)) : thrown;
}
