// Every command and library entry, on an input and on one a tenth of its size. BENCH_RECORDS=1000000 takes the ledger to a million.

import { spawnSync } from "node:child_process";
import { mkdirSync, opendirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { atMost, counted, peakMemory, type Row, reportingMemory, SHIO, type Suite, withScratch } from "../harness.ts";
import { HOSTS } from "./hosts.ts";
import { WORKLOADS, type Workload } from "./workloads.ts";

const ENV = { PATH: process.env.PATH, SHIO_ACTOR: "bench", SHIO_SIGNING_KEY: "keys/shio-signing.key" };

interface Cost {
  ms: number;
  mb: number;
}

/** It has no quick form, since growth shows only on large inputs. */
export const suite: Suite = async ({ quick }) => {
  const rows: Row[] = [];
  for (const workload of quick ? [] : WORKLOADS) rows.push(await growthOf(workload));
  return rows;
};

async function growthOf(workload: Workload): Promise<Row> {
  const { size } = workload;
  const small = await costsOf(workload, size / 10);
  const large = await costsOf(workload, size);
  const names = workload.commands.map((command) => command.split(" ", command.startsWith("policy") ? 2 : 1).join(" "));
  const ratios = small.map(({ ms }, index) => (large[index]?.ms ?? 0) / ms);
  const worst = Math.max(...ratios);
  return {
    work: `${counted(size)} ${workload.what}: whole commands, with their peak memory`,
    unit: "ms",
    figures: Object.fromEntries(large.map(({ ms, mb }, index) => [`${names[index]} (${Math.round(mb)} MB)`, ms])),
    targets: [atMost(`times the cost of a tenth, at worst (${names[ratios.indexOf(worst)]})`, worst, 12)],
  };
}

function costsOf({ files, commands }: Workload, size: number): Promise<Cost[]> {
  return withScratch(async (home) => {
    for (const [path, text] of Object.entries({ ...files(size), ...HOSTS })) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), text);
    }
    costOf(home, "keygen keys");
    return commands.map((command) => costOf(home, command));
  });
}

function costOf(home: string, command: string): Cost {
  const args = command.split(" ").map((word) => (word === "RECORD" ? firstRecord(home) : word));
  const script = command.startsWith("host") ? [] : [SHIO];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, [...reportingMemory("stderr"), ...script, ...args], {
    cwd: home,
    env: ENV,
    encoding: "utf8",
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`shio ${command} exited with ${status}: ${stderr}`);
  return { ms, mb: peakMemory(stderr) };
}

function firstRecord(home: string): string {
  const folder = opendirSync(join(home, "records"));
  let entry = folder.readSync();
  while (entry && !entry.name.endsWith(".json")) entry = folder.readSync();
  folder.closeSync();
  return `records/${entry?.name}`;
}
