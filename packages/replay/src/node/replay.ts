import { showPlace } from "@shio/ledger";
import { type ReadRecord, readRecords } from "@shio/ledger/node";
import { toPlatform } from "@shio/loader/node";
import { Stage } from "@shio/runtime";
import { toCaseFile } from "../cases/from-record.ts";
import { toScript } from "../records/opening.ts";
import { Playback } from "../records/playback.ts";
import { type Replay, Replayer, type ReplayOptions } from "../records/replayer.ts";
import { FolderPrograms, type ProgramChoice } from "./programs.ts";

export interface RecordsOptions extends ProgramChoice, Omit<ReplayOptions, "programs" | "platform"> {
  /** The folder in which ids are looked up. */
  folder?: string | undefined;
  vaultKey?: string | undefined;
}

export type Replayed = (Replay | { verdict: "NOT IN THE LEDGER"; why: string }) & { file: string; program: string };

const SILENT = toPlatform(".", { print: () => undefined, warn: () => undefined });

/** Replays records, each named by its file, its folder or the start of its id. */
export async function* replayRecords(targets: string[], options: RecordsOptions = {}): AsyncIterable<Replayed> {
  const replayers = new Map<string, Replayer>();
  for await (const found of readRecords(targets, options)) {
    const replayer =
      replayers.get(found.place) ??
      new Replayer({ ...options, platform: SILENT, programs: new FolderPrograms(found, options) });
    replayers.set(found.place, replayer);
    const about = { file: found.file, program: options.program ?? found.body.program.file };
    yield isUnentered(found)
      ? { ...about, verdict: "NOT IN THE LEDGER", why: "no ledger beside it vouches for it" }
      : { ...about, ...(await replayer.replay(found)) };
  }
}

/** A record as the text of a test file, without its personal data. Replaying it shows which values are classified. */
export async function caseFromRecord(target: string, options: RecordsOptions = {}): Promise<string> {
  for await (const found of readRecords([target], options)) {
    const script = toScript(found);
    if ("obstacle" in script) throw new Error(`${found.file} cannot become a case: ${script.obstacle}`);
    const { body } = script;
    const image = await new FolderPrograms(found, options).recorded(body.program);
    const stage = image && (await Stage.open(image, SILENT, new Playback(body)));
    const agent = stage?.agent(body.agent);
    if (!stage || !agent) throw new Error(`${body.program.file} has changed since this trace was written`);
    const understudy = new Playback(body, false);
    const direction = { understudy, policies: understudy.recordedPolicies(), jurisdiction: body.jurisdiction };
    const { classified } = await stage.rehearse(agent, () => understudy.inputsOf(agent), direction);
    if (understudy.gap) throw new Error(`${found.file} cannot become a case: ${understudy.gap.why}`);
    const stem = body.program.file.replace(/\.shio$/, "");
    return toCaseFile(body, classified, /^\w+$/.test(stem) ? stem : JSON.stringify(`./${stem}`));
  }
  throw new Error(`there are no records in ${showPlace(target)}`);
}

/** A signed record must be vouched for, and a plain trace has no place among signed ones. */
export function isUnentered({ record, entered, inLedgerFolder }: ReadRecord): boolean {
  return !entered && (record.integrity !== null || inLedgerFolder);
}
