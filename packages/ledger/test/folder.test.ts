import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { eraseDecision, findDecision } from "@shio/ledger";
import { FolderReader, FolderStore, openRecorder, readRecords, writeSigningKeys } from "@shio/ledger/node";
import { describe, expect, onTestFinished, test } from "vitest";
import { encodeFrame } from "../src/node/folder/frames.ts";
import {
  FIRST,
  readFolder,
  SECOND,
  STAFF,
  storyLedger,
  temporaryFolder,
  testLedger,
  textsOf,
  VAULT_KEY,
  verifyFolder,
  wordsOf,
  writeFolder,
} from "./support/ledgers.ts";
import { buildWriter, WRITER_ENV } from "./support/processes.ts";
import { MEERA, SOURCE, SOURCE_HASH, sampleRecord, TOMAS } from "./support/records.ts";

const [LEDGER, WRITE_AHEAD] = ["ledger.jsonl", ".ledger/write-ahead"];
const VAULT_HEX = Buffer.from(VAULT_KEY).toString("hex");

function recorderIn(folder, settings = { signingKey: FIRST.pem }) {
  const recorder = openRecorder(folder, settings);
  onTestFinished(() => recorder.close());
  return recorder;
}

function ledgerIn(folder) {
  const ledger = testLedger({ store: new FolderStore(folder) });
  onTestFinished(() => ledger.close());
  return ledger;
}

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

const holders = (folder, text) =>
  [...readFolder(folder)].filter(([, bytes]) => bytes.includes(text)).map(([name]) => name);

describe("a recorder", () => {
  test("touches nothing until it is ready", async () => {
    const folder = join(temporaryFolder(), "a", "records");
    const recorder = recorderIn(folder);
    await recorder.close();
    expect(existsSync(folder)).toBe(false);
    await recorder.ready();
    expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", entries: 1 });
  });

  test("writes the same bytes as the memory store", async () => {
    const folder = temporaryFolder();
    await (await storyLedger(new FolderStore(folder))).ledger.close();
    const files = [...readFolder(folder)].filter(([name]) => !name.startsWith(".ledger/"));
    expect(new Map(files.map(([name, bytes]) => [name, `${bytes}`]))).toEqual(
      textsOf((await storyLedger()).ledger.store),
    );
  });

  test("lets its process end without close, and all is there", async () => {
    const folder = temporaryFolder();
    execFileSync(process.execPath, [buildWriter(), folder, "7", "3"], { env: WRITER_ENV });
    expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", decisions: 7, notes: [] });
    expect(statSync(join(folder, WRITE_AHEAD)).size).toBe(0);
  });

  test("does not bring back a ledger whose visible files were deleted", async () => {
    const [folder, emptied] = [temporaryFolder(), temporaryFolder()];
    await recorderIn(folder).record(sampleRecord());
    writeFolder(emptied, [[WRITE_AHEAD, readFileSync(join(folder, WRITE_AHEAD))]]);
    await expect(recorderIn(emptied).ready()).rejects.toMatchObject({ code: "damaged" });
  });

  test("never mixes traces with a ledger", async () => {
    const [signed, plain] = [temporaryFolder(), temporaryFolder()];
    await recorderIn(signed).record(sampleRecord());
    await recorderIn(plain, {}).record(sampleRecord());
    await expect(recorderIn(signed, { signingKey: "" }).ready()).rejects.toMatchObject({ code: "mixed_folder" });
    await expect(recorderIn(plain).ready()).rejects.toMatchObject({ code: "mixed_folder" });
    expect(existsSync(join(plain, LEDGER))).toBe(false);
  });

  test.each([{}, { signingKey: FIRST.pem }])(
    "keeps vaults for their owner alone, and each source once",
    async (settings) => {
      const folder = temporaryFolder();
      for (const recorder of [recorderIn(folder, settings), recorderIn(folder, settings)]) {
        await recorder.keepSource(SOURCE_HASH, SOURCE);
        await Promise.all([recorder.record(sampleRecord()), recorder.record(sampleRecord())]);
      }
      expect(holders(folder, MEERA.name).length).toBeGreaterThanOrEqual(4);
      for (const name of holders(folder, MEERA.name)) expect(statSync(join(folder, name)).mode & 0o077, name).toBe(0);
      expect(readFileSync(join(folder, "programs", `${SOURCE_HASH}.shio`), "utf8")).toBe(SOURCE);
    },
  );

  test("with a vault key, puts no vault item on disk in clear", async () => {
    const folder = temporaryFolder();
    await recorderIn(folder, { signingKey: FIRST.pem, vaultKey: VAULT_HEX }).record(sampleRecord());
    expect(holders(folder, MEERA.name)).toEqual([]);
    expect(await collect(readRecords([folder]))).toMatchObject([{ locked: true, erased: false }]);
    const [{ body }] = await collect(readRecords([folder], { vaultKey: VAULT_HEX }));
    expect(body.reads[0].value.name).toBe(MEERA.name);
  });

  test("notices another writer's rotation, and a folder that was taken away", async () => {
    const [rotated, removed] = [temporaryFolder(), temporaryFolder()];
    const recorders = [recorderIn(rotated), recorderIn(removed)];
    for (const recorder of recorders) await recorder.record(sampleRecord());
    await ledgerIn(rotated).rotate(SECOND.signer, STAFF);
    rmSync(removed, { recursive: true });
    await expect(recorders[0].ready()).rejects.toMatchObject({ code: "wrong_key" });
    await expect(recorders[1].ready()).rejects.toMatchObject({ code: "damaged" });
  });

  test("finds the hash key beside the signing key, and never shows a mistyped secret", async () => {
    const keys = writeSigningKeys(temporaryFolder());
    const key = await recorderIn(temporaryFolder(), { signingKey: keys.signing }).hashKey();
    expect(`${Buffer.from(key).toString("hex")}\n`).toBe(readFileSync(keys.hash, "utf8"));
    await expect(recorderIn(temporaryFolder()).hashKey()).rejects.toMatchObject({ code: "no_key" });
    const mistyped = recorderIn(temporaryFolder(), { vaultKey: VAULT_HEX.slice(1) }).ready();
    await expect(mistyped).rejects.toMatchObject({
      code: "no_key",
      message: "cannot read the vault key: no such file",
    });
  });
});

