import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { hashedValue } from "@shio/ledger";
import { nodeCryptography, openRecorder, writeSigningKeys, writeVaultKey } from "@shio/ledger/node";
import { expect, test } from "vitest";
import { readFolder, temporaryFolder } from "../../ledger/test/support/ledgers.ts";
import { MEERA, sampleRecord, TOMAS } from "../../ledger/test/support/records.ts";

const SHIO = fileURLToPath(new URL("../../../bin/shio.js", import.meta.url));
const PUBKEY = ["--pubkey", "keys/shio-signing.pub"];
const KEYS = { SHIO_SIGNING_KEY: "keys/shio-signing.key", SHIO_VAULT_KEY: "keys/shio-vault.key" };

/** Runs the command in a folder. Gives its output and then its exit code, with hashes and ids shortened. */
function shell(cwd, settings = {}) {
  return (...args) => {
    const env = { PATH: process.env.PATH, SHIO_ACTOR: "Dana", ...settings };
    const { stdout, stderr, status } = spawnSync(process.execPath, [SHIO, ...args], { cwd, env, encoding: "utf8" });
    if (args.includes("--json")) return JSON.parse(stdout);
    const shown = `${stdout}${stderr}`
      .replace(/assess-[\d-]{16}(\w{4})\w{28}/g, "$1")
      .replace(/\b[0-9a-f]{16,}\b/g, "#");
    return `${shown}[${status}]`;
  };
}

/** A folder with keys and three decisions: aaa1 and aaa2 about Meera, and bbb1 about Tomás. */
async function office() {
  const home = temporaryFolder();
  const signingKey = writeSigningKeys(join(home, "keys")).signing;
  const recorder = openRecorder(join(home, "shio-traces"), { signingKey, vaultKey: writeVaultKey(join(home, "keys")) });
  const files = {};
  for (const [id, person] of Object.entries({ aaa1: MEERA, aaa2: MEERA, bbb1: TOMAS })) {
    const record = sampleRecord(person);
    record.body.id = id.padEnd(32, "0");
    record.hashed["/reads/0/value/phone"] = hashedValue(
      nodeCryptography,
      await recorder.hashKey(),
      "Phone",
      person.phone,
    );
    files[id] = join("shio-traces", (await recorder.record(record)).file);
  }
  await recorder.close();
  return { home, files, auditor: shell(home), staff: shell(home, KEYS) };
}

