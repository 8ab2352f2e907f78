import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { openGate, replay } from "shio";
import { describe, expect, test } from "vitest";
import { project } from "./project.ts";

const CUSTOMER = `
  type Card:
      number: str as CardNumber
      pin: int as PIN
  type Customer:
      phone: str pii
      cards: list[Card]
      note: str
      branch: str as Public
  agent open_account(email: str as Email, letter: Source, llm, fail=False):
      read c: Customer from letter by llm:
          Read the letter from {email}.
      check reachable[c.phone]: False, "nobody answered at the house on Juniper Road"
      rule decide:
          if fail:
              int(c.phone + "x")
          digits = c.phone.replace(" ", "")
          return {"action": "OPEN", "branch": c.branch, "call": "ring " + digits, "by": {email.upper(): 1},
                  "card": int(c.cards[0].number), "why": checks.failures()[0]["detail"]}
      return decide`;
const inputs = {
  email: "mira.holt@mail.example",
  letter: { name: "letter-of-holt.txt", text: "A letter about marmalade." },
  llm: replay(() => ({
    phone: "98200 12345",
    cards: [{ number: "4000123412341234", pin: 7 }],
    note: "98200-12345",
    branch: "Leeds",
  })),
};
const SECRETS = /98200|4000123412341234|holt|juniper road(?! ?")|marmalade/i;

describe("sealing", () => {
  test.each([true, false])(
    "keeps classified values, their copies and free text in the vault (signed: %s)",
    async (signed) => {
      const folder = project({ "main.shio": CUSTOMER });
      if (signed) folder.sign();
      const { outcome, record } = await (await folder.load()).open_account.decide(inputs);
      expect(outcome).toMatchObject({ call: "ring 9820012345", card: 4000123412341234 });
      expect(folder.stored({ vaults: false })).not.toMatch(SECRETS);
      expect(folder.stored({ vaults: false })).not.toContain(
        createHash("sha256").update(inputs.letter.text).digest("hex"),
      );
      expect(record.outcome).toMatchObject({
        action: "OPEN",
        branch: "Leeds",
        call: { classes: ["PII"] },
        why: { $sealed: expect.any(String) },
      });
      expect(record.reads[0].value.cards[0].pin).toMatchObject({ classes: ["PIN"] });
      expect(folder.records()[0].outcome).toEqual(outcome);
      if (signed) expect(folder.verify("--every-signature").stdout).toContain("VERIFIED");
    },
  );

  test("covers a run that fails, and the error that the host is given", async () => {
    const folder = project({ "main.shio": CUSTOMER });
    const error = await (await folder.load()).open_account({ ...inputs, fail: true }).catch((thrown) => thrown);
    expect(error).toMatchObject({ type: "ValueError", place: { line: 15 }, record: { status: "failed" } });
    expect(`${error.message} ${error.stack} ${folder.stored({ vaults: false })}`).not.toMatch(SECRETS);
    expect(folder.records()[0].error.message).toContain("98200 12345x");
  });

  test("gives equal values different commitments", async () => {
    const { open_account } = await project({ "main.shio": CUSTOMER }).load();
    const [first, second] = await Promise.all([open_account.decide(inputs), open_account.decide(inputs)]);
    expect(first.record.inputs.email.$sealed).not.toBe(second.record.inputs.email.$sealed);
  });

  test("leaves a plain trace's text in place, unless main asks for a vault", () => {
    const source = (line) => `import shio\nagent a(text: str):\n    pass\nmain:\n    ${line}\n    a("marmalade")`;
    const [plain, vaulted] = ["pass", "shio.configure(vault=True)"].map((line) =>
      project({ "main.shio": source(line) }),
    );
    for (const folder of [plain, vaulted]) folder.shio("run", "main.shio", "--traces", "records");
    expect(plain.stored({ vaults: false })).toContain("marmalade");
    expect(vaulted.stored({ vaults: false })).not.toContain("marmalade");
    expect(vaulted.stored({ vaults: true })).toContain("marmalade");
  });

  test("treats JavaScript's special keys and the encoding's markers as ordinary data", async () => {
    const folder = project({
      "main.shio": `
        type Odd:
            toJSON: str pii
            constructor: str?
        agent a(toJSON, zebra, apple, llm):
            read odd: Odd by llm:
                Read.
            rule r:
                return [toJSON, odd.constructor, {"__proto__": 1, "$sealed": "x", "toJSON": 48.0}]
            return r`,
    });
    folder.sign();
    const { outcome } = await (await folder.load()).a.decide({
      toJSON: 1,
      zebra: 2,
      apple: 3,
      llm: replay(() => '{"toJSON": "xy"}'),
    });
    expect(JSON.stringify(outcome)).toBe('[1,null,{"__proto__":1,"$sealed":"x","toJSON":48}]');
    expect(folder.stored({ vaults: false })).not.toContain('"xy"');
    expect(folder.verify("--every-signature").stdout).toContain("VERIFIED");
  });
});

describe("a regulated program", () => {
  const source = "regulated\nagent a(bank):\n    rule pay:\n        bank.pay()\nmain:\n    a(None)";

  test("refuses to run with no key, and writes nothing", () => {
    const folder = project({ "main.shio": source });
    const { status, stderr } = folder.shio("run", "main.shio", "--traces", "records");
    expect(stderr).toContain("needs a signing key");
    expect(status).toBe(2);
    expect(existsSync(folder.path("records"))).toBe(false);
  });

  test("refuses to run with recording off", async () => {
    const { a } = await project({ "main.shio": source }).load({ store: null });
    await expect(a({ bank: null })).rejects.toMatchObject({ type: "RegulatedError" });
  });

  test("has made its intent durable by the time it acts", async () => {
    const folder = project({ "main.shio": source });
    folder.sign();
    let ledger = "";
    const pay = () => {
      ledger = folder.read("records/ledger.jsonl");
    };
    await (await folder.load()).a({ bank: { pay } });
    expect(ledger).toContain("bank.pay");
  });
});

test("no outcome is returned without its record", async () => {
  const folder = project({ "main.shio": "agent a(bank):\n    bank.pay()", records: "a file, not a folder" });
  let paid = 0;
  await expect((await folder.load()).a({ bank: { pay: () => paid++ } })).rejects.toThrow();
  expect(paid).toBe(0);
});

test("a run that outgrows its record ends there, does nothing more, and is recorded", async () => {
  const folder = project({
    "main.shio": `
      agent hoard(bank):
          try:
              bank.load()
          except BaseException:
              pass
          bank.pay()`,
  });
  const paid = [];
  const bank = { load: () => "x".repeat(129_000_000), pay: () => paid.push(1) };
  await expect((await folder.load()).hoard({ bank })).rejects.toThrow("a run records at most 128 million characters");
  expect([paid, folder.records().map(({ status }) => status)]).toEqual([[], ["failed"]]);
});

test("the gate's own records are signed with the key that it is given, and replay", async () => {
  const folder = project();
  folder.sign();
  const options = { store: folder.path("records"), signingKey: folder.env.SHIO_SIGNING_KEY };
  const gate = await openGate({ ...options, request: "Hello", tools: {}, plan: [] });
  await gate.reply("Hello");
  expect(folder.verify().stdout).toContain("VERIFIED");
  expect(folder.shio("replay", "records").stdout).toContain("REPRODUCED");
});

test("what shio-lang wrote is named as that, and its vault key serves", () => {
  const entry = '{"file": "a.json", "kind": "record", "prev": "00", "seq": 0, "signature": "AA=="}\n';
  const folder = project({
    "old/ledger.jsonl": entry,
    "vault.key": `hex:${"ab".repeat(32)}\n`,
    "main.shio": "agent one():\n    return 1\nmain:\n    one()\n",
  });
  folder.sign();
  folder.env.SHIO_VAULT_KEY = "vault.key";
  expect(folder.shio("verify", "old")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("format of shio-lang"),
  });
  expect(folder.shio("run", "main.shio", "--traces", "old").stderr).toContain("format of shio-lang");
  expect(folder.shio("run", "main.shio", "--traces", "new").status).toBe(0);
});