describe.each([{}, { signingKey: FIRST.pem }])("reading records", (settings) => {
  test("by file, folder or id prefix", async () => {
    const folder = temporaryFolder();
    const recorder = recorderIn(folder, settings);
    const files = [];
    for (const [index, id] of ["abc1", "abc2"].entries()) {
      const record = sampleRecord();
      Object.assign(record.body, {
        id: id.padEnd(32, "0"),
        agent: "prêt",
        time: `2027-01-0${2 - index}T00:00:00.000Z`,
      });
      files.push(join(folder, (await recorder.record(record)).file));
    }
    const read = async (...targets) => (await collect(readRecords(targets, { folder }))).map(({ file }) => file);
    expect(await read(folder, files[0], "ABC2")).toEqual([files[1], files[0], files[0], files[1]]);
    for (const [target, code] of [
      ["abc", "ambiguous"],
      ["abd", "not_found"],
      ["x.json", "not_found"],
    ]) {
      await expect(read(target)).rejects.toMatchObject({ code });
    }
    writeFileSync(files[0], readFileSync(files[0], "utf8").replace(MEERA.email, "eve@x.example"));
    await expect(read(files[0])).rejects.toMatchObject({ code: "tampered" });
  });
});

describe("after a crash", () => {
  /** The folder before and after one more step, with nothing settled. */
  async function around(step) {
    const folder = temporaryFolder();
    const ledger = ledgerIn(folder);
    const first = sampleRecord();
    await ledger.record(first);
    const before = readFolder(folder);
    await step(ledger, first);
    return { before, after: readFolder(folder) };
  }

  const twoMore = (ledger) => Promise.all([ledger.record(sampleRecord()), ledger.record(sampleRecord())]);

  async function expectRecovery(files, decisions, notes) {
    const folder = writeFolder(temporaryFolder(), files);
    const report = await verifyFolder(folder, { everySignature: true });
    expect([report.verdict, report.decisions, wordsOf(report.notes)]).toEqual(["VERIFIED", decisions, notes]);
    expect(isDeepStrictEqual(readFolder(folder), new Map(files)), "verify wrote nothing").toBe(true);
    const ledger = ledgerIn(folder);
    await ledger.record(sampleRecord());
    await ledger.close();
    expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", decisions: decisions + 1, notes: [] });
  }

  test("a batch whose frame is torn never happened", async () => {
    const { before, after } = await around(twoMore);
    const start = before.get(WRITE_AHEAD).length;
    for (const kept of [1, 77, 78, 200, 5000]) {
      await expectRecovery([...before, [WRITE_AHEAD, after.get(WRITE_AHEAD).subarray(0, start + kept)]], 1, []);
    }
  });

  test("a batch whose frame is whole counts, wherever its writer stopped", async () => {
    const { before, after } = await around(twoMore);
    const fresh = [...after].filter(([name]) => !before.has(name));
    const durable = [...before, [WRITE_AHEAD, after.get(WRITE_AHEAD)]];
    for (const [index, [name, bytes]] of fresh.entries()) {
      await expectRecovery([...durable, ...fresh.slice(0, index), [name, bytes.subarray(0, 100)]], 3, ["INTERRUPTED"]);
    }
    const [start, whole] = [before.get(LEDGER).length, after.get(LEDGER)];
    for (const end of [start, start + 9, whole.indexOf("\n", start) + 1, whole.length - 1]) {
      await expectRecovery([...after, [LEDGER, whole.subarray(0, end)]], 3, ["INTERRUPTED"]);
    }
    await expectRecovery([...after, [LEDGER, Buffer.from(whole).fill(0, start + 50, start + 300)]], 3, ["INTERRUPTED"]);
  });

  test("files that a power cut lost are restored, and an edited one is left for verify", async () => {
    const { after } = await around(twoMore);
    const [lost, emptied, edited] = [...after.keys()].filter((name) => name.startsWith("assess"));
    after.delete(lost);
    after.set(emptied, "").set(edited, `${after.get(edited)}`.replace("15600", "95600"));
    const folder = writeFolder(temporaryFolder(), after);
    const { problems, notes } = await verifyFolder(folder);
    expect([problems.length, notes.map(({ file }) => file).sort()]).toEqual([3, [lost, emptied].sort()]);
    await ledgerIn(folder).ready();
    expect((await verifyFolder(folder)).problems).toMatchObject([{ word: "TAMPERED", file: edited }]);
  });

  test("a frame cannot hide an edited record or a stray one", async () => {
    const { before, after } = await around(twoMore);
    const [first] = [...before.keys()].filter((name) => name.startsWith("assess"));
    const offset = before.get(LEDGER).length;
    const stray = first.replace("assess", "other");
    const files = [
      { name: first, content: after.get(first) },
      { name: stray, content: null },
    ];
    const frame = encodeFrame({ offset, lines: after.get(LEDGER).subarray(offset), files, rewrites: true });
    after.set(LEDGER, before.get(LEDGER)).set(WRITE_AHEAD, frame);
    after.set(first, `${after.get(first)}`.replace("15600", "95600")).set(stray, after.get(first));
    const { decisions, problems } = await verifyFolder(writeFolder(temporaryFolder(), after));
    expect([decisions, wordsOf(problems)]).toEqual([3, ["TAMPERED", "NOT IN THE LEDGER"]]);
  });

  test("an unsigned tail counts for nothing, and is never signed", async () => {
    const { before, after } = await around(twoMore);
    const whole = after.get(LEDGER);
    const settled = [...before].filter(([name]) => name !== WRITE_AHEAD);
    const unsignedEnd = whole.indexOf("\n", before.get(LEDGER).length) + 1;
    for (const end of [unsignedEnd - 20, unsignedEnd, unsignedEnd + 20]) {
      await expectRecovery([...settled, [LEDGER, whole.subarray(0, end)]], 1, ["INTERRUPTED"]);
    }
    await expectRecovery([...settled, [LEDGER, before.get(LEDGER).subarray(0, -1)]], 1, []);
  });

  test("a writer builds on nothing that it cannot authenticate", async () => {
    const { after } = await around(twoMore);
    const text = `${after.get(LEDGER)}`;
    const edited = text.replace(/31\.000Z(?=[^\n]*\n$)/, "32.000Z");
    for (const ledger of [edited, `${text}rubbish\n`]) {
      for (const writeAhead of [after.get(WRITE_AHEAD), ""]) {
        const folder = writeFolder(temporaryFolder(), [...after, [LEDGER, ledger], [WRITE_AHEAD, writeAhead]]);
        const writer = testLedger({ store: new FolderStore(folder) });
        await expect(writer.record(sampleRecord())).rejects.toMatchObject({ code: "damaged" });
        await writer.close();
        expect(readFileSync(join(folder, LEDGER), "utf8")).toBe(ledger);
        expect((await verifyFolder(folder)).verdict).toBe("FAILED");
      }
    }
  });

  test("an erasure that was cut off is finished by the next writer", async () => {
    const folder = temporaryFolder();
    const ledger = ledgerIn(folder);
    const record = sampleRecord();
    const { file } = await ledger.record(record);
    await ledger.close();
    const [vault, aside] = [join(folder, "vault", file), join(temporaryFolder(), "vault")];
    const original = readFileSync(join(folder, file), "utf8");
    renameSync(vault, aside);
    // A folder in the vault's place cannot be deleted as a file, so the erasure stops just there.
    writeFolder(vault, [["x", ""]]);
    await expect(eraseDecision(ledger, await ledger.decision(record.body.id), STAFF)).rejects.toThrow();
    rmSync(vault, { recursive: true });
    renameSync(aside, vault);
    expect((await verifyFolder(folder)).problems).toMatchObject([{ word: "INTERRUPTED", file }]);
    writeFileSync(join(folder, file), original.replace("15600", "95600"));
    expect(wordsOf((await verifyFolder(folder)).problems)).toContain("TAMPERED");
    writeFileSync(join(folder, file), original);
    expect((await verifyFolder(folder)).problems).toMatchObject([{ word: "INTERRUPTED", file }]);
    await ledgerIn(folder).ready();
    expect(holders(folder, MEERA.name)).toEqual([]);
    expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", notes: [{ word: "ERASED" }] });
  });
});

