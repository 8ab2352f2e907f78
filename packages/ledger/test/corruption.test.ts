import { canonicalJson, commitment, MemoryStore, parseKey, parseSigner } from "@shio/ledger";
import { nodeCryptography as crypto } from "@shio/ledger/node";
import { describe, expect, test } from "vitest";
import { endorsedMessage, entryHash, signedMessage } from "../src/chain/entry.ts";
import { toFileText } from "../src/record/layout.ts";
import {
  FIRST,
  SECOND,
  STAFF,
  STRANGER,
  storyLedger,
  testLedger,
  textsOf,
  verifyStore,
  verifyTexts,
  wholeStory,
  wordsOf,
} from "./support/ledgers.ts";
import { sampleRecord } from "./support/records.ts";

const LEDGER = "ledger.jsonl";
const story = textsOf((await storyLedger()).ledger.store);
const lines = story.get(LEDGER).trim().split("\n");
const entries = lines.map((line) => JSON.parse(line));
const fileNames = [...story.keys()].filter((name) => name !== LEDGER);
const erasedFile = entries.find(({ decision }) => decision === entries.at(-2).decision).file;

const withFile = (name, text) => new Map([...story, [name, text]]);
const withLines = (changed) => withFile(LEDGER, `${changed.join("\n")}\n`);

/** Each way to change one part of a value: altered within its type, replaced, removed, or joined by another. */
function* mutations(value, path = "") {
  yield [`${path} replaced`, value === null ? 0 : null];
  if (typeof value === "number") yield [`${path} altered`, value + 1];
  if (typeof value === "boolean") yield [`${path} altered`, !value];
  if (typeof value === "string") yield [`${path} altered`, (value[0] === "a" ? "b" : "a") + value.slice(1)];
  if (typeof value !== "object" || value === null) return;
  const rebuild = (members) => (Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members));
  const members = Object.entries(value);
  yield [`${path} extended`, rebuild([...members, ["extra", 1]])];
  for (const [index, [key, member]] of members.entries()) {
    yield [`${path}/${key} removed`, rebuild(members.toSpliced(index, 1))];
    for (const [what, changed] of mutations(member, `${path}/${key}`))
      yield [what, rebuild(members.with(index, [key, changed]))];
  }
}

/** What a forger would do next: mend positions and links, and sign with whatever key they have. */
async function rechain(changed, signer) {
  const result = [];
  for (const [position, entry] of changed.entries()) {
    const linked = { ...entry, position, previous: position ? entryHash(crypto, result.at(-1)) : null };
    const resign = signer && canonicalJson(linked) !== lines[position];
    result.push(
      canonicalJson(resign ? { ...linked, signature: await signer.sign(signedMessage(crypto, linked)) } : linked),
    );
  }
  return result;
}

const appended = async (entry, signer = SECOND.signer) => {
  const { time, key, hash_key } = entries.at(-1);
  return withLines(await rechain([...entries, { time, key, hash_key, ...entry }], signer));
};

