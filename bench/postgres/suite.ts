// It starts a PostgreSQL of its own, with default settings, in the system's temporary folder: set TMPDIR to a real disk.
// .ci/install/postgres.sh installs the programs. At full size this takes about five minutes, and 5 GB.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Postgres } from "../../packages/postgres/test/support/servers.ts";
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
  time,
  withScratch,
} from "../harness.ts";
import type { Job, Load } from "./worker.ts";

const FULL = { rounds: 5, sample: 12_800, small: 50_000, large: 400_000 };
const QUICK = { rounds: 1, sample: 640, small: 640, large: 2000 };

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const PROGRAM = here("../ledger/loan.shio");

type Sizes = typeof FULL;

export const suite: Suite = ({ quick }) =>
  withScratch(async (home) => {
    const server = await Postgres.start();
    try {
      const [site, sizes] = [new Site(home, server), quick ? QUICK : FULL];
      await site.shio("keygen", "keys");
      await site.shio("schema", server.url());
      await site.decide({ count: sizes.small, concurrency: 64, warmUp: 0 }, "small");
      const rows = [await deciding(site, sizes, 64)];
      if (!quick) rows.push(await deciding(site, sizes, 1), await spreading(site, sizes));
      return [...rows, ...(await verifying(site, sizes))];
    } finally {
      await server.stop();
    }
  });

async function deciding(site: Site, { rounds, sample }: Sizes, concurrency: number): Promise<Row> {
  const count = concurrency === 1 ? sample / 8 : sample;
  const load = { count, concurrency, warmUp: count };
  const figures = await interleave(rounds, {
    Shio: () => site.decide(load),
    "Shio, with idempotency keys": () => site.decide(load, undefined, true),
    "Shio's ledger, given the records": () => site.append(load),
    "plain batched inserts": () => site.insert(load),
  });
  const share = figures["plain batched inserts"] / figures.Shio;
  return {
    work: `A signed, vaulted decision committed to PostgreSQL, concurrency ${concurrency}`,
    unit: "µs",
    figures,
    targets: concurrency === 64 ? [atLeast("of the throughput of plain inserts", share, 0.5)] : [],
  };
}

/** Only a machine with cores to spare can show what a second chain adds. */
async function spreading(site: Site, { rounds, sample }: Sizes): Promise<Row> {
  const load = { count: sample, concurrency: 64, warmUp: sample };
  const together = async (ledgers: string[]): Promise<number> =>
    Math.max(...(await Promise.all(ledgers.map((ledger) => site.decide(load, ledger))))) / ledgers.length;
  const figures = await interleave(rounds, {
    "one ledger": () => together(Array(2).fill(site.newLedger())),
    "a ledger each": () => together([site.newLedger(), site.newLedger()]),
  });
  return { work: "The same from two processes, each at concurrency 64", unit: "µs", figures, targets: [] };
}

async function verifying(site: Site, { small, large }: Sizes): Promise<Row[]> {
  await site.decide({ count: large, concurrency: 256, warmUp: 0 }, "large");
  const [few, many] = [await site.verify("small"), await site.verify("large")];
  const [atFew, atMany] = [`${counted(small)} records`, `${counted(large)} records`];
  return [
    {
      work: "shio verify in PostgreSQL, for each record",
      unit: "µs",
      figures: { [atFew]: (few.ms * 1000) / small, [atMany]: (many.ms * 1000) / large },
      targets: [],
    },
    {
      work: "shio verify in PostgreSQL, peak memory",
      unit: "MB",
      figures: { [atFew]: few.megabytes, [atMany]: many.megabytes },
      targets: [
        atMost("MB", many.megabytes, 300),
        atMost("times that of the smaller ledger", many.megabytes / few.megabytes, 1.5),
      ],
    },
  ];
}

/** A scratch folder with a key, and the ways to run each contender against the server in a process of its own. */
class Site {
  private ledgers = 0;

  constructor(
    private readonly home: string,
    private readonly server: Postgres,
  ) {}

  newLedger(): string {
    return `ledger-${this.ledgers++}`;
  }

  /** Microseconds for each decision. */
  decide(load: Load, ledger = this.newLedger(), keyed = false): Promise<number> {
    const [store, warmUpStore] = [this.server.url({ ledger }), this.server.url({ ledger: this.newLedger() })];
    return this.work({ name: "decide", program: PROGRAM, store, warmUpStore, keyed, load });
  }

  append(load: Load): Promise<number> {
    const [store, warmUpStore] = [
      this.server.url({ ledger: this.newLedger() }),
      this.server.url({ ledger: this.newLedger() }),
    ];
    return this.work({ name: "append", program: PROGRAM, store, warmUpStore, load });
  }

  insert(load: Load): Promise<number> {
    return this.work({ name: "insert", database: this.server.url(), from: "small", to: this.newLedger(), load });
  }

  async verify(ledger: string): Promise<{ ms: number; megabytes: number }> {
    let output = "";
    const ms = await time(async () => {
      output = await this.node(...reportingMemory(), SHIO, "verify", this.server.url({ ledger }));
    });
    return { ms, megabytes: peakMemory(output) };
  }

  shio(...args: string[]): Promise<string> {
    return this.node(SHIO, ...args);
  }

  private async work(job: Job): Promise<number> {
    // Or one contender would pay for writing out what the one before it left.
    await this.server.sql("CHECKPOINT");
    return Number(
      await this.node(
        "--conditions=shio-source",
        "--import",
        import.meta.resolve("tsx"),
        here("worker.ts"),
        JSON.stringify(job),
      ),
    );
  }

  private async node(...args: string[]): Promise<string> {
    const env = { PATH: process.env.PATH, SHIO_ACTOR: "bench", SHIO_SIGNING_KEY: "keys/shio-signing.key" };
    return (await promisify(execFile)(process.execPath, args, { cwd: this.home, env })).stdout;
  }
}
