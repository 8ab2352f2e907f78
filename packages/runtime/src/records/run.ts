import type { Body, CheckItem, JournalItem, ReadItem, RuleItem, SealedRecord, Stored } from "@shio/ledger";
import type { Classified } from "@shio/policy";
import type { Halt } from "../execution/signals.ts";
import type { Request } from "../oversight/request.ts";
import type { Governance } from "./governance.ts";
import type { Spans } from "./spans.ts";

/** What a run has done so far, in the form that its record takes. */
export class Log {
  readonly inputs: Body["inputs"] = Object.create(null);
  readonly reads: ReadItem[] = [];
  readonly checks: CheckItem[] = [];
  readonly rules: RuleItem[] = [];
  readonly journal: JournalItem[] = [];
  readonly reasons = new Map<string, string | null>();
  readonly classified: Classified[] = [];
  /** The data classes that the run's free text may hold. */
  readonly classes: Set<string>;
  /** About how many characters it holds. */
  size = 0;

  constructor(
    readonly id: string,
    readonly time: number,
    classes: readonly string[],
  ) {
    this.classes = new Set(classes);
  }
}

/** One top-level call of an agent, with all the agents that it calls. It becomes one record. */
export class Run {
  halted: Halt | null = null;
  /** Set once any of its agents has decided something that needs sign-off. */
  request: Request | null = null;
  /** How many of the agents that are now running declare a `signoff`. */
  signingAgents = 0;
  /** Set once the record is stored. */
  recorded: { record: SealedRecord; stored: Stored } | null = null;
  /** Null unless the host traces this run. */
  spans: Spans | null = null;
  /** It has an idempotency key. */
  isKeyed = false;
  /** It did not run: an earlier call with its idempotency key made the decision. */
  isRepeat = false;
  private calls: Map<string, number> | undefined;

  constructor(
    readonly agent: string,
    /** Null when recording is off. */
    readonly log: Log | null,
    /** Null when there are no policies. */
    readonly governance: Governance | null,
    /** Whether its agent can meet classified data. */
    readonly isClassified: boolean,
    /** Whether its agent has a `settle`. */
    readonly settles: boolean,
  ) {}

  /** `close/reconcile` for the first call of `reconcile` by `close`, then `close/reconcile#2`. */
  pathOf(caller: string, name: string): string {
    const path = `${caller}/${name}`;
    this.calls ??= new Map();
    const count = (this.calls.get(path) ?? 0) + 1;
    this.calls.set(path, count);
    return count === 1 ? path : `${path}#${count}`;
  }
}
