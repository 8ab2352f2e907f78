import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { eraseDecision, findOpenDecisions } from "@shio/ledger";
import { loadSigner, openFolder } from "@shio/ledger/node";
import fc from "fast-check";
import { openDecisions } from "shio";
import { describe, expect, onTestFinished, test } from "vitest";
import { agents, project, ROOT, SHIO } from "./project.ts";

const PAYMENTS = `
  import bank
  LIMIT = 10000
  agent pay(to: str as AccountNumber, amount: decimal, submitted_by: str):
      signoff PAY when amount > LIMIT by role "controller" maker submitted_by
      signoff PAY when amount > 10 * LIMIT by role "controller" and "treasury"
      rule decide:
          return {"action": "PAY", "to": to, "amount": amount}
      return decide
  settle PAY from pay:
      return bank.transfer(outcome["to"], outcome["amount"], decision_id)
  main:
      return pay("gb29nwbk60161331926819".upper(), argv[0], "Émile Roux")`;

/** A signed project, and a bank on loopback that counts its transfers. */
async function office(source = PAYMENTS) {
  const bank = { transfers: [], answer: (response) => response.end("receipt-77") };
  const server = createServer((request, response) => {
    bank.transfers.push(JSON.parse(decodeURIComponent(request.url.slice(1))));
    bank.answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const folder = project({
    "main.shio": source,
    "bank.mjs": `
      export async function transfer(...args) {
        const response = await fetch("http://127.0.0.1:${server.address().port}/" + encodeURIComponent(JSON.stringify(args)));
        if (!response.ok) throw new Error("the bank said " + response.status);
        return response.text();
      }`,
  });
  folder.sign();
  folder.env.SHIO_ACTOR = "requester";
  const start = (...args) => spawn(process.execPath, [SHIO, ...args], { cwd: folder.folder, env: folder.env });
  const shio = async (...args) => {
    const child = start(...args);
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output.push(chunk));
    const [status] = await once(child, "close");
    return { status, output: Buffer.concat(output).toString() };
  };
  const request = async (amount) => {
    const before = new Set(folder.names());
    const { output } = await shio("run", "main.shio", amount, "--traces", "records");
    return { output, record: `records/${folder.names().find((name) => !before.has(name))}` };
  };
  const sign = (record, by, role, ...more) =>
    shio("signoff", record, "--as", by, "--role", role, "--meaning", "checked", ...more);
  return { ...folder, bank, start, shio, request, sign };
}

describe("a payment", () => {
  test("under the limit is settled at once, and its receipt is kept in the vault", async () => {
    const { bank, request, shio, stored, verify } = await office();
    const { output, record } = await request("99.50");
    expect(JSON.parse(output)).toMatchObject({ action: "PAY" });
    expect(bank.transfers).toEqual([["GB29NWBK60161331926819", "99.50", record.slice(-37, -5)]]);
    expect((await shio("settle", "records")).output).toContain("nothing is waiting");
    expect((await shio("show", record)).output).toContain("receipt   receipt-77");
    expect(stored({ vaults: false })).not.toMatch(/receipt-77|GB29/);
    expect(verify("--every-signature").stdout).toMatch(/VERIFIED/);
  });

  test("over the limit makes no transfer while PENDING, and exactly one when 8 processes race to settle it", async () => {
    const { bank, request, shio, sign, verify, write } = await office();
    const { output, record } = await request("25000");
    expect(JSON.parse(output)).toEqual({
      status: "PENDING",
      signoff: { roles: ["controller"], because: ["amount > LIMIT (amount=25000, LIMIT=10000)"] },
      decided: { action: "PAY", to: "GB29NWBK60161331926819", amount: "25000" },
    });
    expect(await shio("settle", record)).toMatchObject({ status: 1, output: expect.stringContaining("PENDING") });
    expect(verify().stdout).toMatch(/PENDING.*waits for controller.*VERIFIED/s);
    expect((await shio("signoff", "records")).output).toContain("waits for controller");
    expect((await shio("signoff", record)).output).toContain("GB29NWBK60161331926819");
    expect(bank.transfers).toEqual([]);

    expect((await sign(record, "Ana", " Controller ")).output).toContain("APPROVED");
    write("main.shio", PAYMENTS.replace('outcome["to"]', '"someone else"'));
    await Promise.all(Array.from({ length: 8 }, (_, n) => shio("settle", n % 2 ? record : "records")));
    expect(bank.transfers).toEqual([["GB29NWBK60161331926819", "25000", record.slice(-37, -5)]]);
    expect(await shio("settle", record)).toMatchObject({ status: 0, output: expect.stringContaining("SETTLED") });
    expect(verify("--every-signature").stdout).not.toMatch(/PENDING|UNKNOWN|UNSETTLED|PROBLEM/);
  });

  test.each([
    ["rejected", (o, record) => o.sign(record, "Ana", "controller", "--reject")],
    [
      "erased",
      async (o, record) => [
        await o.sign(record, "Ana", "controller"),
        await o.shio("erase", record, "--reason", "request 7"),
      ],
    ],
    [
      "edited",
      async (o, record) => [
        await o.sign(record, "Ana", "controller"),
        o.write(record, o.read(record).replaceAll("25000", "95000")),
      ],
    ],
    [
      "approved only in an edited ledger",
      async (o, record) => {
        await o.sign(record, "Ana", "controller", "--reject");
        await o.request("20000");
        o.write("records/ledger.jsonl", o.read("records/ledger.jsonl").replace('"approves":false', '"approves":true '));
      },
    ],
  ])("that was %s is never made", async (_, spoil) => {
    const place = await office();
    const { record } = await place.request("25000");
    await spoil(place, record);
    expect((await place.shio("settle", record)).status).toBe(1);
    await place.shio("settle", "records");
    expect(place.bank.transfers).toEqual([]);
  });

  test("that is killed between claim and receipt is UNKNOWN, and is made again only if a person says so", async () => {
    const { bank, request, shio, sign, start, verify } = await office();
    const { record } = await request("25000");
    await sign(record, "Ana", "controller");
    const { answer } = bank;
    const child = start("settle", record);
    bank.answer = () => child.kill("SIGKILL");
    await once(child, "close");
    bank.answer = answer;

    expect(await shio("settle", "records")).toMatchObject({ status: 1, output: expect.stringContaining("UNKNOWN") });
    expect(verify().stdout).toMatch(/UNKNOWN.*VERIFIED/s);
    expect(bank.transfers).toHaveLength(1);
    expect((await shio("settle", record, "--resolve", "not-happened")).status).toBe(2);
    await shio("settle", record, "--resolve", "not-happened", "--reason", "the bank has no such transfer");
    expect((await shio("settle", record)).output).toContain("SETTLED");
    expect(bank.transfers).toEqual([bank.transfers[0], bank.transfers[0]]);
  });

  test("whose action raises is reported, and not tried again", async () => {
    const { bank, request, shio } = await office();
    bank.answer = (response) => response.writeHead(504).end();
    const { output, record } = await request("5");
    expect(output).toContain("HostError");
    expect((await shio("settle", record)).output).toContain("UNKNOWN");
    expect(
      (await shio("settle", record, "--resolve", "happened", "--reason", "seen on the statement")).output,
    ).toContain("SETTLED");
    expect(bank.transfers).toHaveLength(1);
  });

  test("in a list is settled item by item, each with its own id", async () => {
    const { bank, request } = await office(`
      import bank
      agent batch():
          return [{"action": "pay", "n": 1}, {"action": "HOLD", "n": 2}, {"action": " PAY", "n": 3}]
      settle PAY from batch:
          bank.transfer(outcome["n"], decision_id)
      main:
          batch()`);
    const id = (await request("")).record.slice(-37, -5);
    expect(bank.transfers).toEqual([
      [1, `${id}-0`],
      [3, `${id}-2`],
    ]);
  });
});

describe("a sign-off", () => {
  test("is refused from the requester, a maker, a wrong role, a filled role and the same person twice", async () => {
    const { request, sign } = await office();
    const { record } = await request("500000");
    const refusal = async (...args) => (await sign(record, ...args)).output;
    expect(await refusal(" REQUESTER", "controller")).toContain("maker-checker");
    expect(await refusal("e\u0301MILE  roux\u200b", "controller")).toContain("maker-checker");
    expect(await refusal("Ana", "janitor")).toContain("asks for controller and treasury");
    expect(await refusal("Ana", "controller")).toContain("waits for treasury");
    expect(await refusal("Ben", "controller")).toContain("already signed as controller");
    expect(await refusal("ana", "treasury")).toContain("needs another person");
    expect(await refusal("Ben", "treasury")).toContain("APPROVED");
    expect(await refusal("Cy", "treasury")).toContain("already approved");
  });

  test("fills a role once when many sign at the same moment", async () => {
    const { request, sign, verify } = await office();
    const { record } = await request("25000");
    const results = await Promise.all(["Ana", "Ben", "Cy", "Di"].map((name) => sign(record, name, "controller")));
    expect(results.map(({ status }) => status).sort()).toEqual([0, 1, 1, 1]);
    expect(verify().status).toBe(0);
  });

  test("can carry the person's own signature, which verify checks", async () => {
    const { request, shio, sign, verify } = await office();
    const { record } = await request("500000");
    for (const name of ["ana", "ben"]) await shio("keygen", name);
    await sign(record, "Ana", "controller", "--key", "ana/shio-signing.key");
    expect((await sign(record, "Ben", "treasury", "--key", "ana/shio-signing.key")).output).toContain("same key");
    expect(verify("--signer-pubkey", "ana/shio-signing.pub").status).toBe(0);
    expect(verify("--signer-pubkey", "ben/shio-signing.pub").stdout).toContain("BAD SIGNATURE");
  });

  test.each([
    ["by a maker", { by: "émile roux" }, "maker-checker"],
    [
      "with a forged personal signature",
      { signer: "ab".repeat(32), signer_signature: "cd".repeat(64) },
      "own signature",
    ],
  ])("%s that got in some other way is a problem, and settles nothing", async (_, change, words) => {
    const { bank, env, path, request, shio, verify } = await office();
    const { record } = await request("25000");
    const ledger = openFolder(path("records"), await loadSigner(env.SHIO_SIGNING_KEY));
    const [decision] = await findOpenDecisions({ ...ledger, keys: [] });
    await ledger.amend(decision, {
      kind: "signoff",
      by: "Ana",
      role: "controller",
      meaning: "ok",
      approves: true,
      body: decision.stored.body,
      ...change,
    });
    await ledger.close();
    expect(verify()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(new RegExp(`PROBLEM NOT ALLOWED.*${words}`)),
    });
    expect((await shio("settle", record)).status).toBe(1);
    expect(bank.transfers).toEqual([]);
  });

  test.each([
    ['{"action": " pay ", "amount": 11}', true],
    ['{"Status": "PAY", "amount": 11}', true],
    ['[{"action": "HOLD"}, ({"decision": "PAY", "amount": 11},)]', true],
    ['"PAY"', true],
    ['{"action": "PAY", "amount": None}', true],
    ['{"action": "PAY", "amount": 11, **json.loads(\'{"limit": 99}\')}', true],
    ['{"action": "PAY", "amount": 10}', false],
    ['{"action": "HOLD", "amount": 11}', false],
  ])("for %s is needed: %s, even after an early return", async (outcome, isNeeded) => {
    const { a } = await agents(`
      import json
      agent a(limit: int):
          return dict(x=${outcome})["x"]
          signoff PAY when amount > limit by role "controller"`);
    expect((await a({ limit: 10 })).status === "PENDING").toBe(isNeeded);
  });

  test("in a nested agent makes the whole run PENDING, and bars every action", async () => {
    const program = await agents(`
      agent inner():
          signoff * by role "controller"
          return "PAY"
      agent hides():
          inner()
          return "DONE"
      agent passes_on():
          return inner()
      agent acts_after(bank):
          inner()
          bank.pay()
      agent worker(bank):
          bank.pay()
      agent acts_itself(bank):
          signoff * when False by role "controller"
          worker(bank)
      agent unknown_maker():
          signoff * by role "controller" maker submitted_by`);
    expect(await program.hides({})).toMatchObject({ status: "PENDING", decided: "DONE" });
    expect(await program.passes_on({})).toMatchObject({ status: "PENDING", decided: "PAY" });
    let paid = 0;
    for (const name of ["acts_after", "acts_itself"]) {
      await expect(program[name]({ bank: { pay: () => paid++ } })).rejects.toMatchObject({ type: "BoundaryError" });
    }
    expect(paid).toBe(0);
    await expect(program.unknown_maker({})).rejects.toMatchObject({ type: "NameError" });
  });
});