test("after erasure no file holds the data, its salts or its HMAC, though another writer is still open", async () => {
  const folder = temporaryFolder();
  const [record, other, eraser] = [sampleRecord(), recorderIn(folder), ledgerIn(folder)];
  await other.record(record);
  const salts = Object.values({ ...record.clear, ...record.vault }).map(({ salt }) => salt);
  const secrets = [MEERA.name, `"${MEERA.email}`, ...salts, ...Object.values(record.hashed)];
  for (const secret of secrets) expect(holders(folder, secret)).toContain(WRITE_AHEAD);
  await eraseDecision(eraser, await eraser.decision(record.body.id), STAFF);
  await other.record(sampleRecord(TOMAS));
  for (const secret of secrets) expect(holders(folder, secret)).toEqual([]);
  expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", decisions: 2, erased: 1 });
  expect(await collect(readRecords([record.body.id], { folder }))).toMatchObject([{ erased: true, body: record.body }]);
});

test("on disk, an edit to any file is caught, and large or CRLF files are not mistaken for one", async () => {
  const folder = temporaryFolder();
  const recorder = recorderIn(folder);
  await recorder.record(sampleRecord(MEERA, undefined, "x".repeat(100_000)));
  await recorder.record(sampleRecord());
  await recorder.close();
  const files = [...readFolder(folder)].filter(([name]) => name.endsWith(".json"));
  expect(files).toHaveLength(4);
  for (const [file, bytes] of files) {
    writeFileSync(join(folder, file), `${bytes}`.replace(/\}\n$/, ',"x":1}\n'));
    expect((await verifyFolder(folder)).problems).toMatchObject([{ word: "TAMPERED", file }]);
    writeFileSync(join(folder, file), `${bytes}`.replaceAll("\n", "\r\n"));
    expect((await verifyFolder(folder)).verdict).toBe("VERIFIED");
  }
});

