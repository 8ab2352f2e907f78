import { setTimeout as sleep } from "node:timers/promises";
import { eraseDecision, readOpened, settleDecision } from "@shio/ledger";
import { createSchema, PostgresSnapshot, PostgresStore } from "@shio/postgres";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { storeContract } from "../../ledger/test/support/contract.ts";
import { FIRST, STAFF, testLedger, verifyStore, wordsOf } from "../../ledger/test/support/ledgers.ts";
import { MEERA, sampleRecord } from "../../ledger/test/support/records.ts";
import { unreliableLink, withPostgres } from "./support/setup.ts";

const postgres = withPostgres();

function closing(store) {
  onTestFinished(() => store.close());
  return store;
}

const ledgerAt = (url, options) => testLedger({ store: closing(new PostgresStore(url)), ...options });
const verifyAt = (url, options) => verifyStore(closing(new PostgresSnapshot(url)), options);

describe("on PostgreSQL", () =>
  storeContract(() => {
    const url = postgres.newUrl({ user: "erase_user" });
    return () => new PostgresStore(url);
  }));

describe("behind PgBouncer in transaction mode", () => {
  let port = 0;
  beforeAll(async () => {
    port = await postgres.server.startPooler();
  });

  storeContract(() => {
    const url = postgres.newUrl({ port });
    return () => new PostgresStore(url);
  });

  test("a snapshot holds still, and writers come through a crash of the server", async () => {
    const url = postgres.newUrl({ port });
    const ledger = ledgerAt(url);
    await ledger.record(sampleRecord());
    const snapshot = new PostgresSnapshot(url);
    await snapshot.find("0", 1);
    await ledger.record(sampleRecord());
    expect(await verifyStore(snapshot)).toMatchObject({ verdict: "VERIFIED", decisions: 1 });
    await snapshot.close();
    await postgres.server.crash();
    await Promise.all([ledger.record(sampleRecord()), postgres.server.resume()]);
    expect(await verifyAt(url)).toMatchObject({ verdict: "VERIFIED", decisions: 3 });
  });
});

describe("a connection that is lost at commit", () => {
  async function linked(parameters = "") {
    const [link, ledger] = [await unreliableLink(postgres.server.port), postgres.newLedger()];
    const writer = ledgerAt(postgres.server.url({ ledger, port: link.port }) + parameters);
    await writer.ready();
    return { link, writer, url: postgres.server.url({ ledger }) };
  }

  test.each(["before the server gets it", "after the server has it", "while it is still on its way"])(
    "%s: each decision is stored once",
    async (cut) => {
      const { link, writer, url } = await linked();
      const other = ledgerAt(url);
      link.cut = cut;
      const mine = Promise.all([1, 2, 3].map(() => writer.record(sampleRecord())));
      while (link.cuts === 0) await sleep(1);
      const stored = [await other.record(sampleRecord()), ...(await mine), await writer.record(sampleRecord())];
      expect(stored.map(({ position }) => position).sort()).toEqual([1, 2, 3, 4, 5]);
      expect(await verifyAt(url, { everySignature: true })).toMatchObject({ verdict: "VERIFIED", entries: 6 });
    },
  );

  /** A writer that has found itself alone sends no COMMIT, but one statement that is a whole transaction. */
  async function linkedAlone(parameters = "") {
    const found = await linked(parameters);
    await found.writer.record(sampleRecord());
    found.link.at = "WITH turn";
    return found;
  }

  describe.each([0, 1])("by a writer that was alone, with %i decisions of another in between", (others) => {
    test.each([
      "before the server gets it",
      "after the server has it",
      "while it is still on its way",
      "with an error that follows it",
    ])("%s: each decision is stored once, where its writer says", async (cut) => {
      const { link, writer, url } = await linkedAlone();
      link.cut = cut;
      const records = [1, 2, 3].map(() => sampleRecord());
      const mine = Promise.all(records.map((record) => writer.record(record)));
      while (link.cuts === 0) await sleep(1);
      if (others) await ledgerAt(url).record(sampleRecord());
      const stored = await mine;
      await sleep(600);
      const entered = await Promise.all(records.map(({ body }) => writer.decision(body.id)));
      expect(entered.map(({ last }) => last)).toEqual(stored.map(({ position }) => position));
      const report = await verifyAt(url, { everySignature: true });
      expect(report).toMatchObject({ verdict: "VERIFIED", decisions: 4 + others });
    });
  });

  test("a writer that was alone, and cannot reach the server again, says that it does not know", async () => {
    const { link, writer, url } = await linkedAlone("&wait=1");
    Object.assign(link, { cut: "while it is still on its way", downAfterCut: true });
    await expect(writer.record(sampleRecord())).rejects.toMatchObject({ code: "unknown" });
    expect(await verifyAt(url)).toMatchObject({ verdict: "VERIFIED", decisions: 2 });
  });

  test("with the server out of reach for too long, the writer says that it does not know", async () => {
    const { link, writer, url } = await linked("&wait=1");
    Object.assign(link, { cut: "after the server has it", downAfterCut: true });
    await expect(writer.record(sampleRecord())).rejects.toMatchObject({ code: "unknown" });
    await expect(writer.record(sampleRecord())).rejects.toMatchObject({ code: "storage" });
    link.isDown = false;
    await writer.record(sampleRecord());
    expect(await verifyAt(url)).toMatchObject({ verdict: "VERIFIED", decisions: 2 });
  });
});