describe.each([false, true])("with everySignature %s", (everySignature) => {
  const verify = (files, options) => verifyTexts(files, { everySignature, ...options });
  const words = async (files, options) => wordsOf((await verify(files, options)).problems);

  test("the ledger verifies from its first key, and from its last", async () => {
    for (const { key } of [FIRST, SECOND]) {
      const report = await verify(story, { keys: [key] });
      expect(report).toMatchObject({ verdict: "VERIFIED", entries: 10, decisions: 4, erased: 1 });
      expect(report.signaturesChecked).toBe(everySignature ? 9 : 4);
    }
  });

  test("another key is a bad signature, and no key is never VERIFIED", async () => {
    expect(await words(story, { keys: [STRANGER.key] })).toEqual(["BAD SIGNATURE"]);
    expect(await verify(story, { keys: [] })).toMatchObject({ verdict: "UNTRUSTED", problems: [] });
  });

  test("a change to any field of any entry is caught, also when the links are mended", async () => {
    const whole = textsOf((await wholeStory()).ledger.store);
    const lines = whole.get(LEDGER).trim().split("\n");
    const entries = lines.map((line) => JSON.parse(line));
    const withLines = (changed) => new Map([...whole, [LEDGER, `${changed.join("\n")}\n`]]);
    expect((await verify(withLines(lines))).verdict).toBe("VERIFIED");
    for (const [index, entry] of entries.entries()) {
      for (const [what, changed] of mutations(entry)) {
        const label = `${entry.kind} ${index}: ${what}`;
        expect((await verify(withLines(lines.with(index, canonicalJson(changed))))).verdict, label).toBe("FAILED");
        if (changed === null || /^\/(position|previous) /.test(what)) continue;
        expect((await verify(withLines(await rechain(entries.with(index, changed))))).verdict, label).toBe("FAILED");
      }
    }
  });

  test("a change to any field of any record or vault is TAMPERED, and names its file", async () => {
    for (const file of fileNames.filter((name) => name.endsWith(".json"))) {
      for (const [what, changed] of mutations(JSON.parse(story.get(file)))) {
        const { problems } = await verify(withFile(file, toFileText(changed)));
        expect(problems, `${file}: ${what}`).toMatchObject([{ word: "TAMPERED", file }]);
      }
    }
  });

  test("any file that is deleted, emptied or swapped is caught", async () => {
    for (const [index, file] of fileNames.entries()) {
      const without = new Map([...story].filter(([name]) => name !== file));
      expect((await verify(without)).problems).toMatchObject([{ word: "MISSING", file }]);
      for (const text of ["", story.get(fileNames.at(index - 1))]) {
        expect((await verify(withFile(file, text))).problems).toMatchObject([{ word: "TAMPERED", file }]);
      }
    }
    expect(await words(new Map([...story].filter(([name]) => name !== LEDGER)))).toContain("MISSING");
  });

  test("any entry that is removed, repeated or moved is caught", async () => {
    for (const [from, line] of lines.entries()) {
      const rest = lines.toSpliced(from, 1);
      expect(await words(withLines(rest))).toContain(from === rest.length ? "NOT IN THE LEDGER" : "CHAIN BROKEN");
      for (const to of lines.keys()) {
        const repeated = await words(withLines(lines.toSpliced(to, 0, line)));
        expect(repeated, `${from} repeated at ${to}`).toContain("CHAIN BROKEN");
        if (to !== from) expect(await words(withLines(rest.toSpliced(to, 0, line)))).toContain("CHAIN BROKEN");
      }
    }
  });

  test("a record or vault that was added is not in the ledger, and other files are nobody's concern", async () => {
    const { file } = entries.at(-1);
    const copies = [
      file.replace("assess", "other"),
      file.replace("102030", "102031"),
      file.replace(/.{8}\.json/, "00000000.json"),
    ];
    for (const name of [...copies, "copy of it.json", `${file}.bak`, `vault/${copies[0]}`, `vault/${erasedFile}`]) {
      expect((await verify(withFile(name, story.get(file)))).problems).toMatchObject([
        { word: "NOT IN THE LEDGER", file: name },
      ]);
    }
    for (const name of [".DS_Store", "vault/.DS_Store", `._${file}`, "notes.json", "Thumbs.db"]) {
      expect(await words(withFile(name, "{}"))).toEqual([]);
    }
  });

  test("every problem is reported in one run", async () => {
    const files = withLines(lines.toSpliced(1, 1));
    files.set(entries[3].file, "{}");
    files.delete(entries.at(-1).file);
    expect(await words(files)).toEqual([
      "CHAIN BROKEN",
      "NOT ALLOWED",
      "TAMPERED",
      "MISSING",
      "NOT IN THE LEDGER",
      "NOT IN THE LEDGER",
    ]);
  });

  test("a forged stretch is reported from where it starts", async () => {
    const forged = await rechain(entries.with(7, { ...entries[7], by: "Eve" }), STRANGER.signer);
    const { problems } = await verify(withLines(forged));
    expect(problems).toMatchObject([7, 8, 9].map((entry) => ({ word: "BAD SIGNATURE", entry })));
  });

  test("a stranger cannot rotate the ledger to their own key, and the old key is retired", async () => {
    const { time, hash_key } = entries.at(-1);
    const link = { time, hash_key, position: 10, previous: entryHash(crypto, lines.at(-1)) };
    const rotation = { ...link, ...STAFF, kind: "rotation", key: STRANGER.key.id, public_key: STRANGER.key.publicKey };
    const endorsement = await STRANGER.signer.sign(endorsedMessage(crypto, rotation));
    expect(await words(await appended({ ...rotation, endorsement }, STRANGER.signer))).toEqual(["BAD SIGNATURE"]);
    const hold = { kind: "hold", ...STAFF, decision: entries.at(-1).decision, prior: 9, key: FIRST.key.id };
    expect(await words(await appended(hold, FIRST.signer))).toContain("BAD SIGNATURE");
  });

  test("a signed entry that breaks a decision's rules is not allowed", async () => {
    const { decision, record } = entries.at(-1);
    const about = { ...STAFF, decision, prior: 9 };
    const wrong = [
      { ...about, kind: "release", hold: "none" },
      { ...about, kind: "hold", prior: null },
      { ...about, kind: "hold", decision: "0".repeat(32), prior: null },
      { ...about, kind: "erasure", decision: entries[8].decision, prior: 8, items: [], record },
      { ...entries.at(-1), prior: 9 },
    ];
    for (const entry of wrong) expect(await words(await appended(entry))).toEqual(["NOT ALLOWED"]);
  });

  test("an erasure cannot change the body", async () => {
    const { decision, file } = entries.at(-1);
    const content = story.get(file).replace("15600", "95600");
    const files = await appended({
      ...STAFF,
      kind: "erasure",
      decision,
      prior: 9,
      items: [],
      record: crypto.sha256(content),
    });
    files.set(file, content).delete(`vault/${file}`);
    expect(await words(files)).toEqual(["TAMPERED"]);
  });

  test("a copy that was re-indented, or got CRLF or a BOM, has the same head", async () => {
    const { head } = await verify(story);
    const reformat = (name, text) => {
      if (name === LEDGER)
        return lines.map((line) => JSON.stringify(JSON.parse(line), null, 1).replaceAll("\n", "")).join("\n\n");
      return name.endsWith(".json") ? JSON.stringify(JSON.parse(text), null, 4) : text;
    };
    const copy = [...story].map(([name, text]) => [name, `\uFEFF${reformat(name, text).replaceAll("\n", "\r\n")}`]);
    expect(await verify(copy)).toMatchObject({ verdict: "VERIFIED", head });
  });

  test("a repeated key or an impossible number cannot hide in an entry", async () => {
    for (const index of lines.keys()) {
      for (const extra of ['{"time":"1999",', '{"x":1e999,']) {
        expect(await words(withLines(lines.with(index, lines[index].replace("{", extra))))).toContain("CHAIN BROKEN");
      }
    }
  });

  test("without vaults the rest verifies, and the report says so", async () => {
    const files = [...story].filter(([name]) => !name.startsWith("vault/"));
    const report = await verify(files, { vaults: false, vaultKey: undefined });
    expect([report.verdict, wordsOf(report.notes)]).toEqual(["VERIFIED", ["ERASED", "NOT CHECKED"]]);
  });
});