test("verify follows no link out of the folder", async () => {
  const [folder, outside] = [temporaryFolder(), temporaryFolder()];
  const { file } = await recorderIn(folder).record(sampleRecord());
  for (const name of [file, "vault"]) {
    renameSync(join(folder, name), join(outside, name));
    symlinkSync(join(outside, name), join(folder, name));
  }
  expect(wordsOf((await verifyFolder(folder)).problems)).toEqual(["MISSING", "MISSING"]);
});

test("verify is not troubled by a writer that works while it reads", async () => {
  const folder = temporaryFolder();
  const [ledger, first] = [ledgerIn(folder), sampleRecord()];
  await ledger.record(first);
  const reader = new FolderReader(folder);
  const hashes = reader.hashes.bind(reader);
  reader.hashes = async (names) => {
    reader.hashes = hashes;
    await ledger.record(sampleRecord());
    await eraseDecision(ledger, await ledger.decision(first.body.id), STAFF);
    return hashes(names);
  };
  expect(await verifyFolder(folder, { store: reader })).toMatchObject({ verdict: "VERIFIED", decisions: 1 });
});

test("the write-ahead file stays bounded, and look-ups are right with a whole, damaged or missing index", async () => {
  const folder = temporaryFolder();
  const writers = [ledgerIn(folder), ledgerIn(folder)];
  const ids = [];
  for (let round = 0; round < 10; round++) {
    const records = Array.from({ length: 500 }, () => sampleRecord());
    await Promise.all(records.map((record) => writers[round % 2].record(record)));
    await writers[0].amend(await writers[0].decision(records[0].body.id), { kind: "hold", ...STAFF });
    ids.push(records[0].body.id);
    expect(statSync(join(folder, WRITE_AHEAD)).size).toBeLessThan(13 << 20);
  }
  const index = join(folder, ".ledger", "index");
  const damages = [
    () => expect(existsSync(index)).toBe(true),
    () => truncateSync(`${index}-rows`, 100),
    () => appendFileSync(index, "x"),
    () => rmSync(index),
  ];
  for (const damage of damages) {
    damage();
    const reader = new FolderReader(folder);
    for (const id of ids)
      expect(await findDecision(reader, id.slice(0, 13))).toMatchObject({ id, holds: [STAFF.reason] });
    await expect(findDecision(reader, "a")).rejects.toMatchObject({ code: "ambiguous" });
  }
  await ledgerIn(folder).ready();
  expect(existsSync(index)).toBe(true);
  expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", decisions: 5000 });
});
