import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { SHIO } from "../project.ts";
import { office, policy } from "./office.ts";

const PROGRAM = `
  agent open(email: str as Email, pan: str as PAN, code: str as Code, note: str):
      return {"action": "OPEN", "mail": email, "code": code, "cap": in_force("Limits").cap}`;
const INPUTS = { email: "mira@post.example", pan: "ABCPS1234K", code: "737", note: "walked in" };
const table = (version, effective, cap) => policy(version, effective, { cap }, "Limits").replace("policy", "table");
const LIMITS = table(1, "2020-01-01", 5);

/** One decision on 1 June 2024, under these rules. */
async function decided(rules, options = {}) {
  const place = await office({ "main.shio": PROGRAM, "policies/limits.policy": LIMITS });
  const file = (...versions) => place.write("policies/data.policy", versions.join(""));
  if (rules) file(policy(1, "2024-01-01", rules));
  place.on("2024-06-01T10:00Z");
  const { open } = await place.load(options);
  const record = `records/${(await open.decide(INPUTS)).file}`;
  const findings = async () => (await place.json("audit", "records")).findings.map(({ kind }) => kind);
  const add = (next) => place.write("policies/next.policy", policy(2, "2024-07-01", next));
  return { ...place, open, record, file, add, findings, opened: async () => (await place.json("show", "records"))[0] };
}

describe("audit", () => {
  const CLEAR = { Email: "clear" };

  test("finds a version that should have been used, and what that left unprotected", async () => {
    const place = await decided(CLEAR);
    expect(await place.findings()).toEqual([]);
    place.file(policy(1, "2024-01-01", CLEAR), policy(2, "2024-06-01", { Email: "vault", Code: "drop" }));
    expect(await place.findings()).toEqual(["wrong_version", "under_protected", "under_protected", "exposed"]);
    await place.shio("erase", place.record, "--reason", "request 1");
    expect(await place.findings()).toEqual(["wrong_version", "under_protected", "under_protected"]);
    expect((await place.shio("audit", "records")).text).toContain("1 record erased, so judged by labels alone");
  });

  test.each([
    ["no policy", null, "data", policy(1, "2024-01-01", CLEAR), ["no_policy"]],
    ["an edit", CLEAR, "data", policy(1, "2024-01-01", { ...CLEAR, X: "drop" }), ["edited_version"]],
    [
      "no fault in a new layout",
      CLEAR,
      "data",
      "# note\r\nPOLICY “Data” VERSION 1:\r\n\tEMAIL : Clear\r\n\teffective 2024-01-01",
      [],
    ],
    ["an edited table", CLEAR, "limits", table(1, "2020-01-01", 6), ["edited_version"]],
    ["an older table", CLEAR, "limits", LIMITS + table(2, "2024-06-01", 6), ["wrong_version"]],
    ["no jurisdiction", CLEAR, "uae", policy(1, '2024-01-01\napplies_to "AE"', CLEAR, "UAE"), ["no_jurisdiction"]],
    ["no fault in later scoping", CLEAR, "uae", policy(1, '2024-06-02\napplies_to "AE"', CLEAR, "UAE"), []],
  ])("finds %s", async (_, rules, name, text, kinds) => {
    const place = await decided(rules);
    place.write(`policies/${name}.policy`, text);
    expect(await place.findings()).toEqual(kinds);
  });

  test("does not vouch for an edited record, and says when it had no vault", async () => {
    const place = await decided(CLEAR);
    rmSync(place.path("records/vault"), { recursive: true });
    expect((await place.json("audit", "records", "--every-vault")).uninspected.locked).toBe(1);
    place.write(place.record, place.read(place.record).replace("OPEN", "SHUT"));
    expect(await place.findings()).toEqual(["unreadable"]);
  });
});

describe("migrate", () => {
  test("tightens, never loosens, keeps the body, and enters exactly what it did", async () => {
    const vaultKey = "ab".repeat(32);
    vi.stubEnv("SHIO_VAULT_KEY", vaultKey);
    const place = await decided({ Email: "clear", PAN: "vault" }, { vaultKey });
    const [before, { body }] = [await place.opened(), JSON.parse(place.read(place.record))];
    place.add({ Email: "vault", PAN: "clear" });
    place.on("2024-07-01");
    const files = place.files();
    expect(await place.json("migrate", "records", "--dry-run")).toMatchObject({ due: 1, done: 0 });
    expect(place.files()).toEqual(files);
    expect(await place.json("migrate", "records", "--reason", "circular 9")).toMatchObject({ done: 1 });
    expect(JSON.parse(place.read("records/ledger.jsonl").trim().split("\n").at(-1))).toMatchObject({
      kind: "migration",
      policies: [expect.stringContaining('"Data" version 2')],
      items: ["/inputs/email", "/outcome/mail"].map((pointer) => ({ pointer, from: "clear", to: "vault" })),
    });
    expect(JSON.parse(place.read(place.record))).toMatchObject({ body });
    expect(await place.opened()).toEqual(before);
    expect(place.files().join()).not.toMatch(/mira@|ABCPS/);
  });

  test("says when a value stands where it cannot reach", async () => {
    const place = await decided({ Code: "vault" });
    place.add({ Code: "drop" });
    place.on("2024-07-01");
    expect(await place.shio("migrate", "records", "--reason", "PCI")).toEqual({
      status: 1,
      text: expect.stringContaining("signed body holds Code"),
    });
  });

  test("does not put its signature on an edited vault", async () => {
    const place = await decided({ Email: "clear" });
    const vault = place.record.replace("records/", "records/vault/");
    place.write(vault, place.read(vault).replace("walked", "drove"));
    place.add({ Email: "vault" });
    place.on("2024-07-01");
    expect(await place.json("migrate", "records", "--reason", "circular 9")).toMatchObject({ done: 0, skipped: 1 });
  });

  test("can be killed and run again", async () => {
    const place = await decided({ Email: "clear" });
    await Promise.all(Array.from({ length: 999 }, () => place.open(INPUTS)));
    place.add({ Email: "hashed" });
    const args = ["migrate", "records", "--reason", "circular 9"];
    const child = spawn(process.execPath, [SHIO, ...args]);
    await once(child.stdout, "data");
    child.kill("SIGKILL");
    await once(child, "exit");
    place.on("2024-07-01");
    expect((await place.json(...args)).done).toBeLessThan(1000);
    expect(place.read("records/ledger.jsonl").match(/"migration"/g)).toHaveLength(1000);
    expect((await place.shio("verify", "records", "--every-signature")).status).toBe(0);
    expect(place.files().join()).not.toContain("mira@");
  });
});