test("a writer that was alone still refuses a record that exists, a ledger that was cut short and a later schema", async () => {
  const name = postgres.newLedger();
  const ledger = ledgerAt(postgres.server.url({ ledger: name }));
  const alone = async () => {
    for (let count = 0; count < 3; count++) await ledger.record(sampleRecord());
  };
  const first = sampleRecord();
  await ledger.record(first);
  await alone();
  await expect(ledger.record(first)).rejects.toMatchObject({ code: "refused" });
  await alone();
  await postgres.server.sql("INSERT INTO shio.schema_version VALUES (2)");
  await expect(ledger.record(sampleRecord())).rejects.toMatchObject({ code: "unsupported" });
  await postgres.server.sql("DELETE FROM shio.schema_version WHERE version = 2");
  await alone();
  await postgres.server.sql(`DELETE FROM shio.entries WHERE ledger = '${name}' AND position = 10`);
  await expect(ledger.record(sampleRecord())).rejects.toMatchObject({ code: "damaged" });
});

test("a statement that a table's lock held up until its writer gave up stores nothing afterwards", async () => {
  const url = `${postgres.newUrl()}&wait=1`;
  const ledger = ledgerAt(url);
  for (let count = 0; count < 2; count++) await ledger.record(sampleRecord());
  const locked = postgres.server.sql("BEGIN; LOCK shio.vaults; SELECT pg_sleep(4.5); COMMIT");
  const isLocked = "SELECT FROM pg_locks WHERE relation = 'shio.vaults'::regclass AND mode = 'AccessExclusiveLock'";
  while ((await postgres.server.sql(isLocked)).length === 0) await sleep(5);
  await expect(ledger.record(sampleRecord())).rejects.toMatchObject({ code: "unknown" });
  await locked;
  await sleep(300);
  expect(await verifyAt(url)).toMatchObject({ verdict: "VERIFIED", decisions: 2 });
});

test("a writer that hangs with the lock does not stop the others for long", async () => {
  const url = `${postgres.newUrl()}&wait=2`;
  let wake: () => void;
  const asleep = new Promise((resolve) => (wake = resolve));
  const lively = ledgerAt(url);
  await lively.ready();
  const sign = (message) => asleep.then(() => FIRST.signer.sign(message));
  const late = ledgerAt(url, { signer: { key: FIRST.key, sign } }).record(sampleRecord());
  await sleep(200);
  expect((await lively.record(sampleRecord())).position).toBe(1);
  wake();
  expect((await late).position).toBe(2);
  expect((await verifyAt(url)).verdict).toBe("VERIFIED");
});

