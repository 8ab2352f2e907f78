import { expect, test } from "vitest";
import { office, policy } from "./office.ts";

const INPUTS = { name: "Mira Kapoor Action", phone: "9876501234", payee: "9876501999" };

async function bank(outcome, rules) {
  const place = await office({
    "main.shio": `
      agent pay(name: str as Name, phone: str as Phone, payee: str as Account):
          return {"action": "PAY", ${outcome}}
      settle PAY from pay:
          return "paid"`,
    "policies/a.policy": policy(1, "2020-01-01", rules),
  });
  return { ...place, pay: (await place.load()).pay };
}

test.each(["name.split()[1]", "phone[1:]"])("the key %s stays out of the signed body", async (key) => {
  const place = await bank(`"by": {${key}: 1}`, { "*": "vault" });
  const { file, record } = await place.pay.decide(INPUTS);
  expect(place.read(`records/${file}`)).not.toMatch(/Kapoor|876501234/);
  expect(JSON.parse(place.read(`records/${file}`)).body.outcome.action).toBe("PAY");
  expect(record.error).toBe(null);
  expect((await place.shio("replay", "records")).text).toContain("REPRODUCED");
  expect((await place.shio("audit", "records", "--every-vault")).status).toBe(0);
});

test.each(["phone[2:]", '"ring " + phone[1:5] + " " + phone[5:]', "{phone[:8]: 1}"])(
  "most of a hashed number, as %s, is stored nowhere and is not settled on",
  async (cut) => {
    const place = await bank(`"to": ${cut}`, { Phone: "hashed" });
    await expect(place.pay(INPUTS)).rejects.toThrow("RegulatedError");
    expect(place.read("records/ledger.jsonl")).not.toContain('"claim"');
    expect(place.files().join()).not.toMatch(/765 ?012/);
  },
);

test("a number that only begins like a hashed one is kept and settled on", async () => {
  const place = await bank('"to": payee, "branch": phone[:6]', { Phone: "hashed" });
  expect(await place.pay(INPUTS)).toEqual({ action: "PAY", to: INPUTS.payee, branch: "987650" });
  expect(place.read("records/ledger.jsonl")).toContain('"receipt"');
});

test.each([{ "*": "vault" }, { Phone: "hashed" }])(
  "a retry gives back the parts that went to the vault, under %j",
  async (handling) => {
    const place = await bank('"branch": phone[:6], "dear": name.split()[0]', handling);
    const outcome = { action: "PAY", branch: "987650", dear: "Mira" };
    for (let turn = 0; turn < 2; turn++) expect(await place.pay(INPUTS, { idempotencyKey: "k1" })).toEqual(outcome);
    expect(place.names()).toHaveLength(1);
  },
);
