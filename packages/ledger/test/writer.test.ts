import { findSubject, MemoryStore, resealDecision, signDecision, subjectMatcher } from "@shio/ledger";
import { FolderStore } from "@shio/ledger/node";
import { describe, expect, test } from "vitest";
import { storeContract } from "./support/contract.ts";
import { STAFF, temporaryFolder, testLedger, verifyStore } from "./support/ledgers.ts";
import { HASH_KEY, MEERA, sampleRecord } from "./support/records.ts";

describe("on the memory store", () =>
  storeContract(() => {
    const store = new MemoryStore();
    return () => store;
  }));

describe("on the folder store", () =>
  storeContract(() => {
    const folder = temporaryFolder();
    return () => new FolderStore(folder);
  }));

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
  ["+91 98200 12345", "call 9820012345", true],
  ["+91 98200 12345", "call 098200-12345", true],
  ["0091 9820012345", "call +919820012345", true],
  ["919820012345", "call 98200 12345", true],
  ["9820012345", "call +919820012345", true],
  ["9820012345", "call 919820012345", true],
  ["9820012345", "call 09820012345", true],
  ["020 7946 0958", "call +44 (0)20 7946 0958", true],
  ["020 7946 0958", "call +442079460958", true],
  ["+44 (0)20 7946 0958", "call 020 7946 0958", true],
  ["050 123 4567", "call 00971501234567", true],
  ["+1 415 555 0132", "call (415) 555-0132", true],
  ["+91 98200 12345", "call +44 98200 12345", false],
  ["+91 98200 12345", "call +449820012345", false],
  ["9820012345", "account 55559820012345", false],
  ["20012345", "account 9820012345", false],
  ["4111 1111 1111 1111", "11 1111 1111 1111", false],
  ["a.b*", "axbb", false],
])("subject %s in %s: %s", (subject, text, found) => {
  expect(subjectMatcher(subject)(text)).toBe(found);
});

test.each([
  ["9820012345", "+91 98200 12345"],
  ["+919820012345", "098200 12345"],
  ["09820012345", "+919820012345"],
])("a phone number that is hashed as %s is found as %s", async (phone, subject) => {
  const ledger = testLedger();
  await ledger.record(sampleRecord({ ...MEERA, phone }));
  expect(await findSubject(ledger, subject, HASH_KEY)).toHaveLength(1);
  expect(await findSubject(ledger, "+91 98200 12346", HASH_KEY)).toEqual([]);
});

test("a subject is found as the actor, as a maker, and in why a sign-off was asked for or given", async () => {
  const ledger = testLedger();
  const { body, ...kept } = sampleRecord();
  const signoff = {
    roles: ["controller"],
    because: ["payee='Lena Voss'"],
    makers: ["Omar Haddad"],
    requested_by: null,
  };
  const { entered } = await ledger.record({ ...kept, body: { ...body, status: "pending", signoff } });
  await signDecision(ledger, entered.decision, {
    by: "Ines",
    role: "controller",
    meaning: "rang Kofi Boateng",
    approves: true,
  });
  for (const subject of ["branch-7", "omar haddad", "Lena Voss"]) {
    expect(await findSubject(ledger, subject, HASH_KEY)).toMatchObject([{ inBody: true, inEntries: false }]);
  }
  expect(await findSubject(ledger, "Kofi Boateng", HASH_KEY)).toMatchObject([{ inBody: false, inEntries: true }]);
});

test.each([
  ["clear", "/reads/0/value/email"],
  ["vault", "/reads/0/raw"],
  ["hashed", "/reads/0/value/phone"],
])("a thorough verify finds what a writer left out of %s, at once or in a later rewrite", async (part, pointer) => {
  const missing = { problems: [{ word: "MISSING", message: expect.stringContaining(pointer) }] };
  const [faulty, later, honest, record] = [testLedger(), testLedger(), testLedger(), sampleRecord()];
  delete record[part][pointer];
  await faulty.record(record);
  expect(await verifyStore(faulty.store, { everySignature: true })).toMatchObject(missing);
  for (const [ledger, items] of [
    [later, []],
    [honest, [pointer]],
  ]) {
    await resealDecision(ledger, (await ledger.record(sampleRecord())).entered.decision, (kept) => {
      delete kept[part][pointer];
      return { kind: "retention", ...STAFF, items, policies: [] };
    });
  }
  expect(await verifyStore(later.store, { everySignature: true })).toMatchObject(missing);
  for (const vaults of [true, false]) {
    expect((await verifyStore(honest.store, { everySignature: true, vaults })).problems).toEqual([]);
  }
});
