import type { Recorder, TableStamp } from "@shio/ledger";
import { PolicyError, type Rules } from "@shio/policy";
import { type ExceptionName, fail } from "@shio/values";
import type { Settings } from "../platform.ts";

/** The policies as they stand for one run. */
export class Governance {
  hashKey: Uint8Array | undefined;
  /** By name: each table that the run asked for, with the values that it read. */
  readonly tables = new Map<string, TableStamp>();

  constructor(readonly rules: Rules) {}

  /** Rejects when there is a class to hash and no key to hash it with. */
  async prepare(recorder: Recorder, classes: readonly string[]): Promise<void> {
    const hashed = classes.find((name) => this.rules.handlingOf(name) === "hashed");
    if (hashed === undefined || this.hashKey) return;
    if (!recorder.hashKey) fail("RegulatedError", `${hashed} must be hashed, and this store has no hash key`);
    this.hashKey = await recorder.hashKey();
  }
}

/** Null when the run has no policies. Refuses a jurisdiction that they do not know. */
export function governanceAt(time: number, { policies, jurisdiction }: Settings): Governance | null {
  return policies && raising("RegulatedError", () => new Governance(policies.inForce(time, jurisdiction)));
}

/** Raises what the policies refuse as an exception of the program. */
export function raising<Result>(name: ExceptionName, ask: () => Result): Result {
  try {
    return ask();
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    return fail(name, error.hint ? `${error.message}. ${error.hint}` : error.message);
  }
}
