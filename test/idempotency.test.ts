import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { LedgerError, replay } from "shio";
import { expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const PAYING = `
    agent pay(invoice: str, details: dict, bank):
        rule decide:
            return {"action": "PAY", "reference": bank.transfer(invoice), "exact": 48.0, "pair": (1, 2)}
        return decide`;

async function office(source, files = {}, options = () => ({})) {
  const place = project({ "main.shio": source, ...files });
  place.sign();
  const transfers = [];
  const bank = { transfer: (invoice) => `transfer ${transfers.push(invoice)}` };
  return { ...place, ...(await place.load(options(place))), transfers, bank };
}

const codeOf = (promise) =>
  promise.then(
    () => "returned",
    (error) => error.code ?? error.type,
  );
const key = (idempotencyKey) => ({ idempotencyKey });

test.each([
  ["regulated", `\n    regulated\n${PAYING}`],
  ["plain", PAYING],
])("a retry of a %s program gets the first decision back, with no second action or record", async (_, source) => {
  const { pay, bank, transfers, names, verify, stored, shio } = await office(source);
  const ask = (details = { a: 1, b: 2 }, options = key("request-77")) =>
    pay.decide({ invoice: "INV-1", details, bank }, options);
  const [first, ...others] = await Promise.all([ask(), ask(), ask()]);
  expect([...others, await ask({ b: 2, a: 1 })]).toEqual([first, first, first]);
  for (const { outcome } of others) expect(Object.keys(outcome)).toEqual(["action", "reference", "exact", "pair"]);
  expect([first.outcome.reference, transfers.length, names().length]).toEqual(["transfer 1", 1, 1]);

  await expect(ask({ a: 1, b: 3 })).rejects.toBeInstanceOf(LedgerError);
  expect(await codeOf(ask({ a: 1, b: 3 }))).toBe("key_reused");
  expect(await codeOf(ask(undefined, { ...key("request-77"), jurisdiction: "AE" }))).toBe("key_reused");
  expect((await ask(undefined, key("request-78"))).outcome.reference).toBe("transfer 2");
  expect(stored({ vaults: true })).not.toContain("request-77");
  expect([verify("--every-signature").status, shio("replay", "records").status]).toEqual([0, 0]);
});

test.each([
  ["regulated", "regulated"],
  ["plain", ""],
])("a retry is UNKNOWN when the first run of a %s program died in its action", async (_, heading) => {
  const { pay, path, env } = await office(
    `${heading}\nimport bank\nagent pay():\n    rule decide:\n        return bank.transfer()\n    return decide\n`,
    {
      "bank.mjs": "export function transfer() { if (process.env.DIE) process.exit(9); throw new Error('paid again'); }",
      "host.mjs": `
        const { load } = await import(${JSON.stringify(join(ROOT, "dist/index.js"))});
        const { pay } = await load("main.shio", { store: "records" });
        await pay({}, { idempotencyKey: "k" });`,
    },
  );
  expect(spawnSync(process.execPath, ["host.mjs"], { cwd: path(""), env: { ...env, DIE: "1" } }).status).toBe(9);
  await expect(pay({}, key("k"))).rejects.toMatchObject({
    code: "unknown",
    message: expect.stringMatching(/^UNKNOWN/),
  });
});

test("one key gives other ids in two ledgers, and is refused for another agent", async () => {
  const source = "agent first():\n    return 1\nagent second():\n    return 1\n";
  const [one, other] = [await office(source), await office(source)];
  const idOf = async ({ first }) => (await first.decide({}, key("1"))).record.id;
  expect(await idOf(one)).not.toBe(await idOf(other));
  expect(await codeOf(one.second({}, key("1")))).toBe("key_reused");
});

test("a run that failed fails again in the same way, and no model is asked again", async () => {
  const { assess, names } = await office(`
    agent assess(llm):
        read amount: int by llm:
            How much?
        rule decide:
            return amount + 1
        return decide`);
  let asked = 0;
  const llm = replay(() => (asked++ === 0 ? "no number" : "7"));
  const attempt = () => assess({ llm }, key("k")).catch(({ type, message, file }) => ({ type, message, file }));
  const first = await attempt();
  expect([first.type, await attempt(), asked, names().length]).toEqual(["Undecided", first, 1, 1]);
});

test("PENDING comes back as PENDING, and an action that may not have happened is not reported as done", async () => {
  const { pay, read } = await office(
    `
    regulated
    import bank
    agent pay(amount: int):
        signoff PAY when amount > 1000 by role "controller"
        rule decide:
            return {"action": "PAY", "amount": amount}
        return decide
    settle PAY from pay:
        return bank.transfer(outcome["amount"])`,
    {
      "bank.mjs": `
        import { appendFileSync } from "node:fs";
        export function transfer(amount) {
          appendFileSync(new URL("paid", import.meta.url), amount + ";");
          if (amount === 13) throw new Error("timed out");
        }`,
    },
  );
  const ask = (amount) => pay({ amount }, key(`${amount}`));
  const pending = await ask(5000);
  expect([pending.status, await ask(5000), await ask(5)]).toEqual(["PENDING", pending, await ask(5)]);
  expect([await codeOf(ask(13)), await codeOf(ask(13)), read("paid")]).toEqual(["HostError", "unknown", "5;13;"]);
});

test.each([
  ["vault", "returned", "key_reused"],
  ["hashed", "returned", "key_reused"],
  ["drop", "unrepeatable", "unrepeatable"],
])("with an input that is kept as %s, a retry has %s, and other inputs are %s", async (handling, same, other) => {
  const { charge, names, shio, verify, stored } = await office(
    'agent charge(card: str as Card, note: str):\n    return "OK"\n',
    { "policies/a.policy": `policy "Cards" version 1:\n    effective 2020-01-01\n    Card: ${handling}\n` },
    ({ path }) => ({ policies: path("policies") }),
  );
  const ask = (card, note = `for ${card}`) => codeOf(charge({ card, note }, key("k")));
  const card = "4111 1111 1111 1111";
  expect([await ask(card), await ask(card), await ask("5500 0000 0000 0004"), await ask(card, "x")]).toEqual([
    "returned",
    same,
    other,
    other,
  ]);
  expect(stored({ vaults: true }).includes(card)).toBe(handling === "vault");
  expect([verify("--every-signature").status, shio("audit", "records", "--policies", "policies").status]).toEqual([
    0, 0,
  ]);
  expect(shio("erase", `records/${names()[0]}`, "--reason", "request 1").status).toBe(0);
  expect([await ask(card), names().length]).toEqual(["unrepeatable", 1]);
});

test("a key needs a signed ledger, is text, and belongs to one call", async () => {
  const place = project({ "main.shio": "agent one():\n    return 1\n" });
  const { one: unsigned } = await place.load({ store: place.path("traces") });
  expect([await codeOf(unsigned({}, key("k"))), await codeOf(unsigned({}, { ...key("k"), store: null }))]).toEqual([
    "no_key",
    "no_ledger",
  ]);
  place.sign();
  const { one } = await place.load();
  for (const bad of ["", " ", "k".repeat(256), 7, null]) expect(await codeOf(one({}, key(bad)))).toBe("bad_input");
  await expect(place.load(key("k"))).rejects.toThrow("give it to the call");
  expect(place.names()).toEqual([]);
});
