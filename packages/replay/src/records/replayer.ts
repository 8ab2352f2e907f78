import type { Body, Json } from "@shio/ledger";
import type { PolicySet } from "@shio/policy";
import { type Platform, type ProgramImage, type Rehearsal, ShioError, Stage } from "@shio/runtime";
import { compare, type Difference, endingOf, type Side } from "./compare.ts";
import { type OpenedRecord, toScript } from "./opening.ts";
import { type Gap, Playback } from "./playback.ts";

type Stamp = Body["program"];

/** Where a replay gets its programs. Each method gives the same object for the same program. */
export interface Programs {
  /** The program that made the decision; undefined when it can no longer be had. */
  recorded(stamp: Stamp): Promise<ProgramImage | undefined>;
  /** The one to replay, and the files in which it differs from the recorded one. */
  wanted(stamp: Stamp): Promise<{ image: ProgramImage; changed: readonly string[] }>;
}

export interface ReplayOptions {
  programs: Programs;
  /** It is used for hashes and salts only. */
  platform: Platform;
  allowChanged?: boolean | undefined;
  /** Tables are taken from these, and not from the record. */
  policies?: PolicySet | undefined;
  /** The date and the jurisdiction whose tables apply, where not the record's. */
  at?: string | undefined;
  jurisdiction?: string | undefined;
}

export type Replay =
  | {
      verdict: "REPRODUCED" | "DIFFERS";
      differences: Difference[];
      /** With classified values sealed. */
      before: Json;
      after: Json;
      counts: { answers: number; checks: number; rules: number };
      usesStandIns: boolean;
      changed: readonly string[];
    }
  | { verdict: "NO ANSWER" | "PROMPT CHANGED" | "CANNOT REPLAY" | "PROGRAM CHANGED"; why: string };

/** Records of one program that loaded with other arguments or files each need it loaded again. */
const MOST_STAGES = 64;

/** Runs decisions again from their records. It reaches no model or host, and writes nothing. */
export class Replayer {
  private readonly stages = new Map<ProgramImage, Map<string, Promise<Stage>>>();

  constructor(private readonly options: ReplayOptions) {}

  async replay(opened: OpenedRecord): Promise<Replay> {
    const script = toScript(opened);
    if ("obstacle" in script) return { verdict: "CANNOT REPLAY", why: script.obstacle };
    const { image, changed } = await this.options.programs.wanted(script.body.program);
    if (changed.length > 0 && !this.options.allowChanged) {
      return {
        verdict: "PROGRAM CHANGED",
        why: `${changed.join(", ")} changed since; use --recorded or --allow-changed`,
      };
    }
    const recorded: Side = { body: script.body, shown: () => opened.record.body };
    const haveFields = !(await this.hadPlainDicts(recorded, changed.length === 0 ? image : undefined));
    const basis = script.usesStandIns ? await this.onStandIns(recorded, haveFields) : script.body;
    if (typeof basis === "string") return { verdict: "CANNOT REPLAY", why: basis };
    const playback = new Playback(basis);
    const result = await this.rehearse(image, basis, playback, haveFields, this.options);
    if ("kind" in result)
      return { verdict: result.kind === "no-answer" ? "NO ANSWER" : "PROMPT CHANGED", why: result.why };
    const differences = compare(recorded, { body: result.body, shown: result.masked });
    const before = endingOf(opened.record.body);
    return {
      verdict: differences.length > 0 ? "DIFFERS" : "REPRODUCED",
      differences,
      before,
      after: differences.some(({ what }) => what === "outcome") ? endingOf(result.masked()) : before,
      counts: { answers: playback.answersUsed, checks: result.body.checks.length, rules: result.body.rules.length },
      usesStandIns: script.usesStandIns,
      changed,
    };
  }

  /** A record does not say whether a dict among its inputs was of a declared type. What its program did with it may. */
  private async hadPlainDicts(recorded: Side, unchanged: ProgramImage | undefined): Promise<boolean> {
    const { inputs, program } = recorded.body;
    if (!Object.values(inputs).some(holdsDict)) return false;
    // The kept source may not have been copied with the records, and this replay can do without it.
    const image = unchanged ?? (await this.options.programs.recorded(program).catch(() => undefined));
    if (!image || (await this.reproduce(image, recorded, true))) return false;
    return (await this.reproduce(image, recorded, false)) !== undefined;
  }

  /** The body of a run that comes out as the recorded one did, prompts apart. */
  private async reproduce(image: ProgramImage, recorded: Side, haveFields: boolean): Promise<Body | undefined> {
    const result = await this.rehearse(image, recorded.body, new Playback(recorded.body, false), haveFields, {});
    if ("kind" in result) return undefined;
    return compare(recorded, { body: result.body, shown: () => result.body }).length === 0 ? result.body : undefined;
  }

  /** Stand-ins count only if the recorded program reproduces on them. What it then asks is what to compare prompts with. */
  private async onStandIns(recorded: Side, haveFields: boolean): Promise<Body | string> {
    const { body } = recorded;
    const image = await this.options.programs.recorded(body.program);
    if (!image)
      return "it has hashed values, and the program that made it is not kept, so its stand-ins cannot be tried";
    const again = await this.reproduce(image, recorded, haveFields);
    if (!again) return "it has hashed values, and its program does not reproduce on their stand-ins";
    return {
      ...body,
      reads: body.reads.map((read, index) => ({ ...read, prompt: again.reads[index]?.prompt ?? null })),
    };
  }

  private async rehearse(
    image: ProgramImage,
    body: Body,
    understudy: Playback,
    haveFields: boolean,
    { policies: set, at, jurisdiction }: Partial<ReplayOptions>,
  ): Promise<Rehearsal | Gap> {
    const policies = set
      ? { inForce: (time: number, place: string | null) => set.inForce(at ?? time, place) }
      : understudy.recordedPolicies();
    try {
      const stage = await this.stageOf(image, body);
      const agent = stage.agent(body.agent);
      if (!agent) return { kind: "no-answer", why: `the program has no agent '${body.agent}'` };
      const direction = { understudy, policies, jurisdiction: jurisdiction ?? body.jurisdiction };
      const rehearsal = await stage.rehearse(agent, () => understudy.inputsOf(agent, haveFields), direction);
      return understudy.gap ?? rehearsal;
    } catch (error) {
      if (!(error instanceof ShioError)) throw error;
      const isOurs = error.type === "LookupError" || error.type === "RegulatedError" || error.place === null;
      return (
        understudy.gap ?? {
          kind: "no-answer",
          why: isOurs ? error.detail : `its top level raised ${error.type}, at line ${error.place?.line}`,
        }
      );
    }
  }

  private stageOf(image: ProgramImage, body: Body): Promise<Stage> {
    const stages = this.stages.get(image) ?? new Map<string, Promise<Stage>>();
    this.stages.set(image, stages);
    const learnt = JSON.stringify(body.journal.filter(({ agent }) => agent === ""));
    const stage = stages.get(learnt) ?? Stage.open(image, this.options.platform, new Playback(body));
    if (stages.size >= MOST_STAGES) stages.clear();
    stages.set(learnt, stage);
    return stage;
  }
}

function holdsDict(value: Json): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsDict);
  if ("$source" in value || "$model" in value) return false;
  return Object.entries(value).some(([key, item]) => key[0] !== "$" || holdsDict(item));
}
