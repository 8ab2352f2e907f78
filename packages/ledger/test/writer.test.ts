import { eraseDecision, findSubject, MemoryStore, subjectMatcher } from "@shio/ledger";
import { FolderStore } from "@shio/ledger/node";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  FIRST,
  SECOND,
  STAFF,
  STRANGER,
  temporaryFolder,
  testLedger,
  VAULT_KEY,
  verifyStore,
  wordsOf,
} from "./support/ledgers.ts";
import { HASH_KEY, MEERA, sampleRecord, TOMAS } from "./support/records.ts";

const STORES = {
  memory: () => new MemoryStore(),
  folder() {
    const store = new FolderStore(temporaryFolder());
    onTestFinished(() => store.close());
    return store;
  },
};

const refusal = (promise) =>
  promise.then(
    () => "accepted",
    (error) => error.code,
  );

describe.each(Object.entries(STORES))("on the %s store", (_, newStore) => {
  async function withRecord(options) {
    const ledger = testLedger({ store: newStore(), ...options });
    const record = sampleRecord();
    await ledger.record(record);
    return { ledger, record, decision: await ledger.decision(record.body.id) };
  }

  test("concurrent decisions share signatures, in batches of limited size", async () => {
    let signatures = 0;
    const sign = (message) => {
      signatures++;
      return FIRST.signer.sign(message);
    };
    const ledger = testLedger({ store: newStore(), signer: { key: FIRST.key, sign } });
    const stored = await Promise.all(Array.from({ length: 1100 }, () => ledger.record(sampleRecord())));
    expect(stored.map(({ position }) => position)).toEqual(stored.map((_, index) => index + 1));
    expect(signatures).toBe(2);
    expect(await verifyStore(ledger.store)).toMatchObject({ verdict: "VERIFIED", decisions: 1100 });
  });

  test("a writer with another key, or a retired one, is refused before it decides", async () => {
    const { ledger } = await withRecord();
    const [stranger, old] = [STRANGER, FIRST].map(({ signer }) => testLedger({ store: ledger.store, signer }));
    expect([await refusal(stranger.ready()), await refusal(stranger.record(sampleRecord()))]).toEqual([
      "wrong_key",
      "wrong_key",
    ]);
    await ledger.rotate(SECOND.signer, STAFF);
    expect(await refusal(old.ready())).toBe("wrong_key");
    await ledger.record(sampleRecord());
    expect(await verifyStore(ledger.store)).toMatchObject({ verdict: "VERIFIED", decisions: 2 });
  });

  test("a signer that fails loses its batch and nothing else", async () => {
    let down = false;
    const sign = (message) => (down ? Promise.reject({ code: "down" }) : FIRST.signer.sign(message));
    const { ledger } = await withRecord({ signer: { key: FIRST.key, sign } });
    const record = sampleRecord();
    down = true;
    expect(await Promise.all([ledger.intend(record.body, "pay"), ledger.record(sampleRecord())].map(refusal))).toEqual([
      "down",
      "down",
    ]);
    down = false;
    await ledger.record(record);
    expect(await verifyStore(ledger.store)).toMatchObject({ verdict: "VERIFIED", entries: 3, notes: [] });
  });

  test("one bad entry does not take its batch with it", async () => {
    const { ledger, record, decision } = await withRecord();
    const fresh = sampleRecord();
    const attempts = [
      ledger.record(record),
      ledger.record(fresh),
      ledger.record(fresh),
      ledger.record({ ...fresh, body: { ...fresh.body, id: "../x" } }),
      ledger.amend(decision, { kind: "hold", by: "", reason: "x" }),
    ];
    expect(await Promise.all(attempts.map(refusal))).toEqual([
      "refused",
      "accepted",
      "refused",
      "bad_input",
      "bad_input",
    ]);
    expect((await verifyStore(ledger.store)).verdict).toBe("VERIFIED");
  });

  test("an entry fails if its decision has gained one since it was read", async () => {
    const { ledger, decision } = await withRecord();
    const race = [ledger.amend(decision, { kind: "hold", ...STAFF }), eraseDecision(ledger, decision, STAFF)];
    expect(await Promise.all(race.map(refusal))).toEqual(["accepted", "conflict"]);
    expect(await refusal(eraseDecision(ledger, decision, STAFF))).toBe("conflict");
  });

  test("a record on hold is not erased until it is released", async () => {
    const { ledger, decision } = await withRecord();
    const held = await ledger.amend(decision, { kind: "hold", ...STAFF });
    expect(await refusal(eraseDecision(ledger, held, STAFF))).toBe("refused");
    expect(wordsOf((await verifyStore(ledger.store)).notes)).toEqual(["ON HOLD"]);
    await eraseDecision(ledger, await ledger.amend(held, { kind: "release", hold: STAFF.reason, ...STAFF }), STAFF);
    expect(await verifyStore(ledger.store, { everySignature: true })).toMatchObject({ verdict: "VERIFIED", erased: 1 });
  });

  test("an intent with no record is shown to the auditor", async () => {
    const { ledger } = await withRecord();
    await ledger.intend(sampleRecord().body, "bank.transfer");
    expect(await verifyStore(ledger.store)).toMatchObject({
      verdict: "VERIFIED",
      notes: [{ word: "UNFINISHED", entry: 2 }],
    });
  });

  test("the first hash key is pinned for every writer", async () => {
    const { ledger } = await withRecord();
    await ledger.useHashKey(HASH_KEY);
    await ledger.record(sampleRecord());
    const other = testLedger({ store: ledger.store });
    await other.record(sampleRecord());
    expect([await refusal(other.useHashKey(VAULT_KEY)), await refusal(other.useHashKey(HASH_KEY))]).toEqual([
      "wrong_key",
      "accepted",
    ]);
  });

  test("a subject is found in the vault, in clear, by its HMAC and in the body", async () => {
    const { ledger, record } = await withRecord({ vaultKey: VAULT_KEY });
    await ledger.record(sampleRecord(TOMAS));
    for (const value of ["MEERA  RAO", "Meera@Rao.example", MEERA.phone]) {
      expect(await findSubject(ledger, value, HASH_KEY)).toMatchObject([
        { decision: { id: record.body.id }, inBody: false },
      ]);
    }
    expect(await findSubject(ledger, "15600", HASH_KEY)).toMatchObject([{ inBody: true }, { inBody: true }]);
    expect(await refusal(findSubject(ledger, MEERA.phone))).toBe("no_key");
    expect(await refusal(findSubject(testLedger({ store: ledger.store }), MEERA.name, HASH_KEY))).toBe("no_key");
  });
});

test.each([
  ["Ann", "to ANN, with thanks", true],
  ["Ann", "annual", false],
  ["Tomás", "Toma\u0301s", true],
  ["ann@x.org", "write to <Ann@x.org>.", true],
  ["ann@x.org", "jo.ann@x.org", false],
  ["ann@x.org", "ann@x.org.uk", false],
  ["9820012345", "call +91 98200-12345", true],
  ["(982) 001 2345", "9820012345", true],
  ["9820012345", "98200123456", false],
  ["a.b*", "axbb", false],
])("subject %s in %s: %s", (subject, text, found) => {
  expect(subjectMatcher(subject)(text)).toBe(found);
});
