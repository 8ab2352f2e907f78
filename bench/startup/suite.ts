import { execFileSync } from "node:child_process";
import { atMost, interleave, SHIO, type Suite, time, withScratch } from "../harness.ts";

export const suite: Suite = ({ quick }) =>
  withScratch(async (cwd) => {
    const node = (...args: string[]): Promise<number> => time(() => execFileSync(process.execPath, args, { cwd }));
    await node(SHIO, "new", ".");
    const figures = await interleave(quick ? 5 : 21, {
      "bare Node": () => node("-e", ""),
      "shio check": () => node(SHIO, "check", "agent.shio"),
      "shio run": () => node(SHIO, "run", "agent.shio"),
    });
    const targets = [
      atMost("check, ms over bare Node", figures["shio check"] - figures["bare Node"], 100),
      atMost("run, ms over bare Node", figures["shio run"] - figures["bare Node"], 200),
    ];
    return [{ work: "The command, on the starter", unit: "ms", figures, targets }];
  });
