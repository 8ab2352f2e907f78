import { closeSync, existsSync, mkdirSync, openSync, readdirSync, statSync, writeFileSync, writeSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { CheckedProgram } from "@shio/boundary";
import { type Body, isUrl, type Json, type ReadItem } from "@shio/ledger";
import { readRecords } from "@shio/ledger/node";
import { unwrapReply } from "@shio/models";
import type { Train } from "@shio/parser";
import { Dict, decode, parseJson, str, toPlainJson } from "@shio/values";
import { toScript } from "../records/opening.ts";
import { Examiners, isRight } from "../training/examples.ts";
import { reward } from "../training/reward.ts";
import { TRAINING_SCRIPT } from "../training/script.ts";
import { readLabels } from "./labels.ts";
import { isUnentered } from "./replay.ts";
import { openStage } from "./tests.ts";

export interface TrainingOptions {
  output: string;
  /** The command that answers with rewards. */
  rewardCommand: string[];
  includeClassified?: boolean | undefined;
  vaultKey?: string | undefined;
}

export interface TrainingSet {
  records: number;
  sft: number;
  grpo: number;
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
  const files = recordsMatching(train.traces, home);
  const examiners = new Examiners(program);
  const set: TrainingSet = { records: 0, sft: 0, grpo: 0, leftOut: {} };
  const leaveOut = (why: string): void => {
    set.leftOut[why] = (set.leftOut[why] ?? 0) + 1;
  };
  const labels = readLabels(files.folder);
  mkdirSync(options.output, { recursive: true });
  const [sft, grpo] = [new Rows(join(options.output, "sft.jsonl")), new Rows(join(options.output, "grpo.jsonl"))];
  try {
    for await (const found of readRecords(files.targets, options)) {
      if (found.body.agent !== train.agent.id) continue;
      set.records++;
      const script = isUnentered(found) ? { obstacle: "it is not in the ledger" } : toScript(found);
      if ("obstacle" in script) leaveOut(`records: ${script.obstacle}`);
      else if (script.usesStandIns) leaveOut("records: hashed values were scrubbed from its text");
      else if (isClassified(found.record.body) && !options.includeClassified)
        leaveOut("records: it holds classified data (see --include-classified)");
      else {
        for (const [index, read] of script.body.reads.entries()) {
          const results = examiners.resultsFor(script.body, read);
          const label = labels.get(`${script.body.id} ${index}`);
          const prompt = [{ role: "user", content: str(decode(read.prompt)) }];
          if (results.length === 0 && label !== true) leaveOut("readings: nothing checks it");
          if (results.length > 0 && label !== !isRight(results))
            grpo.add({ prompt, record: resolve(found.file), read: index });
          if (read.cause === null && (label ?? isRight(results)))
            sft.add({ prompt, completion: [{ role: "assistant", content: completionOf(read) }] });
        }
      }
    }
  } finally {
    for (const rows of [sft, grpo]) rows.close();
  }
  writeFileSync(join(options.output, "train.py"), TRAINING_SCRIPT);
  writeFileSync(
    join(options.output, "train.json"),
    `${JSON.stringify({ model: train.model, folder: process.cwd(), reward: options.rewardCommand }, null, 2)}\n`,
  );
  return { ...set, sft: sft.count, grpo: grpo.count };
}

/** Gives a function from a row of `grpo.jsonl` and a completion to its reward. */
export async function openRewards(
  path: string,
  vaultKey?: string,
): Promise<(record: string, read: number, completion: string) => Promise<number | null>> {
  const { stage, program } = await openStage(path, { print: () => undefined });
  const examiners = new Examiners(program);
  return async (record, read, completion) => {
    for await (const found of readRecords([record], { vaultKey })) {
      const script = toScript(found);
      if ("body" in script) return reward(stage, examiners, script.body, read, completion);
    }
    return null;
  };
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

/** A folder, or a folder and a pattern of names in it; from the current folder, or else from the program's. */
function recordsMatching(pattern: string, home: string): { folder: string; targets: string[] } {
  if (isUrl(pattern))
    throw new Error("a train statement names a folder; copy a database's ledger into one with shio export");
  const hasWildcard = /[*?]/.test(basename(pattern));
  const place = [".", home]
    .map((base) => join(resolve(base, hasWildcard ? dirname(pattern) : pattern)))
    .find((path) => existsSync(path));
  if (place === undefined) throw new Error(`no records match "${pattern}"`);
  if (!hasWildcard) return { folder: statSync(place).isDirectory() ? place : dirname(place), targets: [place] };
  const wanted = new RegExp(
    `^${basename(pattern)
      .replace(/[^\w*?]/g, "\\$&")
      .replaceAll("*", ".*")
      .replaceAll("?", ".")}$`,
  );
  const names = readdirSync(place).filter((name) => wanted.test(name) && name.endsWith(".json"));
  return { folder: place, targets: names.sort().map((name) => join(place, name)) };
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
