import { spawnSync } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { CheckedProgram } from "@shio/boundary";
import { isUrl } from "@shio/ledger";
import { compileSources } from "@shio/loader";
import { sourcesAt } from "@shio/loader/node";
import type { Train } from "@shio/parser";
import { openRewards, type TrainingSet, writeTrainingSet } from "@shio/replay/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { counted, JSON_OPTION, text } from "../records/ledger.ts";
import { LABELS_OPTION } from "./label.ts";

export const command = defineCommand({
  usage: "train <file>",
  summary: "Turn records into training data, with the checks as the reward",
  options: (parser) =>
    parser
      .positional("file", { type: "string", demandOption: true, describe: "A program with a train statement" })
      .options({
        output: { ...text("The folder to write to (default: shio-train)"), alias: ["o", "out"] },
        go: { type: "boolean", describe: "Run the script too, with python3. Arguments after -- go to it" },
        "include-classified": { type: "boolean", describe: "Let classified values into the data" },
        reward: {
          type: "boolean",
          describe: "Answer lines of {record, read, completion} with rewards, as the script asks",
        },
        traces: text("The records folder or postgres:// URL, in place of the train statement's"),
        labels: LABELS_OPTION,
        json: JSON_OPTION,
      }),
  run: (args) =>
    showingFaults(args.file, async () => {
      const { file, traces, labels, includeClassified } = args;
      const vaultKey = process.env.SHIO_VAULT_KEY;
      if (args.reward) return serveRewards(file, traces, vaultKey);
      const { checked } = compileSources(sourcesAt(file));
      const sets: Written[] = [];
      for (const train of trainsOf(checked, file)) {
        const output = join(args.output ?? "shio-train", train.agent.id);
        const { command: rewardCommand, env } = rewardsFor(file, traces ?? train.traces);
        const options = { output, rewardCommand, traces, labels, includeClassified, vaultKey };
        sets.push({ output, env, set: await writeTrainingSet(checked, dirname(file), train, options) });
      }
      if (args.json) sayJson({ sets: sets.map(({ output, set }) => ({ output, ...set })) });
      else say(sets.flatMap(toLines).map(printable).join("\n"));
      if (sets.some(({ set }) => set.sft + set.grpo === 0)) return 1;
      const scriptArguments = [args["--"] ?? []].flat().map(String);
      return !args.go || sets.every((written) => runScript(written, scriptArguments)) ? 0 : 1;
    }),
});

interface Written {
  output: string;
  /** What its script needs in its environment. */
  env: Record<string, string>;
  set: TrainingSet;
}

function trainsOf({ entry }: CheckedProgram, file: string): Train[] {
  const trains = entry.module.body.filter((statement) => statement.kind === "Train");
  if (trains.length > 0) return trains;
  const hint = 'Add: train AGENT on "shio-traces" with model "publisher/name"';
  throw new UsageError(`${file} has no train statement`, hint);
}

/** The command is written to a file, so a database's password goes by the environment. */
function rewardsFor(file: string, place: string): { command: string[]; env: Written["env"] } {
  const command = [process.execPath, process.argv[1] ?? "", "train", resolve(file), "--reward"];
  if (!isUrl(place) || !URL.canParse(place)) return { command, env: {} };
  const url = new URL(place);
  const password = url.searchParams.get("password") ?? decodeURIComponent(url.password);
  url.password = "";
  for (const name of [...url.searchParams.keys()]) if (/password/i.test(name)) url.searchParams.delete(name);
  return { command: [...command, "--traces", url.href], env: password ? { PGPASSWORD: password } : {} };
}

function toLines({ output, env, set: { records, sft, grpo, labelled, leftOut } }: Written): string[] {
  const rows = `${counted(sft, "row")} in sft.jsonl and ${grpo.toLocaleString("en")} in grpo.jsonl`;
  const variables = Object.keys(env).map((name) => `${name}=… `);
  return [
    `${output}: ${rows}, from ${counted(records, "record")}${labelled > 0 ? ` and ${counted(labelled, "label")}` : ""}`,
    ...Object.entries(leftOut).map(([why, count]) => `  left out ${count} of the ${why}`),
    ...(sft + grpo > 0 ? [`  to train: ${variables.join("")}python3 ${join(output, "train.py")}`] : []),
  ];
}

function runScript({ output, env }: Written, args: string[]): boolean {
  const options = { stdio: "inherit", env: { ...process.env, ...env } } as const;
  const { status, error } = spawnSync("python3", [join(output, "train.py"), ...args], options);
  if (error) throw new UsageError("python3 cannot be started", "Training needs Python with the trl package.");
  return status === 0;
}

/** Host code may print, and only answers may reach the script. */
async function serveRewards(file: string, folder: string | undefined, vaultKey: string | undefined): Promise<ExitCode> {
  const answer = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const score = await openRewards(file, { folder, vaultKey });
  for await (const line of createInterface({ input: process.stdin })) {
    const { record, read, completion } = JSON.parse(line);
    answer(`${JSON.stringify({ reward: await score(String(record), Number(read), String(completion)) })}\n`);
  }
  return 0;
}