test("keygen and vaultkey write secrets for their owner alone, and never overwrite", () => {
  const home = temporaryFolder();
  const shio = shell(home);
  expect(shio("keygen", "keys")).toMatch(/^made key #\n.*\[0\]$/s);
  expect(shio("vaultkey", "keys")).toMatch(/SHIO_VAULT_KEY=keys.shio-vault\.key\n\[0\]$/);
  const before = readFolder(home);
  for (const name of ["signing", "hash", "vault"])
    expect(statSync(join(home, `keys/shio-${name}.key`)).mode & 0o077).toBe(0);
  for (const command of ["keygen", "vaultkey"]) expect(shio(command, "keys")).toMatch(/never overwritten.*\[2\]$/s);
  expect(readFolder(home)).toEqual(before);
});

test("verify gives a verdict, every problem, and the exit code", async () => {
  const { home, files, auditor, staff } = await office();
  const summary = "ledger #: 3 decisions in 4 entries\n  key #; 1 signature checked\n  head 4:#\n";
  expect(auditor("verify", ...PUBKEY, "shio-traces")).toBe(`${summary}VERIFIED\n[0]`);
  expect(staff("verify", "shio-traces/ledger.jsonl")).toBe(`${summary}VERIFIED\n[0]`);
  expect(auditor("verify")).toMatch(/UNTRUSTED.*\n\[2\]$/);
  expect(auditor("verify")).not.toContain("VERIFIED");

  writeFileSync(join(home, files.aaa1), readFileSync(join(home, files.aaa1), "utf8").replace("APPROVE", "DECLINE"));
  cpSync(join(home, files.aaa2), join(home, "shio-traces", "copy\u001b[2J.json"));
  rmSync(join(home, files.aaa2));
  expect(auditor("verify", ...PUBKEY)).toBe(`${summary}\
  PROBLEM TAMPERED aaa1.json: the record was edited
  PROBLEM MISSING aaa2.json: the record was deleted
  PROBLEM NOT IN THE LEDGER copy\\u001b[2J.json: no signed entry names this record
FAILED: 3 problems
[1]`);
  expect(auditor("verify", ...PUBKEY, "--json")).toMatchObject({ verdict: "FAILED", problems: { length: 3 } });
});

test("verify says what it could not do", async () => {
  const { home, files, auditor } = await office();
  mkdirSync(join(home, "empty"));
  expect(auditor("verify", "empty", ...PUBKEY)).toMatch(/^error: empty holds no signed ledger.*\[2\]$/s);
  expect(auditor("verify", "absent", ...PUBKEY)).toMatch(/^error: there is no folder absent.*\[2\]$/s);
  expect(auditor("verify", files.aaa1, ...PUBKEY)).toMatch(/neither a folder nor a proof.*\[2\]$/s);
  expect(auditor("verify", "--pubkey", "keys/shio-signing.key")).toMatch(/labelled PRIVATE KEY.*\[2\]$/s);
  expect(auditor("verify", ...PUBKEY, "--every-signature")).toMatch(/is encrypted.*--no-vaults.*\[2\]$/s);
  rmSync(join(home, "shio-traces", "vault"), { recursive: true });
  expect(auditor("verify", ...PUBKEY)).toMatch(/FAILED: 3 problems\n.*--no-vaults.*\[1\]$/s);
  expect(auditor("verify", ...PUBKEY, "--no-vaults", "--every-signature")).toMatch(
    /NOT CHECKED: vaults.*\nVERIFIED\n\[0\]$/,
  );
});

test("a ledger is anchored, rotated and proved, and the first public key still serves", async () => {
  const { home, files, auditor, staff } = await office();
  const { head } = auditor("verify", ...PUBKEY, "--json");
  cpSync(join(home, "shio-traces"), join(home, "old"), { recursive: true });
  expect(staff("anchor", "-o", "monday")).toMatch(/^anchored 4 entries in monday\n.*\[0\]$/s);
  expect(staff("anchor", "-o", "keys/shio-signing.key")).toMatch(/not a signed checkpoint.*\[2\]$/s);

  auditor("keygen", "next");
  expect(staff("rotate", "--to", "next/shio-signing.key")).toMatch(
    /^rotated from key # to key #\n.*SHIO_HASH_KEY.*\[0\]$/s,
  );
  expect(staff("anchor")).toMatch(/signed with key #, not with #.*\[2\]$/s);
  const successor = shell(home, { SHIO_SIGNING_KEY: "next/shio-signing.key" });
  expect(auditor("verify", ...PUBKEY, "--checkpoint", "monday")).toMatch(/key #, then #.*\nVERIFIED\n\[0\]$/s);
  expect(auditor("verify", ...PUBKEY, "--head", head)).toMatch(/GREW: .* from 4 entries to 5\n.*\[1\]$/s);
  const later = auditor("verify", ...PUBKEY, "--json").head;
  expect(auditor("verify", "old", ...PUBKEY, "--head", later)).toMatch(/CUT SHORT.*\[1\]$/s);

  expect(successor("prove", files.bbb1, "-o", "one.tlog-proof")).toMatch(/\[0\]$/);
  rmSync(join(home, "shio-traces"), { recursive: true });
  expect(auditor("verify", "one.tlog-proof", ...PUBKEY)).toBe(`\
decision # by assess at 2027-01-02T10:20:30.000Z: entry 3 of 5
  decided: {"action":"APPROVE","limit":15600}
  note: a proof shows that the decision was made, not what became of it
VERIFIED
[0]`);
});

test("erase by record needs a key, a reason and one record", async () => {
  const { home, files, auditor, staff } = await office();
  expect(auditor("erase", files.aaa1, "--reason", "x")).toMatch(/needs the ledger's signing key.*\[2\]$/s);
  expect(staff("erase", files.aaa1, "--reason", " ")).toMatch(/a reason is needed.*\[2\]$/s);
  expect(staff("erase", "bbb", "aaa", "--reason", "x")).toMatch(/more than one record.*\[2\]$/s);
  expect(staff("erase", files.aaa1, "AAA1", "--reason", "request 1")).toBe("erased aaa1.json\n[0]");
  expect(staff("erase", "aaa1", "--reason", "request 1")).toBe("already erased aaa1.json\n[0]");
  expect(existsSync(join(home, files.aaa1.replace("assess", "vault/assess")))).toBe(false);
  expect(auditor("verify", ...PUBKEY)).toMatch(/note: ERASED: 1 record has a signed erasure\nVERIFIED\n\[0\]$/);
});

test("erase by subject spares other people and records on hold, and never stores the subject", async () => {
  const { home, staff } = await office();
  const erase = (...args) => staff("erase", "shio-traces", "--subject", MEERA.phone, ...args);
  const before = readFolder(home);
  expect(erase("--dry-run")).toBe("would erase aaa1.json\nwould erase aaa2.json\n2 records, 0 refused\n[0]");
  expect(erase("--reason", "asked by 98200-12345")).toMatch(/holds the subject.*\[2\]$/s);
  expect(readFolder(home)).toEqual(before);

  expect(staff("hold", "aaa2", "--reason", "case 7")).toBe("ON HOLD aaa2.json: case 7\n[0]");
  expect(staff("hold", "aaa2", "--reason", "case 8")).toBe("ON HOLD aaa2.json: case 7; case 8\n[0]");
  expect(staff("hold", "aaa2", "--release", "--reason", "closed")).toMatch(/Say which.*\[2\]$/s);
  expect(staff("hold", "aaa2", "--release", "--hold", "case 8", "--reason", "closed")).toBe(
    "ON HOLD aaa2.json: case 7\n[0]",
  );
  expect(erase("--reason", "request 2")).toBe(
    "erased aaa1.json\nNOT ERASED aaa2.json: it is on legal hold (case 7)\n2 records, 1 refused\n[1]",
  );
  expect(staff("hold", "aaa2", "--release", "--reason", "closed")).toBe("released aaa2.json\n[0]");
  expect(erase("--reason", "request 2")).toBe("erased aaa2.json\n[0]");
  expect(erase("--dry-run")).toBe("no record holds that value\n[0]");

  const everything = Buffer.concat([...readFolder(home).values()]);
  expect([MEERA.phone, `"${MEERA.email}`, TOMAS.email].map((text) => everything.includes(text))).toEqual([
    false,
    false,
    true,
  ]);
  expect(staff("verify", "--every-signature", "--json")).toMatchObject({ verdict: "VERIFIED", erased: 2 });
});

test("what a signer command prints is checked before it is believed", async () => {
  const { home, auditor } = await office();
  const signer = `
    const { readFileSync } = require("node:fs");
    const [mode, action] = process.argv.slice(2);
    const sign = (bytes) => require("node:crypto").sign(null, bytes, readFileSync("keys/shio-signing.key"));
    if (action === "public-key") process.stdout.write(readFileSync("keys/shio-signing.pub"));
    else console.log(sign(mode === "honest" ? readFileSync(0) : Buffer.from("other")).toString("base64"));`;
  writeFileSync(join(home, "signer.cjs"), signer);
  const hold = (mode) =>
    shell(home, { SHIO_SIGNING_KEY: `command:node signer.cjs ${mode}` })("hold", "bbb1", "--reason", "case 7");
  expect(hold("faulty")).toMatch(/something other than a pure Ed25519 signature.*\[2\]$/s);
  expect(hold("honest")).toMatch(/\[0\]$/);
  expect(auditor("verify", ...PUBKEY, "--json")).toMatchObject({ verdict: "VERIFIED", entries: 5 });
});

test("erase --subject does not pass over a vault that was deleted", async () => {
  const { home, files, staff } = await office();
  rmSync(join(home, files.bbb1.replace("assess", "vault/assess")));
  const search = ["erase", "--subject", "a name in that vault", "--dry-run"];
  expect(staff(...search)).toMatch(/vault.bbb1.json is MISSING, so the search would not be complete.*\[[12]\]$/s);
  staff("erase", "bbb1", "--reason", "vault lost");
  expect(staff(...search)).toBe("no record holds that value\n[0]");
});

test("erase does not call a record erased whose files came back from a backup", async () => {
  const { home, files, staff } = await office();
  const erase = () => staff("erase", "aaa1", "--reason", "request 4411");
  const paths = [files.aaa1.replace("assess", "vault/assess"), files.aaa1].map((name) => join(home, name));
  const [vault, record] = paths.map((path) => readFileSync(path));
  erase();
  writeFileSync(paths[0], vault);
  expect(erase()).toMatch(/^NOT ERASED .* is back, and must be deleted\n\[1\]$/);
  rmSync(paths[0]);
  expect(erase()).toBe("already erased aaa1.json\n[0]");
  writeFileSync(paths[1], record);
  expect(erase()).toMatch(/^NOT ERASED .* not the one that the erasure left\n\[1\]$/);
});
