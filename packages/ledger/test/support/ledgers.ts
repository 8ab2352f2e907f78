import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import {
  eraseDecision,
  MemoryStore,
  openLedger,
  parseSigner,
  settleDecision,
  signDecision,
  verifyLedger,
} from "@shio/ledger";
import { nodeCryptography as crypto, FolderReader } from "@shio/ledger/node";
import { onTestFinished } from "vitest";
import { toPem } from "../../src/keys/keys.ts";
import { HASH_KEY, MEERA, SOURCE, SOURCE_HASH, sampleRecord, TOMAS } from "./records.ts";

export const STAFF = { by: "Dana", reason: "request 4411" };
export const VAULT_KEY = new Uint8Array(32).fill(9);

/** Keys from fixed seeds. */
export function testKey(seed) {
  const pem = toPem("PRIVATE", crypto.sha256(`test key ${seed}`));
  const signer = parseSigner(crypto, pem);
  return { pem, signer, key: signer.key, publicPem: toPem("PUBLIC", signer.key.publicKey) };
}

export const [FIRST, SECOND, STRANGER] = [1, 2, 3].map(testKey);

export function seededHex(seed = "") {
  let draws = 0;
  return (bytes) => crypto.sha256(`${seed}${draws++}`).slice(0, 2 * bytes);
}

export function testLedger(options = {}) {
  const defaults = { store: new MemoryStore(), signer: FIRST.signer, crypto, randomHex: seededHex("ledger") };
  return openLedger({ ...defaults, now: () => Date.UTC(2027, 0, 2, 10, 20, 31), ...options });
}

/** A small ledger, the same on every run, with a rotation, an erasure, a shared signature and an encrypted vault. */
export async function storyLedger(store = new MemoryStore()) {
  const ledger = testLedger({ store, vaultKey: VAULT_KEY });
  const random = seededHex("records");
  const records = [MEERA, TOMAS, MEERA, TOMAS].map((person) => sampleRecord(person, random));
  await ledger.ready();
  await ledger.useHashKey(HASH_KEY);
  await ledger.keepSource(SOURCE_HASH, SOURCE);
  await ledger.intend(records[0].body, "bank.transfer");
  await Promise.all(records.slice(0, 3).map((record) => ledger.record(record)));
  const held = await ledger.amend(await ledger.decision(records[1].body.id), { kind: "hold", ...STAFF });
  await ledger.rotate(SECOND.signer, STAFF);
  await ledger.amend(held, { kind: "release", hold: STAFF.reason, ...STAFF });
  await eraseDecision(ledger, await ledger.decision(records[2].body.id), STAFF);
  const plain = testLedger({ store, signer: SECOND.signer });
  await plain.record(records[3]);
  return { ledger: plain, records };
}

/** The story carried on, through a sign-off and a settlement. It ends, as the story does, with a decision. */
export async function wholeStory() {
  const { ledger, records } = await storyLedger();
  const random = seededHex("later records");
  records.push(await paymentStory(ledger, sampleRecord(MEERA, random)), sampleRecord(TOMAS, random));
  await ledger.record(records.at(-1));
  return { ledger, records };
}

/** A payment that is approved, fails at the bank, is found not to have happened, and is then made. */
async function paymentStory(ledger, { body, ...kept }) {
  const signoff = { roles: ["controller"], because: [], makers: ["Omar"], requested_by: body.actor };
  const settlements = [{ id: body.id, block: 0, outcome: "PAY", path: [] }];
  // No receipt is kept beside a hashed value.
  body.reads[0].value.phone = null;
  const record = { ...kept, body: { ...body, status: "pending", signoff, settlements }, hashed: {} };
  const { entered } = await ledger.record(record);
  const approval = { by: "Ines", role: "controller", meaning: "approved", approves: true, signer: STRANGER.signer };
  const bank = (ok) => ({
    by: "Dana",
    prepare: async () => ({ hosts: [], act: async () => ({ ok, value: "answer" }) }),
  });
  await settleDecision(ledger, await signDecision(ledger, entered.decision, approval), bank(false));
  const resolution = { kind: "resolution", item: 0, happened: false, ...STAFF };
  await settleDecision(ledger, await ledger.amend(await ledger.decision(body.id), resolution), bank(true));
  return record;
}

/** The files of a memory store, as text by name. */
export function textsOf(store) {
  return new Map([...store.toFolder()].map(([name, bytes]) => [name, Buffer.from(bytes).toString()]));
}

export function verifyStore(store, options = {}) {
  return verifyLedger({ store, crypto, keys: [FIRST.key], vaultKey: VAULT_KEY, ...options });
}

export const verifyTexts = (files, options) => verifyStore(new MemoryStore(files), options);
export const verifyFolder = (folder, options) => verifyStore(new FolderReader(folder), options);
export const wordsOf = (findings) => findings.map(({ word }) => word);

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "shio-ledger-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writeFolder(folder, files) {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Every file in a folder, hidden ones too. */
export function readFolder(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return new Map(paths.map((path) => [relative(folder, path).replaceAll("\\", "/"), readFileSync(path)]));
}