test("random approvals, rejections, settlements and erasures agree with a plain model of the rules", async () => {
  const place = await office();
  const keys = { signingKey: place.env.SHIO_SIGNING_KEY, actor: "requester" };
  const { pay } = await place.load(keys);
  const eraser = openFolder(place.path("records"), await loadSigner(keys.signingKey));
  const step = fc.oneof(
    {
      weight: 5,
      arbitrary: fc.record({
        by: fc.constantFrom("ana", "ANA ", "ben", "cy", "maker", "requester"),
        role: fc.constantFrom("controller", "treasury", "Treasury", "other"),
        reject: fc.nat(5).map((n) => n === 0),
      }),
    },
    { weight: 3, arbitrary: fc.constant("settle") },
    { weight: 1, arbitrary: fc.constant("erase") },
  );
  let paidOnApproval = 0;
  const property = fc.asyncProperty(
    fc.constantFrom(5, 20_000, 200_000),
    fc.array(step, { minLength: 6, maxLength: 14 }),
    async (amount, steps) => {
      const { record } = await pay.decide({ to: "account", amount, submitted_by: "maker" });
      const decisions = openDecisions(place.path("records"), { ...keys, program: place.folder });
      const open = new Set(amount > 100_000 ? ["controller", "treasury"] : amount > 10_000 ? ["controller"] : []);
      const barred = new Set(["maker", "requester"]);
      let [paid, isOver] = [open.size === 0, false];
      for (const action of steps) {
        if (action === "settle") {
          await decisions.settle([record.id]);
          paid ||= open.size === 0 && !isOver;
        } else if (action === "erase") {
          if (!(await decisions.inspect(record.id)).erased)
            await eraseDecision(eraser, await eraser.decision(record.id), { by: "dpo", reason: "asked" });
          isOver = true;
        } else {
          const [by, role] = [action.by.trim().toLowerCase(), action.role.toLowerCase()];
          const isAllowed = !isOver && !barred.has(by) && open.has(role);
          expect(
            await decisions.signoff(record.id, { ...action, meaning: "seen" }).then(
              () => true,
              ({ code }) => code,
            ),
          ).toBe(isAllowed || "refused");
          if (isAllowed && barred.add(by) && open.delete(role)) isOver = action.reject;
        }
        expect(place.bank.transfers.filter(([, , id]) => id === record.id)).toHaveLength(Number(paid));
      }
      await decisions.close();
      if (paid && amount > 10_000) paidOnApproval++;
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 80 });
  expect(paidOnApproval).toBeGreaterThan(3);
  expect(place.verify("--every-signature").stdout).toContain("VERIFIED");
});

