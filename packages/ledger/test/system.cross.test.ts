import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { anchorLedger } from "@shio/ledger";
import { loadKey, loadSigner, openFolder, openRecorder, writeSigningKeys } from "@shio/ledger/node";
import { expect, onTestFinished, test, vi } from "vitest";
import { FIRST, readFolder, STAFF, temporaryFolder, verifyFolder } from "./support/ledgers.ts";
import { buildWriter, WRITER_ENV } from "./support/processes.ts";
import { sampleRecord } from "./support/records.ts";

const MODULE = "/usr/lib/softhsm/libsofthsm2.so";
const run = (program, ...args) => execFileSync(program, args, { stdio: "pipe" });

test("keys pass both ways between openssl and keygen", async () => {
  const home = temporaryFolder();
  const [key, pub, folder] = ["a.pem", "a.pub", "records"].map((name) => join(home, name));
  run("openssl", "genpkey", "-algorithm", "ed25519", "-out", key);
  run("openssl", "pkey", "-in", key, "-pubout", "-out", pub);
  const recorder = openRecorder(folder, { signingKey: key });
  await recorder.record(sampleRecord());
  await recorder.close();
  expect((await verifyFolder(folder, { keys: [loadKey(pub)] })).verdict).toBe("VERIFIED");

  const ours = writeSigningKeys(home);
  expect(`${run("openssl", "pkey", "-in", ours.signing, "-pubout")}`).toBe(readFileSync(ours.public, "utf8"));
  run("openssl", "genpkey", "-algorithm", "x25519", "-out", key);
  await expect(loadSigner(key)).rejects.toMatchObject({ code: "bad_key" });
});

test("a ledger rotates to a key in SoftHSM, which then signs entries and checkpoints", async () => {
  const home = temporaryFolder();
  const [config, tokens, pub, folder] = ["softhsm2.conf", "tokens", "token.pub", "records"].map((name) =>
    join(home, name),
  );
  mkdirSync(tokens);
  writeFileSync(config, `directories.tokendir = ${tokens}\n`);
  const settings = { SOFTHSM2_CONF: config, PKCS11_MODULE: MODULE, TOKEN_PIN: "1234", SIGNER_PUBLIC_KEY: pub };
  for (const [name, value] of Object.entries(settings)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  run("softhsm2-util", "--init-token", "--free", "--label", "shio", "--pin", "1234", "--so-pin", "5678");
  const token = ["--module", MODULE, "--id", "01", "--login", "--pin", "1234"];
  const made = `${run("pkcs11-tool", ...token, "--keypairgen", "--key-type", "EC:edwards25519")}`;
  const der = Buffer.from(`302a300506032b6570032100${/EC_POINT:\s+(\w+)/.exec(made)[1].slice(-64)}`, "hex");
  writeFileSync(pub, `-----BEGIN PUBLIC KEY-----\n${der.toString("base64")}\n-----END PUBLIC KEY-----\n`);

  const script = fileURLToPath(new URL("support/softhsm-signer.sh", import.meta.url));
  const ledger = openFolder(folder, FIRST.signer);
  onTestFinished(() => ledger.close());
  await ledger.rotate(await loadSigner(`command:sh "${script}"`), STAFF);
  await Promise.all([1, 2, 3].map(() => ledger.record(sampleRecord())));
  const { checkpoint } = await anchorLedger(ledger);
  vi.stubEnv("TOKEN_PIN", "0000");
  await expect(ledger.record(sampleRecord())).rejects.toMatchObject({ code: "signer_failed" });
  for (const key of [FIRST.key, loadKey(pub)]) {
    const report = await verifyFolder(folder, { keys: [key], checkpoint, everySignature: true });
    expect(report).toMatchObject({ verdict: "VERIFIED", decisions: 3 });
  }
});

test.each([
  ["the write-ahead file", 0],
  ["the ledger", 300],
])("when there is no room for %s, what returned is kept and the next writer recovers", async (_, earlier) => {
  const [folder, writer] = [temporaryFolder(), buildWriter()];
  const recorder = openRecorder(folder, { signingKey: FIRST.pem });
  await recorder.ready();
  for (let count = 0; count < earlier; count++) await recorder.record(sampleRecord());
  await recorder.close();
  // A limit on the size of files fails a write part-way, as a full disk does.
  const blocks = earlier ? (readFileSync(join(folder, "ledger.jsonl")).length >> 10) + 2 : 30;
  const args = ["-c", `ulimit -f ${blocks}; exec "$@"`, "bash", process.execPath, writer, folder, "500", "1"];
  const { stdout, stderr } = spawnSync("bash", args, { env: WRITER_ENV, encoding: "utf8" });
  const returned = stdout.split("\n").slice(0, -1);
  expect(stderr).toContain("Free some space");
  expect(returned.length).toBeGreaterThan(0);
  expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", decisions: earlier + returned.length });

  await recorder.record(sampleRecord());
  await recorder.close();
  expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", decisions: earlier + returned.length + 1 });
  expect([...readFolder(folder).keys()]).toEqual(expect.arrayContaining(returned));
});
