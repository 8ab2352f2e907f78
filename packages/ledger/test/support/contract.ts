import { eraseDecision, exportLedger, findSubject, MemoryStore } from "@shio/ledger";
import { nodeCryptography as crypto } from "@shio/ledger/node";
import { expect, onTestFinished, test } from "vitest";
import {
  FIRST,
  SECOND,
  STAFF,
  STRANGER,
  storyLedger,
  testLedger,
  textsOf,
  VAULT_KEY,
  verifyStore,
  wholeStory,
  wordsOf,
} from "./ledgers.ts";
import { HASH_KEY, MEERA, SOURCE, SOURCE_HASH, sampleRecord, TOMAS } from "./records.ts";

const refusal = (promise) =>
  promise.then(
    () => "accepted",
    (error) => error.code,
  );

async function all(chunks) {
  const items = [];
  for await (const chunk of chunks) items.push(...chunk);
  return items;
}

/** What every store must do. `newPlace` gives a function that opens another store on one new, empty ledger. */
export function storeContract(newPlace) {
  function newOpener() {
    const open = newPlace();
    return () => {
      const store = open();
      onTestFinished(() => store.close());
      return store;
    };
  }
  const newStore = () => newOpener()();
  const copy = (from, to, vaults = true) => exportLedger({ from, to, crypto, keys: [FIRST.key], vaults });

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

  test("every caller has its answer by the time that the ledger has closed", async () => {
    const ledger = testLedger({ store: newStore() });
    let answered = 0;
    for (let count = 0; count < 64; count++) void ledger.record(sampleRecord()).then(() => answered++);
    await ledger.close();
    expect(answered).toBe(64);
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

  test("it gives back exactly what a store in memory does", async () => {
    const [store, memory] = [newStore(), new MemoryStore()];
    const [{ records }] = [await storyLedger(store), await storyLedger(memory)];
    const [lines, names] = [await all(memory.entries()), (await all(memory.names())).sort()];
    expect(await all(store.entries())).toEqual(lines);
    expect(await all(store.entries(3))).toEqual(lines.slice(3));
    expect(await Promise.all(lines.map((_, index) => store.entryAt(index)))).toEqual(lines);
    expect((await all(store.names())).filter((name) => /\.(json|shio)$/.test(name)).sort()).toEqual(names);
    const texts = async (from) =>
      (await from.read([...names, "absent.json"])).map((bytes) => bytes && Buffer.from(bytes));
    expect(await texts(store)).toEqual(await texts(memory));
    for (const { id } of records.map(({ body }) => body)) {
      expect(await store.entriesOf(id)).toEqual(await memory.entriesOf(id));
      expect(await store.find(id.slice(0, 5), 3)).toEqual([id]);
    }
    expect([await store.find("0123456789", 3), await store.entriesOf("0".repeat(32))]).toEqual([[], []]);
  });

  test("any text survives, in a file and in an entry", async () => {
    const odd = "NUL \0, 'quotes\", back\\slash \\u0000, {braces}, CRLF \r\n, \u2028 and 🙂";
    const ledger = testLedger({ store: newStore() });
    const record = sampleRecord(MEERA, undefined, `${odd} and half a pair \ud800`);
    await ledger.keepSource(crypto.sha256(odd), odd);
    const { entered } = await ledger.record(record);
    await ledger.amend(entered.decision, { kind: "hold", by: "Dana", reason: odd });
    expect((await ledger.decision(record.body.id)).holds).toEqual([odd]);
    expect(await verifyStore(ledger.store, { everySignature: true })).toMatchObject({ verdict: "VERIFIED" });
  });

  test("several writers make one chain with no gap", async () => {
    const open = newOpener();
    const writers = Array.from({ length: 4 }, () => testLedger({ store: open() }));
    const positions = await Promise.all(
      writers.map(async (ledger) => {
        await ledger.keepSource(SOURCE_HASH, SOURCE);
        const stored = [];
        for (let round = 0; round < 10; round++) {
          stored.push(...(await Promise.all([1, 2, 3].map(() => ledger.record(sampleRecord())))));
        }
        return stored.map(({ position }) => position);
      }),
    );
    expect(positions.flat().sort((a, b) => a - b)).toEqual(Array.from({ length: 120 }, (_, index) => index + 1));
    expect(await verifyStore(open())).toMatchObject({ verdict: "VERIFIED", decisions: 120 });
  });

  test("of two writers that found a key unused, only the first to write gets in", async () => {
    const open = newOpener();
    const [first, second] = [testLedger({ store: open() }), testLedger({ store: open() })];
    const [mine, theirs] = [await first.turn("order 7"), await second.turn("order 7")];
    expect([theirs.id, await mine.earlier(), await theirs.earlier()]).toEqual([mine.id, null, null]);
    const keyed = (record) => ({ ...record, body: { ...record.body, id: mine.id } });
    const record = keyed(sampleRecord());
    await first.intend(record.body, "bank.transfer");
    expect(await refusal(second.intend(record.body, "bank.transfer"))).toBe("conflict");
    expect(await refusal(second.record(keyed(sampleRecord(TOMAS))))).toBe("conflict");
    expect(await refusal(theirs.earlier())).toBe("unknown");
    await first.record(record);
    expect((await theirs.earlier()).body.reads[0].value.name).toBe(MEERA.name);
    expect(await verifyStore(open())).toMatchObject({ verdict: "VERIFIED", entries: 3 });
  });

  test("an export into it and out again changes no byte", async () => {
    const { ledger } = await wholeStory();
    const [store, back] = [newStore(), new MemoryStore()];
    const { head } = await verifyStore(ledger.store);
    expect([(await copy(ledger.store, store)).head, (await copy(store, back)).head]).toEqual([head, head]);
    expect(textsOf(back)).toEqual(textsOf(ledger.store));
    expect(await verifyStore(store, { everySignature: true, head })).toMatchObject({ verdict: "VERIFIED" });
  });

  test("a later export adds what is new, erases what was erased, and refuses another ledger", async () => {
    const { ledger, records } = await storyLedger();
    const [store, back] = [newStore(), new MemoryStore()];
    await copy(ledger.store, store);
    await ledger.record(sampleRecord());
    await eraseDecision(ledger, await ledger.decision(records[0].body.id), STAFF);
    expect([(await copy(ledger.store, store)).copied, (await copy(ledger.store, store)).copied]).toEqual([2, 0]);
    await copy(store, back);
    expect(textsOf(back)).toEqual(textsOf(ledger.store));
    expect((await verifyStore(store)).verdict).toBe("VERIFIED");
    const other = testLedger();
    await other.record(sampleRecord());
    expect(await refusal(copy(other.store, store))).toBe("refused");
  });
}