test("a snapshot sees neither a later decision nor a later erasure", async () => {
  const url = postgres.newUrl();
  const ledger = ledgerAt(url);
  const { entered } = await ledger.record(sampleRecord());
  const snapshot = closing(new PostgresSnapshot(url));
  await snapshot.find("0", 1);
  await Promise.all([ledger.record(sampleRecord()), eraseDecision(ledger, entered.decision, STAFF)]);
  expect(await verifyStore(snapshot)).toMatchObject({ verdict: "VERIFIED", entries: 2, erased: 0, notes: [] });
});

test("the role that appends can settle, but can neither erase nor change a row", async () => {
  const ledger = postgres.newLedger();
  const as = (role) => postgres.server.url({ ledger, user: `${role}_user` });
  const [writer, eraser, { body, ...kept }] = [ledgerAt(as("append")), ledgerAt(as("erase")), sampleRecord()];
  const settlements = [{ id: body.id, block: 0, outcome: null, path: [] }];
  body.reads[0].value.phone = null;
  const settled = { ...kept, body: { ...body, settlements }, hashed: {} };
  const bank = { by: "Dana", prepare: async () => ({ hosts: [], act: async () => ({ ok: true, value: "paid" }) }) };
  await settleDecision(writer, (await writer.record(settled)).entered.decision, bank);
  const decision = await writer.decision(body.id);
  expect((await readOpened(writer, decision)).items["/receipts/2"].value).toBe("paid");

  const denied = { code: "storage", hint: expect.stringContaining("shio_erase") };
  await expect(eraseDecision(writer, decision, STAFF)).rejects.toMatchObject(denied);
  await expect(ledgerAt(as("read")).record(sampleRecord())).rejects.toMatchObject(denied);
  for (const [user, statement] of [
    ["append_user", "UPDATE shio.vaults SET content = ''"],
    ["append_user", "DELETE FROM shio.files"],
    ["erase_user", "UPDATE shio.entries SET line = ''"],
    ["erase_user", "DELETE FROM shio.entries"],
    ["erase_user", "TRUNCATE shio.entries"],
    ["read_user", "SELECT content FROM shio.vaults"],
  ]) {
    await expect(postgres.server.sql(statement, user), statement).rejects.toThrow("permission denied");
  }
  await expect(verifyAt(as("read"))).rejects.toMatchObject({ code: "EACCES" });
  expect((await verifyAt(as("read"), { vaults: false })).verdict).toBe("VERIFIED");
  expect((await verifyAt(as("read_vaults"))).verdict).toBe("VERIFIED");

  await eraseDecision(eraser, decision, STAFF);
  const rows = `SELECT encode(content, 'escape') AS text FROM (TABLE shio.files UNION ALL TABLE shio.vaults) AS every WHERE ledger = '${ledger}'`;
  expect(await postgres.server.sql(rows)).toEqual([{ text: expect.not.stringContaining(MEERA.email) }]);
});

test.each([
  ["UPDATE shio.files SET content = content || 'x' WHERE LEDGER AND position = 2", "TAMPERED"],
  ["DELETE FROM shio.vaults WHERE LEDGER AND position = 2", "MISSING"],
  ["DELETE FROM shio.entries WHERE LEDGER AND position = 2", "CHAIN BROKEN"],
  ["UPDATE shio.entries SET line = replace(line, '2027', '2026') WHERE LEDGER AND position = 2", "BAD SIGNATURE"],
  ["DELETE FROM shio.entries WHERE LEDGER AND position = 4", "NOT IN THE LEDGER"],
])("verify finds what the owner does: %s", async (statement, word) => {
  const name = postgres.newLedger();
  const ledger = ledgerAt(postgres.server.url({ ledger: name }));
  const { entered } = await ledger.record(sampleRecord());
  await ledger.record(sampleRecord());
  await ledger.amend(entered.decision, { kind: "hold", ...STAFF });
  await ledger.record(sampleRecord());
  await postgres.server.sql(statement.replace("LEDGER", `ledger = '${name}'`));
  const { problems, notes } = await verifyAt(postgres.server.url({ ledger: name }));
  expect([wordsOf(problems)[0], wordsOf(notes)]).toEqual([word, ["ON HOLD"]]);
});

