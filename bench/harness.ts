import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export interface BenchOptions {
  /** Small sizes, so that the whole benchmark takes under a minute. */
  quick: boolean;
}

/** What `bench/<name>/suite.ts` exports as `suite`. */
export type Suite = (options: BenchOptions) => Promise<Row[]>;

export interface Row {
  work: string;
  unit: string;
  /** By contender. */
  figures: Record<string, number>;
  targets: Target[];
}

export interface Target {
  claim: string;
  measured: number;
  bound: string;
  met: boolean;
}

export const SHIO = fileURLToPath(new URL("../bin/shio.js", import.meta.url));

/** Node's arguments for a script that ends by printing its peak memory, which `peakMemory` reads. */
export function reportingMemory(to: "stdout" | "stderr" = "stdout"): string[] {
  const report = `process.${to}.write("\\n" + process.resourceUsage().maxRSS)`;
  return ["--import", `data:text/javascript,process.on("exit", () => ${report})`];
}

/** In MB. */
export function peakMemory(output: string): number {
  return Number(output.slice(output.lastIndexOf("\n"))) / 1024;
}

export function counted(count: number): string {
  return count.toLocaleString("en");
}

export function atLeast(claim: string, measured: number, least: number): Target {
  return { claim, measured, bound: `at least ${least}`, met: measured >= least };
}

export function atMost(claim: string, measured: number, most: number): Target {
  return { claim, measured, bound: `at most ${most}`, met: measured <= most };
}

/** Lets the contenders take turns, so that noise falls on all alike, and gives the median of each one's figures. */
export async function interleave<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<() => number | Promise<number>>(contenders);
  const samples = entries.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, [, measure]] of entries.entries()) samples[index]?.push(await measure());
  }
  // The keys are those of `contenders`.
  return Object.fromEntries(entries.map(([name], index) => [name, median(samples[index] ?? [])])) as Record<
    Name,
    number
  >;
}

export function median(samples: readonly number[]): number {
  return samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? Number.NaN;
}

/** In milliseconds. */
export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A folder beside the checkout's own files, since a temporary directory may be held in memory and never flush. */
export async function withScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const parent = fileURLToPath(new URL("../.cache", import.meta.url));
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The `bin` folder of a virtual environment that holds shio-lang, which is installed on first use. */
export function shioLang(): string {
  const home = join(process.env.SHIO_TOOLS ?? join(homedir(), ".cache", "shio-tools"), "shio-lang");
  if (!existsSync(join(home, "bin", "shio"))) {
    execFileSync("python3", ["-m", "venv", home]);
    execFileSync(join(home, "bin", "pip"), ["install", "--quiet", "shio-lang[regulated]"]);
  }
  return join(home, "bin");
}
