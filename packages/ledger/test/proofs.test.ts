import {
  anchorLedger,
  isConsistent,
  isIncluded,
  MemoryStore,
  proveConsistency,
  proveDecision,
  proveInclusion,
  treeRoot,
  verifyProof,
} from "@shio/ledger";
import { nodeCryptography as crypto } from "@shio/ledger/node";
import { describe, expect, test } from "vitest";
import {
  FIRST,
  SECOND,
  STRANGER,
  seededHex,
  storyLedger,
  testLedger,
  textsOf,
  verifyStore,
  wordsOf,
} from "./support/ledgers.ts";
import { MEERA, sampleRecord } from "./support/records.ts";

const leaves = Array.from({ length: 20 }, (_, index) => crypto.sha256(`${index}`));
const WRONG = crypto.sha256("wrong");

function naiveRoot(part) {
  if (part.length === 1) return part[0];
  let left = 1;
  while (2 * left < part.length) left *= 2;
  return crypto.sha256(Buffer.from(`01${naiveRoot(part.slice(0, left))}${naiveRoot(part.slice(left))}`, "hex"));
}

const spoilt = (proof) => [
  [...proof, WRONG],
  ...proof.flatMap((_, at) => [proof.with(at, WRONG), proof.toSpliced(at, 1)]),
];

test("every small tree agrees with a naive one, and every spoilt proof fails", () => {
  for (let size = 1; size <= leaves.length; size++) {
    const part = leaves.slice(0, size);
    const tree = { size, root: naiveRoot(part) };
    expect(treeRoot(crypto, part)).toBe(tree.root);
    for (const [index, leaf] of part.entries()) {
      const inclusion = proveInclusion(crypto, part, index);
      expect(isIncluded(crypto, tree, index, leaf, inclusion)).toBe(true);
      expect(isIncluded(crypto, tree, index + 1, leaf, inclusion)).toBe(false);
      expect(spoilt(inclusion).some((proof) => isIncluded(crypto, tree, index, leaf, proof))).toBe(false);
      const old = { size: index + 1, root: naiveRoot(part.slice(0, index + 1)) };
      const consistency = proveConsistency(crypto, part, old.size);
      expect(isConsistent(crypto, old, tree, consistency)).toBe(true);
      expect(spoilt(consistency).some((proof) => isConsistent(crypto, old, tree, proof))).toBe(false);
    }
  }
});

describe("anchors", () => {
  /** One ledger at three entries, then grown; its first two entries; and those two grown another way. */
  async function histories() {
    const ledger = testLedger();
    await ledger.record(sampleRecord());
    const early = textsOf(ledger.store);
    await ledger.record(sampleRecord());
    const same = new MemoryStore(textsOf(ledger.store));
    const anchors = { head: (await verifyStore(same)).head, checkpoint: (await anchorLedger(ledger)).checkpoint };
    await ledger.record(sampleRecord());
    const fork = testLedger({ store: new MemoryStore(early) });
    await fork.record(sampleRecord());
    return { anchors, fork, stores: [same, ledger.store, new MemoryStore(early), fork.store] };
  }

  const wordsFor = (stores, options) =>
    Promise.all(stores.map(async (store) => wordsOf((await verifyStore(store, options)).problems)));

  test("a head tells growth from cutting and from rewriting", async () => {
    const { anchors, stores } = await histories();
    expect(await wordsFor(stores, { head: anchors.head })).toEqual([[], ["GREW"], ["CUT SHORT"], ["REWRITTEN"]]);
    const bare = ` ${anchors.head.split(":")[1].toUpperCase()}\n`;
    expect(await wordsFor(stores, { head: bare })).toEqual([[], ["GREW"], ["REWRITTEN"], ["REWRITTEN"]]);
    await expect(verifyStore(stores[0], { head: "" })).rejects.toMatchObject({ code: "bad_input" });
  });

  test("a checkpoint accepts growth and nothing else", async () => {
    const { anchors, stores } = await histories();
    for (const checkpoint of [anchors.checkpoint, `\uFEFF\r\n${anchors.checkpoint.replaceAll("\n", "\r\n")}\r\n`]) {
      expect(await wordsFor(stores, { checkpoint })).toEqual([[], [], ["CUT SHORT"], ["REWRITTEN"]]);
    }
    const rebuilt = testLedger({ randomHex: seededHex("again") });
    await rebuilt.ready();
    expect(await wordsFor([rebuilt.store], { checkpoint: anchors.checkpoint })).toEqual([["WRONG CHECKPOINT"]]);
    expect(await wordsFor([stores[0]], { checkpoint: anchors.checkpoint.replace("\n3\n", "\n2\n") })).toEqual([
      ["WRONG CHECKPOINT"],
    ]);
  });

  test("a witness's signature beside ours is ignored", async () => {
    const { anchors, stores } = await histories();
    const checkpoint = `${anchors.checkpoint}— witness.example ${Buffer.alloc(76).toString("base64")}\n`;
    expect(await wordsFor([stores[1]], { checkpoint })).toEqual([[]]);
  });

  test("nothing is signed over a fork or a broken chain", async () => {
    const { anchors, fork } = await histories();
    await expect(anchorLedger(fork, { since: [anchors.checkpoint] })).rejects.toMatchObject({ code: "tampered" });
    const files = textsOf(fork.store);
    files.set("ledger.jsonl", files.get("ledger.jsonl").replace("2027-01-02T", "2026-01-02T"));
    await expect(anchorLedger(testLedger({ store: new MemoryStore(files) }))).rejects.toMatchObject({
      code: "tampered",
    });
  });
});

describe("a proof", async () => {
  const { ledger, records } = await storyLedger();
  const { body } = records[0];
  const proof = await proveDecision(ledger, await ledger.decision(body.id));
  const extra = Buffer.from(/^extra (.+)$/m.exec(proof)[1], "base64").toString();
  const verdict = (text, keys = [FIRST.key]) => {
    try {
      return verifyProof(text, { crypto, keys }).verdict;
    } catch (error) {
      return error.code;
    }
  };

  test("verifies alone, across a rotation, and only for a trusted key", () => {
    expect(verifyProof(proof, { crypto, keys: [FIRST.key] })).toMatchObject({ verdict: "VERIFIED", body, position: 2 });
    expect([[SECOND.key], [STRANGER.key], []].map((keys) => verdict(proof, keys))).toEqual([
      "VERIFIED",
      "FAILED",
      "UNTRUSTED",
    ]);
    expect(verdict(proof.replaceAll("\n", "\r\n"))).toBe("VERIFIED");
  });

  test("shows no other decision and no sealed value", () => {
    for (const secret of [...records.slice(1).map((record) => record.body.id), MEERA.name, MEERA.email]) {
      expect(extra).not.toContain(secret);
    }
  });

  test("fails when any line, the outcome or the keys are changed", () => {
    const lines = proof.trimEnd().split("\n");
    const withExtra = (text) => lines.with(1, `extra ${Buffer.from(text).toString("base64")}`);
    const { keys, ...rest } = JSON.parse(extra);
    const changed = [
      ...lines.map((line, at) =>
        lines.with(
          at,
          line.replace(/\w(?=.{0,6}$)|^$/, (old) => (old === "1" ? "2" : "1")),
        ),
      ),
      withExtra(extra.replace("15600", "95600")),
      withExtra(JSON.stringify({ ...rest, keys: keys.slice(0, 1) })),
      withExtra(JSON.stringify({ ...rest, keys: keys.slice(1) })),
    ];
    for (const each of changed) expect(["FAILED", "bad_input"]).toContain(verdict(each.join("\n")));
  });
});