test("a commitment that was false when signed is found by opening every one", async () => {
  const ledger = testLedger();
  const record = sampleRecord();
  record.vault["/inputs/letter"].value = "another letter";
  await ledger.record(record);
  expect(wordsOf((await verifyStore(ledger.store, { everySignature: true })).problems)).toEqual(["TAMPERED"]);
});

test.each([
  ["as entered", (claim) => claim, "paid", []],
  ["with another value", (claim) => claim, "refused", ["TAMPERED"]],
  ["under another claim", (claim) => claim + 1, "paid", ["TAMPERED"]],
])("opening every commitment checks a receipt that is stored %s", async (_, placeOf, value, expected) => {
  const ledger = testLedger();
  const record = sampleRecord();
  record.body.settlements = [{ id: record.body.id, block: 0, outcome: "PAY", path: [] }];
  const { entered, file } = await ledger.record(record);
  const claimed = await ledger.amend(entered.decision, { kind: "claim", item: 0, by: "Dana", hosts: [] });
  const salt = "ab".repeat(16);
  const items = { ...record.vault, [`/receipts/${placeOf(claimed.last)}`]: { salt, value, classes: [] } };
  const content = ledger.vaults.toText(record.body.id, items);
  const hashes = { receipt: commitment(crypto, { salt, value: "paid" }), vault: crypto.sha256(content) };
  const statement = { kind: "receipt", item: 0, claim: claimed.last, ok: true, ...hashes };
  await ledger.amend(claimed, statement, [{ name: `vault/${file}`, content }]);
  expect(wordsOf((await verifyStore(ledger.store, { everySignature: true })).problems)).toEqual(expected);
});

test("a hold that is entered while verify runs does not excuse an edited record", async () => {
  const ledger = testLedger();
  const { entered, file } = await ledger.record(sampleRecord());
  const store = new MemoryStore(textsOf(ledger.store).set(file, "{}"));
  const names = store.names.bind(store);
  store.names = async function* () {
    await testLedger({ store }).amend(entered.decision, { kind: "hold", ...STAFF });
    yield* names();
  };
  expect(wordsOf((await verifyStore(store)).problems)).toEqual(["TAMPERED"]);
});

test("opening encrypted vaults needs their key", async () => {
  await expect(verifyTexts(story, { everySignature: true, vaultKey: undefined })).rejects.toMatchObject({
    code: "no_key",
  });
  expect((await verifyTexts(story, { vaultKey: undefined })).verdict).toBe("VERIFIED");
});

test("nothing is not a ledger", async () => {
  for (const files of [[], [[LEDGER, ""]], [["notes.txt", "x"]]]) {
    await expect(verifyStore(new MemoryStore(files))).rejects.toMatchObject({ code: "no_ledger" });
  }
});

test("an HMAC ledger verifies only with its secret, and can move to Ed25519", async () => {
  const ledger = testLedger({ signer: parseSigner(crypto, "hmac:open sesame") });
  await ledger.record(sampleRecord());
  const verdict = async (...keys) => (await verifyStore(ledger.store, { keys })).verdict;
  const secret = parseKey(crypto, "hmac:open sesame");
  expect([await verdict(secret), await verdict(parseKey(crypto, "hmac:x")), await verdict()]).toEqual([
    "VERIFIED",
    "FAILED",
    "UNTRUSTED",
  ]);
  await ledger.rotate(FIRST.signer, STAFF);
  expect([await verdict(secret), await verdict(FIRST.key)]).toEqual(["VERIFIED", "VERIFIED"]);
});
