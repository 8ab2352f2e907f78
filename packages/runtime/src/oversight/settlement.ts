import {
  type Body,
  foldName,
  MOST_SETTLEMENTS,
  type Receipt,
  type SettlementItem,
  type Settler,
  settleDecision,
} from "@shio/ledger";
import { decode, type Exception, encode, fail, getItem, type Steps, type Value } from "@shio/values";
import type { Agent } from "../agents/agent.ts";
import { describe, toException } from "../execution/signals.ts";
import { type Session, Strand } from "../execution/strand.ts";
import type { Settings } from "../platform.ts";
import type { Ending } from "../records/body.ts";
import { unordered } from "../records/repeat.ts";
import type { Run } from "../records/run.ts";
import { isMatch, itemsOf, wrappedIn } from "./matching.ts";

/** A `settle` statement, as the compiler writes it. */
export interface SettleBlock {
  /** Undefined until the agent's name is bound. */
  agent(): Value | undefined;
  /** Null for `*`. */
  outcome: string | null;
  body(outcome: Value, decisionId: string): Steps;
}

export function blocksOf({ settleBlocks }: Session, agent: Agent): SettleBlock[] {
  return settleBlocks.filter((block) => block.agent() === agent);
}

/** The actions that an outcome calls for: one, or for a list one for each matching item. A named block wins over `*`. */
export function planSettlements(
  session: Session,
  agent: Agent,
  recordId: string | undefined,
  outcome: Value,
): SettlementItem[] {
  const id = recordId ?? session.platform.randomHex(16);
  const blocks = blocksOf(session, agent).sort((a, b) => Number(a.outcome === null) - Number(b.outcome === null));
  const planned = itemsOf(outcome).flatMap(({ value, path }) => {
    const block = blocks.find((candidate) => isMatch(candidate.outcome, value));
    if (!block || block.outcome === null) refuseWrapped(blocks, value);
    if (!block) return [];
    return {
      id: [id, ...path].join("-"),
      block: session.settleBlocks.indexOf(block),
      outcome: block.outcome,
      path: [...path],
    };
  });
  if (planned.length > MOST_SETTLEMENTS)
    fail("ValueError", `one outcome can have at most ${MOST_SETTLEMENTS} items to settle`);
  if (planned.length > 0 && /\{"\$(handle|model|source|opaque)":/.test(JSON.stringify(encode(outcome, false)))) {
    fail(
      "TypeError",
      "an outcome that is settled is read back from its record, so it cannot hold a host object, a model or a Source",
    );
  }
  return planned;
}

/** It may be a payment that is due or only a note of one, and to guess would either pay it unasked or leave it unpaid. */
function refuseWrapped(blocks: readonly SettleBlock[], item: Value): void {
  const wrapped = wrappedIn(item);
  const missed = blocks.find(({ outcome }) => outcome !== null && wrapped.some((inner) => isMatch(outcome, inner)));
  if (!missed) return;
  fail(
    "ValueError",
    `a ${missed.outcome} outcome is inside a dict, where 'settle ${missed.outcome}' does not reach it: return it alone or in a list`,
  );
}

/** Takes the actions of an outcome that nobody must sign, and gives the first exception that one raised. */
export async function settleAtOnce(
  { session, settings }: Strand,
  run: Run,
  { outcome, settlements }: Ending,
): Promise<Exception | null> {
  const runner = new BlockRunner(session, settings);
  const entered = run.recorded?.stored.entered;
  if (entered) {
    await entered.ledger.retrying(entered.decision, (decision) => settleDecision(entered.ledger, decision, runner));
  } else {
    // With no ledger nobody else can settle this decision, so there is nothing to claim.
    const { act } = await runner.prepare({ outcome: encode(outcome, false) });
    for (const item of settlements) await act(item);
  }
  return runner.failure;
}

/** Runs a program's `settle` blocks, outside any agent. It keeps the first exception that one raised. */
export class BlockRunner implements Settler {
  readonly by: string;
  failure: Exception | null = null;

  constructor(
    private readonly session: Session,
    private readonly settings: Settings,
  ) {
    this.by = settings.actor ?? "";
  }

  async prepare({ outcome }: Pick<Body, "outcome">): ReturnType<Settler["prepare"]> {
    const hosts = this.session.stamp.imports
      .filter(({ kind }) => kind === "host")
      .map(({ sha256, file }) => `${sha256} ${file}`);
    return { hosts, act: (item) => this.act(outcome, item) };
  }

  /** Once claimed, an action is seen through: a cancelled call would only leave it unknown. */
  private async act(outcome: Body["outcome"], item: SettlementItem): Promise<Receipt> {
    const strand = new Strand(this.session, { ...this.settings, signal: undefined }, this.session.frozenBelow ?? 0);
    try {
      return { ok: true, value: await strand.drive(this.perform(outcome, item)) };
    } catch (thrown) {
      const exception = toException(thrown);
      this.failure ??= exception;
      return { ok: false, value: encode(describe(exception), false) };
    }
  }

  private *perform(
    outcome: Body["outcome"],
    { id, block, outcome: name, path }: SettlementItem,
  ): Steps<Receipt["value"]> {
    const found = this.session.settleBlocks[block];
    if (!found || foldName(found.outcome ?? "*") !== foldName(name ?? "*"))
      fail("RuntimeError", "this program has no such settle block");
    const result = yield* found.body(path.reduce(getItem, decode(unordered(outcome))), id);
    return encode(result, true);
  }
}
