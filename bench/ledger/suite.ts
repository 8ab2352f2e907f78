// At full size this takes about twenty minutes, and 15 GB of disk.

import { startConsole } from "@shio/console";
import { atLeast, atMost, counted, interleave, type Row, type Suite, time, withScratch } from "../harness.ts";
import { Office, PUBLIC_KEY } from "./office.ts";

const FULL = { rounds: 5, sample: 5000, small: 1000, peer: 10_000, medium: 100_000, large: 1_000_000 };
const QUICK = { rounds: 1, sample: 192, small: 64, peer: 100, medium: 1000, large: 1500 };
/** So few that shio-lang, whose cost grows with its ledger, is measured at about the size that is named. */
const PEER_SAMPLE = 50;

type Sizes = typeof FULL;

export const suite: Suite = ({ quick }) =>
  withScratch(async (home) => {
    const [office, sizes] = [new Office(home), quick ? QUICK : FULL];
    office.decide("growing", sizes.peer, 64);
    office.peerDecide("peer", sizes.peer);
    const rows = [await onEmpty(office, sizes, 1), await onEmpty(office, sizes, 64), await besidePeer(office, sizes)];
    office.decide("large", sizes.medium, 64);
    rows.push(await verifying(office, sizes));
    office.decide("large", sizes.large - sizes.medium, 256);
    rows.push(verifyMemory(office, sizes), await oneRecord(office, sizes), await listing(`${home}/large`, sizes));
    return [...rows, await atScale(office, sizes)];
  });

async function onEmpty(office: Office, { rounds, sample }: Sizes, concurrency: number): Promise<Row> {
  const [file] = office.records("growing", 1);
  const load = { count: concurrency === 1 ? sample : 3 * sample, concurrency };
  const files = { record: `growing/${file}`, vault: `growing/vault/${file}` };
  const figures = await interleave(rounds, {
    Shio: () => office.decide(office.newFolder(), load.count, concurrency, sample),
    floor: () => office.work({ name: "decide floor", folder: office.newFolder(), ...load, ...files }),
    "shio-lang (no flush, one at a time)": () => office.peerDecide(office.newFolder(), PEER_SAMPLE),
  });
  const targets = [
    atLeast("times as fast as shio-lang", figures["shio-lang (no flush, one at a time)"] / figures.Shio, 2),
    atMost("times the floor", figures.Shio / figures.floor, 2),
  ];
  return {
    work: `A signed, vaulted, durable decision on a new ledger, concurrency ${concurrency}`,
    unit: "µs",
    figures,
    targets,
  };
}

async function besidePeer(office: Office, { rounds, sample, small, peer }: Sizes): Promise<Row> {
  const figures = await interleave(rounds, {
    Shio: () => office.decide("growing", small, 1, sample),
    "shio-lang (no flush)": () => office.peerDecide("peer", PEER_SAMPLE),
  });
  const targets = [atLeast("times as fast as shio-lang", figures["shio-lang (no flush)"] / figures.Shio, 50)];
  return { work: `The same at ${counted(peer)} records, concurrency 1`, unit: "µs", figures, targets };
}

async function atScale(office: Office, { rounds, sample, small, large }: Sizes): Promise<Row> {
  const { few, many } = await interleave(rounds, {
    few() {
      const folder = office.newFolder();
      office.decide(folder, small, 64);
      return office.decide(folder, sample, 1, sample);
    },
    many: () => office.decide("large", sample, 1, sample),
  });
  const figures = { [`from ${counted(small)} records`]: few, [`from ${counted(large)} records`]: many };
  return {
    work: "A durable decision as the ledger grows",
    unit: "µs",
    figures,
    targets: [atMost("times the cost", many / few, 1.25)],
  };
}

/** The commands are timed whole, start-up included. */
async function verifying(office: Office, { rounds, medium, peer }: Sizes): Promise<Row> {
  const each = async (count: number, work: () => unknown): Promise<number> => ((await time(work)) * 1000) / count;
  // Written one at a time, each entry has its own signature, as shio-lang's do.
  office.decide("singly", peer, 1);
  const figures = await interleave(rounds, {
    Shio: () => each(medium, () => office.shio("verify", "large", "--pubkey", PUBLIC_KEY)),
    floor: () => office.work({ name: "verify floor", folder: "large", publicKey: PUBLIC_KEY }),
    "Shio --every-signature": () =>
      each(peer, () => office.shio("verify", "singly", "--pubkey", PUBLIC_KEY, "--every-signature")),
    "shio-lang (every signature)": () =>
      each(peer + rounds * PEER_SAMPLE, () => office.peer("verify", "peer", "--pubkey", PUBLIC_KEY)),
  });
  const targets = [
    atLeast("times as fast as shio-lang", figures["shio-lang (every signature)"] / figures.Shio, 10),
    atMost("times the floor", figures.Shio / figures.floor, 2),
  ];
  const work = `shio verify, for each of ${counted(medium)} records (${counted(peer)} with every signature)`;
  return { work, unit: "µs", figures, targets };
}

function verifyMemory(office: Office, { large }: Sizes): Row {
  const peak = office.memoryOf("verify", "large", "--pubkey", PUBLIC_KEY);
  const work = `shio verify, peak memory at ${counted(large)} records`;
  return { work, unit: "MB", figures: { Shio: peak }, targets: [atMost("MB", peak, 300)] };
}

async function oneRecord(office: Office, { rounds, large, peer }: Sizes): Promise<Row> {
  const [ours, theirs] = [office.records("large", 6 * rounds), office.records("peer", rounds)];
  const byPrefix = (command: string, ...flags: string[]): Promise<number> =>
    time(() => office.shio(command, ours.pop()?.slice(-37, -21) ?? "", "--traces", "large", ...flags));
  const { peerErase, ...own } = await interleave(rounds, {
    "shio show": () => byPrefix("show"),
    "shio hold": () => byPrefix("hold", "--reason", "case 1"),
    "shio reasons": () => byPrefix("reasons"),
    "shio replay": () => byPrefix("replay"),
    "shio signoff": () => byPrefix("signoff"),
    "shio erase": () => byPrefix("erase", "--reason", "request 1"),
    peerErase: () => time(() => office.peer("erase", `peer/${theirs.pop()}`, "--reason", "request 1")),
  });
  const figures = { ...own, [`shio-lang erase, at ${counted(peer)}`]: peerErase };
  const targets = [atMost("the slowest, in ms", Math.max(...Object.values(own)), 1000)];
  return { work: `One record, by its id, among ${counted(large)}`, unit: "ms", figures, targets };
}

async function listing(folder: string, { rounds, large }: Sizes): Promise<Row> {
  const { url, close } = await startConsole(folder, { keys: [], actor: "bench" });
  const headers = { authorization: `Bearer ${new URL(url).searchParams.get("token")}` };
  const search = (query: string) => (): Promise<number> =>
    time(async () => {
      const response = await fetch(new URL(`/api/decisions?q=${query}`, url), { headers });
      if (!response.ok) throw new Error(await response.text());
      await response.json();
    });
  const first = await search("")();
  const later = await interleave(rounds, { "a page": search(""), "a search that finds nothing": search("absent") });
  await close();
  const targets = [atMost("once it is open, the slowest, in ms", Math.max(...Object.values(later)), 200)];
  return {
    work: `The console's list of ${counted(large)}`,
    unit: "ms",
    figures: { "the first page": first, ...later },
    targets,
  };
}
