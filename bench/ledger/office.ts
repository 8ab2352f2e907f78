import { execFileSync } from "node:child_process";
import { copyFileSync, opendirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { peakMemory, reportingMemory, SHIO, shioLang } from "../harness.ts";
import type { Job } from "./worker.ts";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const LIBRARY = new URL("../../dist/index.js", import.meta.url).href;

/** Long enough to give a vault of about 4 KB. */
const STATEMENT = `Account holder: Meera Rao\nsalary credit 5200.00\n${"card payment, grocery, 41.20\n".repeat(32)}`;

export const PUBLIC_KEY = "keys/shio-signing.pub";

/** A scratch folder with a key and a program, and the ways to run each contender there in a process of its own. */
export class Office {
  private readonly peerCommand = join(shioLang(), "shio");
  private folders = 0;

  constructor(private readonly home: string) {
    const bundle = { bundle: true, format: "esm", platform: "node" } as const;
    const outfile = join(home, "worker.mjs");
    buildSync({
      ...bundle,
      entryPoints: [here("worker.ts")],
      outfile,
      conditions: ["shio-source"],
      external: ["fs-native-extensions"],
    });
    copyFileSync(here("loan.shio"), join(home, "loan.shio"));
    this.shio("keygen", "keys");
  }

  newFolder(): string {
    return `records-${this.folders++}`;
  }

  /** Microseconds for each decision. */
  decide(folder: string, count: number, concurrency: number, warmUp = 0): number {
    const program = { library: LIBRARY, program: "loan.shio", statement: STATEMENT };
    return this.work({ name: "decide", ...program, folder, count, concurrency, warmUp });
  }

  /** Microseconds for each decision. */
  peerDecide(folder: string, count: number): number {
    return Number(this.peer("run", "--traces", folder, "loan.shio", `${count}`, STATEMENT));
  }

  work(job: Job): number {
    // Or one contender would pay for writing out what the one before it left unflushed.
    if (process.platform !== "win32") execFileSync("sync");
    return Number(this.run(process.execPath, ["worker.mjs", JSON.stringify(job)]));
  }

  /** Throws unless the command exits with 0. */
  shio(...args: string[]): string {
    return this.run(process.execPath, [SHIO, ...args]);
  }

  peer(...args: string[]): string {
    return this.run(this.peerCommand, args);
  }

  /** The command's peak resident memory, in MB. */
  memoryOf(...args: string[]): number {
    return peakMemory(this.run(process.execPath, [...reportingMemory(), SHIO, ...args]));
  }

  /** The names of some records in a folder. */
  records(folder: string, count: number): string[] {
    const directory = opendirSync(join(this.home, folder));
    const names: string[] = [];
    for (let entry = directory.readSync(); entry && names.length < count; entry = directory.readSync()) {
      if (entry.name.startsWith("assess-")) names.push(entry.name);
    }
    directory.closeSync();
    return names;
  }

  private run(program: string, args: string[]): string {
    const env = { PATH: process.env.PATH, SHIO_ACTOR: "bench", SHIO_SIGNING_KEY: "keys/shio-signing.key" };
    return execFileSync(program, args, { cwd: this.home, env, encoding: "utf8" });
  }
}
