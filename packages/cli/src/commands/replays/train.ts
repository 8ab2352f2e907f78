import { spawnSync } from "node:child_process";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { compileSources } from "@shio/loader";
import { sourcesAt } from "@shio/loader/node";
import { openRewards, type TrainingSet, writeTrainingSet } from "@shio/replay/node";
import { defineCommand, type ExitCode, UsageError } from "../../command.ts";
import { showingFaults } from "../../diagnostics.ts";
import { printable, say, sayJson } from "../../terminal.ts";
import { counted, JSON_OPTION, text } from "../records/ledger.ts";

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
        json: JSON_OPTION,
      }),
  run: (args) =>
    showingFaults(args.file, async () => {
      const { file, includeClassified } = args;
      const vaultKey = process.env.SHIO_VAULT_KEY;
      if (args.reward) return serveRewards(file, vaultKey);
      const { checked } = compileSources(sourcesAt(file));
      const trains = checked.entry.module.body.filter((statement) => statement.kind === "Train");
      if (trains.length === 0)
        throw new UsageError(
          `${file} has no train statement`,
          'Add: train AGENT on "shio-traces" with model "publisher/name"',
        );
      const rewardCommand = [process.execPath, process.argv[1] ?? "", "train", resolve(file), "--reward"];
      const sets: (TrainingSet & { output: string })[] = [];
      for (const train of trains) {
        const output = join(args.output ?? "shio-train", train.agent.id);
        sets.push({
          output,
          ...(await writeTrainingSet(checked, dirname(file), train, {
            output,
            rewardCommand,
            includeClassified,
            vaultKey,
          })),
        });
      }
      if (args.json) sayJson({ sets });
      else say(sets.flatMap(toLines).map(printable).join("\n"));
      if (sets.some(({ sft, grpo }) => sft + grpo === 0)) return 1;
      return args.go && !sets.every(({ output }) => runScript(output, [args["--"] ?? []].flat().map(String))) ? 1 : 0;
    }),
});

function toLines({ output, records, sft, grpo, leftOut }: TrainingSet & { output: string }): string[] {
  return [
    `${output}: ${counted(sft, "row")} in sft.jsonl and ${grpo.toLocaleString("en")} in grpo.jsonl, from ${counted(records, "record")}`,
    ...Object.entries(leftOut).map(([why, count]) => `  left out ${count} of the ${why}`),
    ...(sft + grpo > 0 ? [`  to train: python3 ${join(output, "train.py")}`] : []),
  ];
}

function runScript(output: string, args: string[]): boolean {
  const { status, error } = spawnSync("python3", [join(output, "train.py"), ...args], { stdio: "inherit" });
  if (error) throw new UsageError("python3 cannot be started", "Training needs Python with the trl package.");
  return status === 0;
}

/** Host code may print, and only answers may reach the script. */
async function serveRewards(file: string, vaultKey: string | undefined): Promise<ExitCode> {
  const answer = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const score = await openRewards(file, vaultKey);
  for await (const line of createInterface({ input: process.stdin })) {
    const { record, read, completion } = JSON.parse(line);
    answer(`${JSON.stringify({ reward: await score(String(record), Number(read), String(completion)) })}\n`);
  }
  return 0;
}
