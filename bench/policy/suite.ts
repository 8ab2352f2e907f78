import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  atLeast,
  atMost,
  counted,
  interleave,
  peakMemory,
  type Row,
  reportingMemory,
  SHIO,
  type Suite,
  shioLang,
  time,
  withScratch,
} from "../harness.ts";

/** shio-lang's cost of writing grows with its ledger, so it is given a small one. */
const FULL = { rounds: 3, peer: 5000, small: 20_000, large: 200_000 };
const QUICK = { rounds: 1, peer: 150, small: 1000, large: 2000 };

const ENV = { PATH: process.env.PATH, SHIO_ACTOR: "bench", SHIO_SIGNING_KEY: "keys/shio-signing.key" };
const POLICIES = ["--policies", "policies"];
const day = (offset: number): string => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
const FLAGS: Record<string, () => string[]> = {
  audit: () => POLICIES,
  monitor: () => [],
  evidence: () => [
    ...POLICIES,
    "--from",
    day(-1),
    "--to",
    day(1),
    "--pubkey",
    "keys/shio-signing.pub",
    "-o",
    randomUUID(),
  ],
};

/** The commands are timed whole, start-up included. `audit` and `evidence` throw unless every record passes. */
export const suite: Suite = ({ quick }) =>
  withScratch(async (home) => {
    const { rounds, peer, small, large } = quick ? QUICK : FULL;
    const run = (program: string, ...args: string[]): string =>
      execFileSync(program, args, { cwd: home, env: ENV, encoding: "utf8" });
    const ours = (...args: string[]): string => run(process.execPath, SHIO, ...args);
    const theirs = (...args: string[]): string => run(join(shioLang(), "shio"), ...args);
    const each = async (count: number, work: () => unknown): Promise<number> => ((await time(work)) * 1000) / count;
    const memoryOf = (args: string[]): number => peakMemory(run(process.execPath, ...reportingMemory(), SHIO, ...args));

    furnish(home);
    theirs("run", ...POLICIES, "--traces", "peer", "gold.shio", `${peer}`);
    ours("run", ...POLICIES, "--traces", "small", "many.shio", `${small}`);
    ours("run", ...POLICIES, "--traces", "large", "many.shio", `${large}`);
    const rows: Row[] = [];
    for (const [command, flags] of Object.entries(FLAGS)) {
      const over = (folder: string): string[] => [command, folder, ...flags()];
      const figures = await interleave(rounds, {
        Shio: () => each(small, () => ours(...over("small"))),
        "shio-lang": () => each(peer, () => theirs(...over("peer"))),
        "floor (read and parse the files)": () =>
          each(small, () => readAll(join(home, "small"), command !== "monitor")),
      });
      const [few, many] = [memoryOf(over("small")), memoryOf(over("large"))];
      rows.push(
        {
          work: `shio ${command}, for each of ${counted(small)} records (shio-lang: ${counted(peer)})`,
          unit: "µs",
          figures,
          targets: [atLeast("times as fast as shio-lang", figures["shio-lang"] / figures.Shio, 5)],
        },
        {
          work: `shio ${command}, peak memory`,
          unit: "MB",
          figures: { [`${counted(small)} records`]: few, [`${counted(large)} records`]: many },
          targets: [atMost("times the memory", many / few, 1.5)],
        },
      );
    }
    return rows;
  });

function furnish(home: string): void {
  mkdirSync(join(home, "policies"));
  for (const path of ["gold.shio", "many.shio", "policies/bank.policy"]) {
    copyFileSync(new URL(path, import.meta.url), join(home, path));
  }
  execFileSync(process.execPath, [SHIO, "keygen", "keys"], { cwd: home });
}

function readAll(folder: string, withVaults: boolean): void {
  for (const name of readdirSync(join(folder, "vault"))) {
    for (const path of withVaults ? [name, `vault/${name}`] : [name])
      JSON.parse(readFileSync(`${folder}/${path}`, "utf8"));
  }
}
