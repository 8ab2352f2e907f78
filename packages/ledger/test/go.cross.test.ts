import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { anchorLedger, proveConsistency, proveDecision } from "@shio/ledger";
import { nodeCryptography as crypto } from "@shio/ledger/node";
import { expect, test } from "vitest";
import { storyLedger, temporaryFolder, textsOf } from "./support/ledgers.ts";
import { sampleRecord } from "./support/records.ts";

test("Go's note and tlog accept our chain, checkpoints and proofs at every size, and no altered one", async () => {
  const program = join(temporaryFolder(), "crosscheck");
  execFileSync("go", ["build", "-buildvcs=false", "-o", program], {
    cwd: fileURLToPath(new URL("go", import.meta.url)),
  });
  const run = (input) => spawnSync(program, { input: JSON.stringify(input), encoding: "utf8" });
  const { ledger, records } = await storyLedger();
  const anchors = [await anchorLedger(ledger)];
  for (let round = 0; round < 25; round++) {
    records.push(sampleRecord());
    await ledger.record(records.at(-1));
    const [old, anchor] = [anchors[round >> 1], await anchorLedger(ledger)];
    anchors.push(anchor);
    const lines = textsOf(ledger.store).get("ledger.jsonl").trim().split("\n");
    const leaves = lines.map((line) => crypto.sha256(`\0${line}`));
    const consistency = proveConsistency(crypto, leaves, old.size).map((hash) =>
      Buffer.from(hash, "hex").toString("base64"),
    );
    const { id } = records[(round * 7) % records.length].body;
    const proof = await proveDecision(ledger, await ledger.decision(id));
    const position = lines.findIndex((line) => line.includes(`${id}.json`));
    const input = {
      verifierKey: anchor.verifierKey,
      old: old.checkpoint,
      new: anchor.checkpoint,
      proof,
      lines,
      consistency,
    };
    expect(run(input)).toMatchObject({
      stderr: "",
      stdout: `${old.size} grew to ${anchor.size}, which includes ${position}\n`,
    });
    const altered = [
      { new: anchor.checkpoint.replace(`\n${anchor.size}\n`, "\n9\n") },
      { proof: proof.replace(/^index \d+/m, "index 0") },
      { consistency: consistency.slice(1) },
    ];
    for (const change of altered) expect(run({ ...input, ...change }).status).toBe(1);
  }
});
