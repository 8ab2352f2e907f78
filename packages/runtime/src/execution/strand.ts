import type { JournalItem, ProgramStamp } from "@shio/ledger";
import { ambient, encode, fail, type Json, type Steps, typeName, type Value, type World } from "@shio/values";
import type { Agent } from "../agents/agent.ts";
import type { Claim } from "../agents/claim.ts";
import type { Frame } from "../agents/frame.ts";
import type { SettleBlock } from "../oversight/settlement.ts";
import type { Platform, Settings } from "../platform.ts";
import type { Classified } from "../records/classes.ts";
import type { Run } from "../records/run.ts";
import { LARGEST_RECORD, PART_SIZE, sizeOf } from "../records/size.ts";
import { Halt } from "./signals.ts";

/** What every run of one loaded program shares. */
export interface Session {
  readonly platform: Platform;
  readonly stamp: ProgramStamp;
  readonly sources: readonly { sha256: string; text: string }[];
  /** What the modules learnt from outside while they loaded. */
  readonly journal: JournalItem[];
  readonly classified: Classified[];
  readonly settleBlocks: SettleBlock[];
  /** For a stage, which rehearses and never decides: every agent that has been defined, by name. */
  agents?: Map<string, Agent>;
  readonly warned: Set<string>;
  /** The epoch in which loading ended, below which everything is frozen; null until then. */
  frozenBelow: number | null;
}

/** One line of execution: a module loading, `main`, or a call from the host. Strands take turns, and share nothing. */
export class Strand implements World {
  run: Run | null = null;
  /** The path of the agent that is running. */
  agent = "";
  frame: Frame | null = null;
  claim: Claim | null = null;
  inRule = false;
  /** How many null readings it has been given, and how many lookups have thrown. */
  outages = 0;

  constructor(
    readonly session: Session,
    public settings: Settings,
    private floor: number,
    /** Whether this is a module's top level, or a batch that it started. */
    readonly isLoading = false,
  ) {}

  /** A strand that starts outside any run, with this one's settings. */
  fork(floor: number, isLoading = this.isLoading): Strand {
    return new Strand(this.session, this.settings, floor, isLoading);
  }

  async drive<Result>(steps: Steps<Result>): Promise<Result> {
    for (let step = this.resume(steps); ; step = this.resume(steps)) {
      if (step.done) return step.value;
      await step.value.settled;
    }
  }

  /** Ends the run, and makes sure that nothing more is done in it. */
  halt(halt: Halt): never {
    if (this.run) this.run.halted ??= halt;
    throw halt;
  }

  /** Called before anything that reaches outside. */
  checkAlive(): void {
    if (this.run?.halted) throw this.run.halted;
    if (this.settings.signal?.aborted) this.halt(Halt.of("InterruptedError", "the run was cancelled"));
  }

  /** For a part that is about to go into the record. A run ends while its record can still be stored. */
  counted<Part extends Json>(part: Part): Part {
    const log = this.run?.log;
    if (!log) return part;
    log.size += PART_SIZE + sizeOf(part);
    if (log.size <= LARGEST_RECORD) return part;
    return this.halt(
      Halt.of(
        "MemoryError",
        `a run records at most ${LARGEST_RECORD / 1e6} million characters; split the work into several`,
      ),
    );
  }

  /** Opens a journal item; undefined where nothing is journalled. */
  journal(kind: JournalItem["kind"], name: string, args: Value = null): JournalItem | undefined {
    const journal = this.run ? this.run.log?.journal : this.isLoading ? this.session.journal : undefined;
    if (!journal) return undefined;
    const item = {
      agent: this.agent,
      kind,
      name,
      arguments: this.counted(encode(args, true)),
      result: null,
      error: null,
    };
    journal.push(item);
    return item;
  }

  /** Asks the outside, or in a rehearsal the understudy, and journals the answer. */
  learn(kind: JournalItem["kind"], name: string, ask: () => Value, args: Value = null): Value {
    const recalled = this.settings.understudy?.recall(this.agent, kind, name, args, true);
    const value = recalled === undefined ? ask() : recalled;
    const item = this.journal(kind, name, args);
    if (item) item.result = this.counted(encode(value, true));
    return value;
  }

  print(text: string): void {
    this.session.platform.print(text);
  }

  now(): number {
    return Number(this.learn("clock", "now", () => this.session.platform.network.now()));
  }

  refuseChange(target: Value): never {
    return this.refuseChangeOf(`a ${typeName(target)}`);
  }

  refuseChangeOf(what: string): never {
    if (this.claim) {
      this.halt(Halt.of("BoundaryError", `'${this.claim.site.name}' tried to change ${what} that it did not create`));
    }
    return fail("TypeError", `cannot change ${what} that was made at module level: it is frozen, so change a copy`);
  }

  /** Host code may start another run in the middle of a step, so the registers are put back afterwards. */
  private resume<Result>(steps: Steps<Result>): ReturnType<Steps<Result>["next"]> {
    const { world, floor } = ambient;
    ambient.world = this;
    ambient.floor = this.floor;
    try {
      return steps.next();
    } finally {
      this.floor = ambient.floor;
      ambient.world = world;
      ambient.floor = floor;
    }
  }
}

export function currentStrand(): Strand {
  // Only `resume` sets the world while a program's code runs.
  return ambient.world as Strand;
}

/** For what may also be asked of a value once its run has ended. */
export function strandIfAny(): Strand | undefined {
  return ambient.world instanceof Strand ? ambient.world : undefined;
}

/** Starts a new epoch, so that all that exists can be told from all that is made later. */
export function nextEpoch(): number {
  return ++ambient.epoch;
}
