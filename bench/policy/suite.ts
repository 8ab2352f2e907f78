import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { atLeast, atMost, interleave, SHIO, type Suite, shioLang, time, withScratch } from "../harness.ts";

/** shio-lang's cost of writing grows with its ledger, so it is given a small one. */
const FULL = { rounds: 5, peer: 5000, small: 20_000, large: 200_000 };
const QUICK = { rounds: 1, peer: 300, small: 2000, large: 6000 };

const REPORT_MEMORY = `data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))`;
const ENV = { PATH: process.env.PATH, SHIO_ACTOR: "bench", SHIO_SIGNING_KEY: "keys/shio-signing.key" };

/** The commands are timed whole, start-up included. Each throws unless every record passes. */
export const suite: Suite = ({ quick }) =>
  withScratch(async (home) => {
    const { rounds, peer, small, large } = quick ? QUICK : FULL;
    const run = (program: string, ...args: string[]): string =>
      execFileSync(program, [...args, "--policies", "policies"], { cwd: home, env: ENV, encoding: "utf8" });
    const ours = (...args: string[]): string => run(process.execPath, SHIO, ...args);
    const theirs = (...args: string[]): string => run(join(shioLang(), "shio"), ...args);
    const each = async (count: number, work: () => unknown): Promise<number> => ((await time(work)) * 1000) / count;
    const memoryOf = (folder: string): number =>
      Number(run(process.execPath, "--import", REPORT_MEMORY, SHIO, "audit", folder).trim().split("\n").at(-1)) / 1024;

    furnish(home);
    theirs("run", "--traces", "peer", "gold.shio", `${peer}`);
    ours("run", "--traces", "small", "many.shio", `${small}`);
    ours("run", "--traces", "large", "many.shio", `${large}`);
    const figures = await interleave(rounds, {
      Shio: () => each(small, () => ours("audit", "small")),
      "shio-lang": () => each(peer, () => theirs("audit", "peer")),
      "floor (read and parse the files)": () => each(small, () => readAll(join(home, "small"))),
    });
    const [few, many] = [memoryOf("small"), memoryOf("large")];
    return [
      {
        work: `shio audit, for each of ${counted(small)} records (shio-lang: ${counted(peer)})`,
        unit: "µs",
        figures,
        targets: [atLeast("times as fast as shio-lang", figures["shio-lang"] / figures.Shio, 5)],
      },
      {
        work: "shio audit, peak memory",
        unit: "MB",
        figures: { [`${counted(small)} records`]: few, [`${counted(large)} records`]: many },
        targets: [atMost("times the memory", many / few, 1.5)],
      },
    ];
  });

function furnish(home: string): void {
  mkdirSync(join(home, "policies"));
  for (const path of ["gold.shio", "many.shio", "policies/bank.policy"]) {
    copyFileSync(new URL(path, import.meta.url), join(home, path));
  }
  execFileSync(process.execPath, [SHIO, "keygen", "keys"], { cwd: home });
}

function readAll(folder: string): void {
  for (const name of readdirSync(join(folder, "vault"))) {
    for (const path of [name, `vault/${name}`]) JSON.parse(readFileSync(`${folder}/${path}`, "utf8"));
  }
}

function counted(count: number): string {
  return count.toLocaleString("en");
}
