import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { atLeast, interleave, type Row, SHIO, type Suite, time, withScratch } from "../harness.ts";
import { engines, installPeers } from "./engines.ts";

/** The runtime was tuned on `programs`. The others show what carries over, and have only their full size. */
export const suite: Suite = async ({ quick }) => {
  const rows = [await checksAndRule(quick)];
  for (const set of quick ? ["programs"] : ["programs", "untuned"]) {
    rows.push(await withScratch((folder) => plainComputation(set, join(folder, "program.shio"), quick)));
  }
  return rows;
};

async function checksAndRule(quick: boolean): Promise<Row> {
  installPeers();
  const agree = agreement("loan.shio");
  const contender = (name: string) => (): number => {
    const args = [...process.execArgv, join(import.meta.dirname, "worker.ts"), name, quick ? "150" : "1500"];
    const { microseconds, answers } = JSON.parse(output(process.execPath, ...args));
    agree(answers);
    return microseconds;
  };
  const contenders = Object.fromEntries(Object.keys(engines).map((name) => [name, contender(name)]));
  const figures = await interleave(quick ? 1 : 5, contenders);
  const { Shio = Number.NaN, ...peers } = figures;
  const targets = [atLeast("times the fastest peer", Math.min(...Object.values(peers)) / Shio, 5)];
  return { work: "Six checks and a rule on given inputs, nothing written", unit: "µs", figures, targets };
}

async function plainComputation(set: string, file: string, quick: boolean): Promise<Row> {
  const folder = join(import.meta.dirname, set);
  const startUp = await race(file, "pass", quick ? 3 : 9);
  const figures: Record<string, number> = {};
  for (const name of readdirSync(folder)) {
    const source = readFileSync(join(folder, name), "utf8").replace("SCALE = 10", `SCALE = ${quick ? 2 : 20}`);
    const { shio, python } = await race(file, source, quick ? 1 : 5);
    figures[basename(name, ".shio")] = (python - startUp.python) / (shio - startUp.shio);
  }
  const ratios = Object.values(figures);
  const mean = ratios.reduce((product, ratio) => product * ratio) ** (1 / ratios.length);
  const targets = [atLeast("geometric mean", mean, 2), atLeast("slowest", Math.min(...ratios), 0.5)];
  return {
    work: `Plain computation (${set}): whole processes, less an empty program`,
    unit: "× CPython",
    figures,
    targets,
  };
}

/** Times the same file under both. */
function race(file: string, source: string, rounds: number): Promise<Record<"shio" | "python", number>> {
  writeFileSync(file, source);
  const agree = agreement(source);
  return interleave(rounds, {
    shio: () => time(() => agree(output(process.execPath, SHIO, "run", file))),
    python: () => time(() => agree(output("python3", file))),
  });
}

/** Gives a function that throws unless it is always given the same answer. */
function agreement(subject: string): (answer: string) => void {
  const answers = new Set<string>();
  return (answer) => {
    if (answers.add(answer).size > 1) throw new Error(`the contenders disagree on ${subject}`);
  };
}

function output(command: string, ...args: string[]): string {
  return execFileSync(command, args, { encoding: "utf8" });
}