test("the views show outcomes and check results, even those that jsonb cannot hold", async () => {
  const name = postgres.newLedger();
  const [ledger, record] = [ledgerAt(postgres.server.url({ ledger: name })), sampleRecord()];
  record.body.outcome = { action: "APPROVE", note: "a\0b \\u0000 \ud800 🙂" };
  await ledger.intend(record.body, "bank.transfer");
  const { entered } = await ledger.record(record);
  await eraseDecision(ledger, entered.decision, STAFF);
  const select = (view) => postgres.server.sql(`SELECT * FROM shio.${view} WHERE ledger = '${name}'`, "read_user");
  const outcome = { action: "APPROVE", note: "a\ufffdb \\u0000 \ufffd 🙂" };
  const about = { decision: record.body.id, agent: "assess", time: new Date(record.body.time) };
  expect(await select("outcomes")).toMatchObject([{ ...about, status: "decided", outcome }]);
  expect(await select("check_results")).toMatchObject([{ ...about, name: "earns_enough", passed: true }]);
});

test("a role has no rights in another database of its server", async () => {
  const { server } = postgres;
  await server.sql('CREATE DATABASE "Bank-live"');
  const at = (user) => server.url({ database: "Bank-live", ledger: "loans", user });
  await createSchema(at("owner"));
  const denied = { message: expect.stringContaining("permission denied") };
  await expect(ledgerAt(at("erase_user")).record(sampleRecord())).rejects.toMatchObject(denied);
  await expect(verifyAt(at("read_vaults_user"))).rejects.toMatchObject(denied);
  await server.sql('GRANT "Bank-live_shio_append" TO append_user');
  await ledgerAt(at("append_user")).record(sampleRecord());

  const database = "d".repeat(47);
  await server.sql(`CREATE DATABASE ${database}`);
  await expect(createSchema(server.url({ database }))).rejects.toThrow("at most 46 bytes");
});

test("a login that fails for want of a password leaves no socket open", async () => {
  const sockets = () => process.getActiveResourcesInfo().filter((kind) => kind === "TCPSocketWrap").length;
  const before = sockets();
  await expect(createSchema(postgres.server.url().replace(/:Zq9[^@]*/, ""))).rejects.toThrow("none was given");
  await expect.poll(sockets).toBeLessThanOrEqual(before);
});

test("the schema is created once, and a database without it, or with a later one, is refused", async () => {
  const { server } = postgres;
  await server.sql("CREATE DATABASE second");
  const url = server.url({ database: "second", ledger: "loans" });
  await expect(ledgerAt(url).ready()).rejects.toMatchObject({ hint: expect.stringContaining("shio schema") });
  const results = await Promise.all([url, url, url].map(createSchema));
  expect(results.filter(({ created }) => created)).toHaveLength(1);
  await ledgerAt(url).ready();

  await server.sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0");
  await expect(createSchema(server.url({ database: "latin" }))).rejects.toMatchObject({ code: "unsupported" });

  await server.sql("INSERT INTO shio.schema_version VALUES (2)");
  onTestFinished(() => server.sql("DELETE FROM shio.schema_version WHERE version = 2"));
  for (const use of [(later) => ledgerAt(later).ready(), verifyAt, createSchema]) {
    await expect(use(postgres.newUrl())).rejects.toMatchObject({ code: "unsupported" });
  }
});