describe("retention", () => {
  const RULES = { Email: "clear, retain 6 months", PAN: "vault, retain 8 years" };

  test("erases a class the day after its period, with the text, and keeps the others", async () => {
    const place = await decided(RULES);
    place.on("2024-12-01T23:59:59Z");
    expect(await place.json("retention", "records", "--apply")).toMatchObject({ done: 0 });
    expect(await place.json("retention", "records", "--at", "2024-12-02")).toMatchObject({ due: 1 });
    expect((await place.shio("retention", "records", "--at", "2024-12-02", "--apply")).status).toBe(2);
    place.on("2024-12-02T00:00:00Z");
    expect(await place.findings()).toEqual(["overdue"]);
    expect(await place.json("retention", "records", "--apply")).toMatchObject({ done: 1 });
    const sealed = { $sealed: expect.any(String) };
    expect((await place.opened()).inputs).toMatchObject({ email: sealed, note: sealed, pan: INPUTS.pan });
    expect(await place.findings()).toEqual([]);
    expect(await place.json("retention", "records", "--apply")).toMatchObject({ done: 0 });
  });

  test("and migration wait for a legal hold to end", async () => {
    const place = await decided(RULES);
    await place.shio("hold", place.record, "--reason", "case 17");
    place.add({ ...RULES, PAN: "drop" });
    place.on("2025-01-01");
    for (const args of [
      ["retention", "records", "--apply"],
      ["migrate", "records", "--reason", "circular 9"],
    ]) {
      expect(await place.shio(...args)).toEqual({ status: 1, text: expect.stringContaining("legal hold (case 17)") });
    }
    expect((await place.opened()).inputs).toEqual(INPUTS);
    expect(await place.json("audit", "records")).toMatchObject({ ok: true, held: 1 });
    await place.shio("hold", place.record, "--release", "--reason", "closed");
    expect(await place.json("retention", "records", "--apply")).toMatchObject({ done: 1 });
  });
});

test("policy check fails for a class with no rule of its own, and for a value that a table lacks", async () => {
  const place = await decided({ Emial: "clear", PAN: "vault", Code: "vault", "*": "vault" });
  place.write("policies/limits.policy", LIMITS.replace("cap", "ceiling"));
  expect((await place.json("policy", "check", "main.shio")).programs[0].problems).toEqual([
    'no policy in force names Email, so only * in "Data" version 1 covers it. Did you mean Emial?',
    `"Limits" version 1 has no 'cap'`,
  ]);
  expect((await place.shio("policy", "check", "main.shio")).status).toBe(1);
  place.file(policy(1, "01/04/2027", { Email: "clear" }));
  expect(await place.json("policy", "check")).toMatchObject({
    ok: false,
    diagnostics: [{ line: 2, code: "bad-date" }],
  });
});

test("a decision that waits is left alone; once settled its receipt is migrated too, and its sign-off stands", async () => {
  const place = await office({
    "main.shio": `
      agent pay(account: str as Account, clerk: str as Staff):
          signoff PAY when in_force("Limits").cap < 10 by role "controller" maker clerk
          return {"action": "PAY", "to": account}
      settle PAY from pay:
          return "paid " + outcome["to"]`,
    "policies/a.policy":
      LIMITS + policy(1, "2024-01-01", { "*": "clear" }) + policy(2, "2024-07-01", { "*": "hashed" }),
  });
  place.on("2024-06-30");
  const { file, record } = await (await place.load()).pay.decide({ account: "GB29NWBK6016", clerk: "Tomas Reed" });
  expect(record.tables[0].values.cap).toBe(5);
  place.on("2024-07-01");
  const migrate = () => place.shio("migrate", "records", "--reason", "circular 9");
  expect(await migrate()).toEqual({ status: 1, text: expect.stringContaining("still waits") });
  await place.shio("signoff", `records/${file}`, "--as", "e-9", "--role", "controller", "--meaning", "approved");
  expect((await migrate()).status).toBe(1);
  await place.shio("settle", "records");
  expect(place.files().join()).toContain("paid GB29");
  expect((await migrate()).status).toBe(0);
  expect(place.files().join()).not.toMatch(/GB29|Tomas/);
  expect(await place.shio("verify", "records", "--every-signature")).toMatchObject({ status: 0 });
});
