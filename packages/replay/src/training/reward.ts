import type { Body, JournalItem, ReadItem } from "@shio/ledger";
import type { ModelReply } from "@shio/models";
import { ShioError, type Stage } from "@shio/runtime";
import type { Value } from "@shio/values";
import { Playback } from "../records/playback.ts";
import type { Examiners } from "./examples.ts";

/** What a reply earns just by fitting its type. */
const FOR_FITTING = 0.1;

/**
 * Runs a recorded decision with a new completion for one of its reads. It earns 0 if it does not fit the type, and from
 * 0.1 to 1 by the share of the read's checks that pass. Null if the run could not be made.
 */
export async function reward(
  stage: Stage,
  examiners: Examiners,
  body: Body,
  index: number,
  completion: string,
): Promise<number | null> {
  const [agent, read] = [stage.agent(body.agent), body.reads[index]];
  if (!agent || !read) return null;
  const understudy = new Trial(body, read, completion);
  const direction = { understudy, policies: understudy.recordedPolicies(), jurisdiction: body.jurisdiction };
  try {
    const run = (await stage.rehearse(agent, () => understudy.inputsOf(agent), direction)).body;
    const tried = run.reads[index];
    if (tried?.name !== read.name) return null;
    if (tried.cause !== null) return 0;
    const results = examiners.resultsFor(run, tried);
    // Giving the checks less to look at must not pay.
    const expected = Math.max(
      results.length,
      examiners.resultsFor(body, read).filter(({ passed }) => passed).length,
      1,
    );
    return FOR_FITTING + ((1 - FOR_FITTING) * results.filter(({ passed }) => passed).length) / expected;
  } catch (error) {
    if (error instanceof ShioError) return null;
    throw error;
  }
}

/** The record answers, except for one read. Lookups are live where the host is there, and no action is ever taken. */
class Trial extends Playback {
  constructor(
    body: Body,
    private readonly read: ReadItem,
    private readonly completion: string,
  ) {
    super(body, false);
  }

  override recall(
    agent: string,
    kind: JournalItem["kind"],
    name: string,
    args: Value,
    isThere: boolean,
  ): Value | undefined {
    if (kind === "action") return null;
    return isThere && (kind === "lookup" || kind === "attribute")
      ? undefined
      : super.recall(agent, kind, name, args, isThere);
  }

  protected override replyOf(read: ReadItem): ModelReply {
    return read === this.read ? { ok: true, raw: this.completion, served: null, usage: null } : super.replyOf(read);
  }
}
