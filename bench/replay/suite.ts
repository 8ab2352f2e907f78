import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { atLeast, interleave, SHIO, type Suite, shioLang, time, withScratch } from "../harness.ts";

const FULL = { rounds: 5, peer: 500, ours: 10_000 };
const QUICK = { rounds: 1, peer: 20, ours: 500 };
const ENV = { PATH: process.env.PATH, SHIO_ACTOR: "bench", SHIO_SIGNING_KEY: "keys/shio-signing.key" };

/** shio-lang replays one record for each call of its command. This calls it for each in one process, without start-up. */
const PEER_LOOP = `
import glob, sys, time
from importlib.metadata import entry_points
main = entry_points(group="console_scripts")["shio"].load()
start = time.perf_counter()
for path in glob.glob("peer/sanction-*.json"):
    sys.argv = ["shio", "replay", path, "--program", "gold.shio"]
    try:
        main()
    except SystemExit as end:
        assert not end.code
print(time.perf_counter() - start)`;

/** Shio's command is timed whole, start-up included. */
export const suite: Suite = ({ quick }) =>
  withScratch(async (cwd) => {
    const { rounds, peer, ours } = quick ? QUICK : FULL;
    const run = (program: string, ...args: string[]): string =>
      execFileSync(program, args, { cwd, env: ENV, encoding: "utf8" });
    const shio = (...args: string[]): string => run(process.execPath, SHIO, ...args);
    furnish(cwd);
    shio("keygen", "keys");
    shio("run", "gold.shio", `${ours}`, "--traces", "ours", "--policies", "policies");
    run(join(shioLang(), "shio"), "run", "--traces", "peer", "--policies", "policies", "gold.shio", `${peer}`);
    const each = async (...flags: string[]): Promise<number> => {
      const elapsed = await time(() =>
        reproduced(shio("replay", "ours", ...flags), `${ours.toLocaleString("en")}  REPRODUCED`, 1),
      );
      return (elapsed * 1000) / ours;
    };
    const figures = await interleave(rounds, {
      Shio: () => each(),
      "Shio, impact under --policies": () => each("--policies", "policies"),
      "shio-lang, in one process": () => {
        const printed = reproduced(run(join(shioLang(), "python"), "-c", PEER_LOOP), "REPRODUCED", peer);
        return (Number(printed.trim().split("\n").at(-1)) * 1e6) / peer;
      },
    });
    const slower = Math.max(figures.Shio, figures["Shio, impact under --policies"]);
    const targets = [atLeast("times as fast as shio-lang", figures["shio-lang, in one process"] / slower, 10)];
    return [
      {
        work: `Replay, for each of ${ours.toLocaleString("en")} records (shio-lang: ${peer})`,
        unit: "µs",
        figures,
        targets,
      },
    ];
  });

function furnish(folder: string): void {
  mkdirSync(join(folder, "policies"));
  copyFileSync(new URL("gold.shio", import.meta.url), join(folder, "gold.shio"));
  copyFileSync(new URL("gold.policy", import.meta.url), join(folder, "policies", "gold.policy"));
}

function reproduced(printed: string, words: string, times: number): string {
  if (printed.split(words).length !== times + 1)
    throw new Error(`not every record was reproduced:\n${printed.slice(0, 500)}`);
  return printed;
}
