// What the first release stored. These files are never edited or made again: every later version must open them whole.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const HEAD = "23:af4368e1228ef89392c381808a16f3d7c954d048e1c0304b3b6232a5a0616b99";

function stored() {
  const folder = project();
  cpSync(join(ROOT, "test", "format-1"), folder.folder, { recursive: true });
  folder.env.SHIO_VAULT_KEY = "vault-key.txt";
  return (command) => folder.shio(...command.split(" "));
}

test("the ledger holds every kind of entry", () => {
  const lines = readFileSync(join(ROOT, "test/format-1/records/ledger.jsonl"), "utf8").trim().split("\n");
  expect([...new Set(lines.map((line) => JSON.parse(line).kind))].sort().join(" ")).toBe(
    "claim decision erasure hold intent migration receipt release resolution retention rotation signoff start",
  );
});

test.each([
  `verify records --pubkey first.pub --head ${HEAD} --every-signature --signer-pubkey person.pub`,
  "verify records --pubkey first.pub --checkpoint checkpoint",
  "verify decision.tlog-proof --pubkey first.pub",
  "evidence --check pack --pubkey second.pub",
])("shio %s", (command) => {
  expect(stored()(command)).toMatchObject({ status: 0, stdout: expect.stringMatching(/^VERIFIED/m) });
});

test("its records open, with their encrypted vaults and receipts", () => {
  const shio = stored();
  const { status, stdout } = shio("show records");
  expect(status).toBe(0);
  for (const text of ["Sample02 Person", "s03@example.com", "paid 250", "1180591620717411303424"])
    expect(stdout).toContain(text);
  expect(stdout).not.toMatch(/Sample0[14]/);
  expect(shio("reasons records").stdout).toContain("OVER_LIMIT: The claim is over the limit.");
  expect(shio("signoff records").stdout).toMatch(/pay-20270103.*controller/s);
  expect(shio("audit records --policies policies").stdout).toContain("COMPLIANT");
});

test("all but the erased and the expired replay from their kept source", () => {
  const { verdicts } = JSON.parse(stored()("replay records --recorded --json").stdout);
  expect(verdicts).toEqual({ REPRODUCED: 4, "CANNOT REPLAY": 2 });
});
