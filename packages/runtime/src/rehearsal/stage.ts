import type { Body } from "@shio/ledger";
import { type Classified, seal } from "@shio/policy";
import type { Steps, Value } from "@shio/values";
import { Agent } from "../agents/agent.ts";
import { loadModules, newSession } from "../execution/loading.ts";
import { nextEpoch, type Session, Strand } from "../execution/strand.ts";
import { toHostError } from "../host/error.ts";
import type { ProgramImage } from "../image.ts";
import { blocksOf } from "../oversight/settlement.ts";
import type { Platform, Settings } from "../platform.ts";
import { toDraft } from "../records/body.ts";
import { attempt, Loaded } from "../records/decision.ts";
import { governanceAt } from "../records/governance.ts";
import { Log, Run } from "../records/run.ts";
import { Ghost } from "./ghost.ts";
import type { Understudy } from "./understudy.ts";

const NO_ID = "0".repeat(32);

/** For a top level that loads with its real host code. It may look, but an action is not taken and gives a ghost. */
const WITHOUT_ACTIONS: Understudy = {
  time: 0,
  reply: () => undefined,
  recall: (_agent, kind, name, _args, isThere) => {
    const isCall = kind === "action" || (kind === "lookup" && !isThere);
    return isCall ? new Ghost(`${name}()`) : undefined;
  },
  lacks: () => false,
  doubt: () => {},
  isLookup: () => false,
};

export type Direction = Pick<Settings, "policies" | "jurisdiction"> & { understudy: Understudy };

export interface Rehearsal {
  /** The record that the run would have had, with all its values in place. */
  body: Body;
  /** What the agent returned; None if it failed. */
  outcome: Value;
  classified: readonly Classified[];
  /** The body with its classified values and free text sealed, fit to be shown. */
  masked(): Body;
}

/** A loaded program on which runs are rehearsed. */
export class Stage {
  private constructor(
    private readonly session: Session,
    /** The entry's top-level names. */
    readonly names: ReadonlyMap<string, Value | undefined>,
    /** False if loading ended early, at a call of an agent. */
    readonly isWhole: boolean,
  ) {}

  /** With an understudy, it answers for the top level too and no host code is loaded. Loading ends at a call of an agent. */
  static async open(image: ProgramImage, platform: Platform, understudy?: Understudy): Promise<Stage> {
    const session = { ...newSession(image, platform), agents: new Map() };
    const settings = toSettings({ policies: null, jurisdiction: null, understudy: understudy ?? WITHOUT_ACTIONS });
    try {
      const { names } = await loadModules(image, session, settings, {
        entryName: understudy && "__main__",
        withoutHosts: understudy !== undefined,
      });
      return new Stage(session, new Map(names), true);
    } catch (thrown) {
      if (thrown instanceof Loaded) return new Stage(session, new Map(), false);
      throw toHostError(thrown);
    }
  }

  /** The entry's agent of that name, or else that of a file which it imports. */
  agent(name: string): Agent | undefined {
    const named = this.names.get(name);
    return named instanceof Agent && named.definition.name === name ? named : this.session.agents?.get(name);
  }

  /** `inputs` is called inside the run's strand. It rejects with a `ShioError` only if the run could not begin. */
  async rehearse(agent: Agent, inputs: () => (Value | undefined)[], direction: Direction): Promise<Rehearsal> {
    const strand = new Strand(this.session, toSettings(direction), this.session.frozenBelow ?? nextEpoch());
    try {
      return await strand.drive(perform(strand, agent, inputs, direction.understudy.time));
    } catch (thrown) {
      throw toHostError(thrown);
    }
  }
}

function* perform(strand: Strand, agent: Agent, inputs: () => (Value | undefined)[], time: number): Steps<Rehearsal> {
  const { session, settings } = strand;
  const { name, classes } = agent.definition;
  const log = new Log(NO_ID, time, classes.read);
  const run = new Run(
    name,
    log,
    governanceAt(time, settings),
    classes.all.length > 0,
    blocksOf(session, agent).length > 0,
  );
  const ending = yield* attempt(strand, run, agent, agent.topLevel(strand, inputs()));
  const draft = toDraft(strand, run, log, ending, true);
  return {
    body: draft.body,
    outcome: run.request && !ending.error ? run.request.toPending(ending.outcome) : ending.outcome,
    classified: draft.classified,
    masked: () => seal(draft, session.platform).record.body,
  };
}

function toSettings(direction: Direction): Settings {
  return { ...direction, recorder: null, actor: null, vault: false, signal: undefined };
}