test("reasons come once each, in the order of the checks, with the text of their day, also after erasure", () => {
  const source = (text) => `
    regulated
    codes:
        LATE: "You have paid late."
        DEBT: "${text}"
    agent assess(debts: list[int]):
        for debt in debts:
            check small[debt] as DEBT: debt < 5, "owes {debt}"
        check punctual as LATE: False
    main:
        assess([9, 1, 8])`;
  const folder = project({ "main.shio": source("Your debts are too high.") });
  folder.sign();
  folder.shio("run", "main.shio", "--traces", "records");
  folder.write("main.shio", source("Reworded."));
  const record = `records/${folder.names()[0]}`;
  expect(folder.shio("erase", record, "--reason", "request 9").status).toBe(0);
  expect(folder.shio("reasons", record).stdout).toBe(
    `${record}\n  reasons:\n    DEBT: Your debts are too high.\n    LATE: You have paid late.\n`,
  );
});

test("the guide's commands give the output that it shows", () => {
  expect(project().follow(`${ROOT}/apps/docs/guide/signoff.md`)).toBe(9);
});

test.each([
  ["a dict of details", "maker who", '{"action": "PAY"}', '{"id": "Bo", "team": None}'],
  ["a list of dicts", "maker who", '{"action": "PAY"}', '[{"id": "Cy"}, {"id": "Bo"}]'],
  ["a set", "maker who", '{"action": "PAY"}', '{"Cy", "Bo"}'],
  ["a capitalised field", "", '{"Action": "PAY", "Maker": who}', '"Bo"'],
])("a maker given as %s cannot sign", async (_, clause, outcome, who) => {
  const { request, sign } = await office(`
    agent pay(who):
        signoff PAY by role "controller" ${clause}
        rule decide:
            return ${outcome}
        return decide
    main:
        return pay(${who})`);
  const { record } = await request("1");
  expect((await sign(record, "bo", "controller")).output).toContain("names bo as a maker");
  expect((await sign(record, "Ana", "controller")).output).toContain("APPROVED");
});

