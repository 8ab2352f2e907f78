import { closeSync, existsSync, mkdirSync, openSync, writeFileSync, writeSync } from "node:fs";
import { join, resolve } from "node:path";
import type { CheckedProgram } from "@shio/boundary";
import { type Body, isUrl, type Json, type ReadItem } from "@shio/ledger";
import { type ReadRecord, readRecords } from "@shio/ledger/node";
import { unwrapReply } from "@shio/models";
import type { Train } from "@shio/parser";
import { Dict, decode, parseJson, str, toPlainJson } from "@shio/values";
import { toScript } from "../records/opening.ts";
import { Examiners, isRight } from "../training/examples.ts";
import { reward } from "../training/reward.ts";
import { TRAINING_SCRIPT } from "../training/script.ts";
import { labelsOf, readLabels } from "./labels.ts";
import { isUnentered } from "./replay.ts";
import { selectRecords } from "./selection.ts";
import { openStage } from "./tests.ts";

export interface TrainingOptions {
  output: string;
  /** The command that answers with rewards. It is written to a file, so it holds no password. */
  rewardCommand: string[];
  /** A folder or a URL, in place of the one that the `train` statement names. */
  traces?: string | undefined;
  /** The file of labels, if it is not in the usual place. */
  labels?: string | undefined;
  includeClassified?: boolean | undefined;
  vaultKey?: string | undefined;
}

export interface TrainingSet {
  records: number;
  sft: number;
  grpo: number;
  /** How many of the readings had a label. */
  labelled: number;
  /** How many records or readings were left out, by the reason. */
  leftOut: Record<string, number>;
}

/** Writes the data sets and the script for one `train` statement. Only their owner can read the data. */
export async function writeTrainingSet(
  program: CheckedProgram,
  home: string,
  train: Train,
  options: TrainingOptions,
): Promise<TrainingSet> {
  const { output, traces, labels } = options;
  const { place, targets } = selectRecords(traces ?? train.traces, home);
  if (labels !== undefined && !existsSync(labels)) throw new Error(`there is no file of labels ${labels}`);
  const sets = new DataSets(new Examiners(program), readLabels(labels ?? labelsOf(place)), options);
  try {
    for await (const found of readRecords(targets, options)) if (found.body.agent === train.agent.id) sets.add(found);
  } finally {
    sets.close();
  }
  const settings = { model: train.model, folder: process.cwd(), reward: options.rewardCommand };
  writeFileSync(join(output, "train.py"), TRAINING_SCRIPT);
  writeFileSync(join(output, "train.json"), `${JSON.stringify(settings, null, 2)}\n`);
  return sets.summary();
}

/** Gives a function from a row of `grpo.jsonl` and a completion to its reward. `folder` is the URL of a database's records. */
export async function openRewards(
  path: string,
  options: { folder?: string | undefined; vaultKey?: string | undefined } = {},
): Promise<(record: string, read: number, completion: string) => Promise<number | null>> {
  const { stage, program } = await openStage(path, { print: () => undefined });
  const examiners = new Examiners(program);
  return async (record, read, completion) => {
    for await (const found of readRecords([record], options)) {
      const script = toScript(found);
      if ("body" in script) return reward(stage, examiners, script.body, read, completion);
    }
    return null;
  };
}

class DataSets {
  private readonly sft: Rows;
  private readonly grpo: Rows;
  private readonly leftOut: TrainingSet["leftOut"] = {};
  private records = 0;
  private labelled = 0;

  constructor(
    private readonly examiners: Examiners,
    private readonly labels: ReadonlyMap<string, boolean>,
    private readonly options: TrainingOptions,
  ) {
    mkdirSync(options.output, { recursive: true });
    this.sft = new Rows(join(options.output, "sft.jsonl"));
    this.grpo = new Rows(join(options.output, "grpo.jsonl"));
  }

  add(found: ReadRecord): void {
    this.records++;
    const usable = toUsable(found, this.options.includeClassified ?? false);
    if ("obstacle" in usable) {
      this.leaveOut(`records: ${usable.obstacle}`);
      return;
    }
    const record = isUrl(found.place) ? found.file : resolve(found.file);
    for (const [index, read] of usable.body.reads.entries())
      this.addReading(usable.body, read, { record, read: index });
  }

  close(): void {
    this.sft.close();
    this.grpo.close();
  }

  summary(): TrainingSet {
    const { records, sft, grpo, labelled, leftOut } = this;
    return { records, sft: sft.count, grpo: grpo.count, labelled, leftOut };
  }

  private addReading(body: Body, read: ReadItem, origin: { record: string; read: number }): void {
    const results = this.examiners.resultsFor(body, read);
    const label = this.labels.get(`${body.id} ${origin.read}`);
    const isAgreed = label === undefined || label === isRight(results);
    const prompt = [{ role: "user", content: str(decode(read.prompt)) }];
    if (label !== undefined) this.labelled++;
    if (results.length === 0 && label !== true) this.leaveOut("readings: nothing checks it");
    if (results.length > 0 && isAgreed) this.grpo.add({ prompt, ...origin });
    if (read.cause === null && (label ?? isRight(results))) {
      this.sft.add({ prompt, completion: [{ role: "assistant", content: completionOf(read) }] });
    }
  }

  private leaveOut(why: string): void {
    this.leftOut[why] = (this.leftOut[why] ?? 0) + 1;
  }
}

function toUsable(found: ReadRecord, includeClassified: boolean): { body: Body } | { obstacle: string } {
  if (isUnentered(found)) return { obstacle: "it is not in the ledger" };
  const script = toScript(found);
  if ("obstacle" in script) return script;
  if (script.usesStandIns) return { obstacle: "hashed values were scrubbed from its text" };
  const isWithheld = !includeClassified && isClassified(found.record.body);
  return isWithheld ? { obstacle: "it holds classified data (see --include-classified)" } : script;
}

class Rows {
  count = 0;
  private readonly file: number;

  constructor(path: string) {
    this.file = openSync(path, "w", 0o600);
  }

  add(row: Json): void {
    writeSync(this.file, `${JSON.stringify(row)}\n`);
    this.count++;
  }

  close(): void {
    closeSync(this.file);
  }
}

/** Free text is labelled with every class of its run. */
function isClassified({ reads, data_policy }: Body): boolean {
  const isLabelled = (marker: Json): boolean => Object(marker).classes?.length > 0;
  return Object.keys(data_policy?.handling ?? {}).length > 0 || reads.some(({ prompt }) => isLabelled(prompt));
}

/** The reply as the prompt asks for it: no reasoning, fence or wrapper. */
function completionOf({ raw, wrapped_in }: ReadItem): string {
  const text = unwrapReply(str(decode(raw))).trim();
  const wrapper = wrapped_in === undefined ? undefined : parseJson(text);
  return wrapper instanceof Dict ? toPlainJson(wrapper.get(wrapped_in ?? "") ?? null) : text;
}