test.each([
  ["another clause", '{"action": "PAY", "amount": 50, "who": "Bo"}'],
  ["another item", '[{"action": "PAY", "amount": 5, "who": "Bo"}, {"action": "PAY", "amount": 5000, "who": "Cy"}]'],
  ["an item that a dict wraps", 'dict(batch=dict(payments=[{"action": "PAY", "amount": 5000, "who": "Bo"}]))'],
])("a maker cannot sign what %s asked for", async (_, outcome) => {
  const { request, sign } = await office(`
    agent pay():
        signoff PAY when amount > 1000 by role "controller" maker who
        signoff PAY when amount > 10 by role "controller"
        rule decide:
            return ${outcome}
        return decide
    main:
        return pay()`);
  const { record } = await request("1");
  expect((await sign(record, "bo", "controller")).output).toContain("names bo as a maker");
  expect((await sign(record, "Ana", "controller")).output).toContain("APPROVED");
});

const WRAPPED = [
  'dict(payments=[{"action": "PAY"}])',
  'dict(first={"action": "PAY"}, second={"action": "HOLD"})',
  'dict(status="done", payments=[{"action": "PAY"}])',
  'dict(first="PAY", second="HOLD")',
  '[dict(batch=dict(outcome={"action": "PAY"}))]',
];

function wrapping(outcome, signoff, settle) {
  const rule = `    rule decide:\n        if argv:\n            return {"action": "PAY"}\n        return ${outcome}\n    return decide\n`;
  return project({ "main.shio": `agent pay():\n${signoff}${rule}${settle}main:\n    return pay()\n` }).shio(
    "run",
    "main.shio",
  );
}

test.each(WRAPPED)("an outcome inside %s needs its sign-off", (outcome) => {
  expect(wrapping(outcome, '    signoff PAY by role "controller"\n', "").stdout).toContain('"status": "PENDING"');
});

test.each(WRAPPED)("an outcome inside %s fails the run, since its settle would not be reached", (outcome) => {
  const { status, stdout, stderr } = wrapping(outcome, "", 'settle PAY from pay:\n    print("paid")\n');
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toContain("a PAY outcome is inside a dict");
});

test("a word in an outcome's other fields is no outcome", () => {
  const clauses = ['    signoff PAY by role "controller"\n', 'settle PAY from pay:\n    print("paid")\n'];
  expect(JSON.parse(wrapping('{"action": "HOLD", "note": "pay"}', ...clauses).stdout)).toEqual({
    action: "HOLD",
    note: "pay",
  });
});
