import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { testFile } from "@shio/replay/node";
import { expect, onTestFinished, test } from "vitest";
import { project, ROOT } from "./project.ts";

const REFUNDS = `
  from shop import paid, refund
  type Claim:
      order: str
      phone: str pii
      amount: int
  agent handle(mail: Source, llm):
      read claim: Claim from mail by llm:
          Read the claim.
      check quoted: claim.order in mail.text and claim.phone in mail.text
      check covered: claim.amount <= paid(claim.order), "asks for {claim.amount}"
      rule decide:
          if checks.failures():
              return {"action": "REVIEW"}
          refund(claim.order)
          return {"action": "REFUND", "amount": claim.amount, "call": claim.phone}
      return decide
  main:
      handle(Source("from-mira.eml", path="mail.txt"), replay(lambda request: read_file("reply.json")))`;
const SHOP = `
  import { writeFileSync } from "node:fs";
  import { lookup } from "shio";
  export const paid = lookup(() => 40);
  export const refund = () => writeFileSync("refunded", "");`;

const withCase = (fields, program = REFUNDS) =>
  project({
    "main.shio": program,
    "shop.mjs": SHOP,
    "main.test.shio": `
      from main import handle, paid
      cases = {"a <claim>": {
          "agent": handle,
          "inputs": {"mail": Source("mail", text="A-1, 555")},
          "replies": {"claim": {"order": "A-1", "phone": "555", "amount": 30}},
          "lookups": {"shop.paid": 40},
          ${fields}}}`,
  });

test("a case runs with no model and takes no action, and what it never showed is reported", () => {
  const folder = withCase('"outcome": {"action": "REFUND"}, "calls": ["shop.refund"]');
  const { status, stdout } = folder.shio("test");
  expect(stdout).toMatch(
    /ok {4}a <claim>.*no case fails the check handle.quoted.*no case reaches the outcome handle.REVIEW.*all passed/s,
  );
  expect([status, folder.shio("test", "main.shio", "--strict").status]).toEqual([0, 1]);
  expect(existsSync(folder.path("refunded")) || existsSync(folder.path("shio-traces"))).toBe(false);
});

test.each([
  ['"outcome": {"amount": 31}', "the outcome is"],
  ['"calls": []', "the actions are [shop.refund]"],
  [
    '"lookups": {"shop.paid": lambda order: 5}, "checks": {"quoted": True}',
    "the check 'covered' failed too: asks for 30",
  ],
  ['"checks": {"coverd": True}', "'coverd' did not run"],
  ['"lookups": {}, "calls": []', "no answer for the lookup shop.paid"],
  ['"replies": {}, "calls": []', "no reply for 'claim'"],
  ['"replies": {"clam": {}}, "calls": []', "Did you mean 'claim'?"],
  ['"replies": {"claim": None, "claim#2": {}}, "calls": []', "no read took the reply 'claim#2'"],
  ['"error": "KeyError"', "should raise KeyError"],
  ['"outcom": 1', "Did you mean 'outcome'?"],
  ['"at": "2027-01-01"', "expects nothing"],
  ['"lookups": {"shop.paid": 5}, "checks": {}', "the check 'covered' failed too"],
  ['"outcome": {}', "the outcome is"],
  [
    '"replies": {"claim": {"order": "A-1", "phone": "555", "amount": 1}}, "outcome": {"amount": True}',
    "the outcome is",
  ],
  ['"replies": {}, "error": "LookupError"', "no reply for 'claim'"],
  ['"at": "2027-02-30", "calls": ["shop.refund"]', "no date for 'at'"],
])("a case with %s fails, and says why", (fields, why) => {
  const folder = withCase(fields);
  expect(folder.shio("test", "--junit", "out.xml")).toMatchObject({ status: 1, stdout: expect.stringContaining(why) });
  expect(folder.read("out.xml")).toMatch(/failures="1".*<failure message="[^<>]+"\/>/s);
});

test.each([
  ['"lookups": {"shop.paid": paid}, "checks": {"covered": True}'],
  ['"lookups": {"shop.paid": HostError("down")}, "checks": {"covered": False}'],
  ['"replies": {"claim": None}, "outcome": {"action": "REVIEW"}'],
])("a case with %s passes", (fields) => {
  expect(withCase(fields).shio("test").status).toBe(0);
});

test("the fail-closed test finds an action that a null reading does not stop", () => {
  const careless = REFUNDS.replace("if checks.failures():", "if claim is not None and checks.failures():").replace(
    "refund(claim.order)",
    'refund("A-1")',
  );
  expect(withCase('"calls": ["shop.refund"]', careless).shio("test").stdout).toContain(
    "with no answer for 'claim', it still calls shop.refund",
  );
  expect(withCase('"calls": ["shop.refund"]').shio("test").stdout).not.toContain("with no answer");
});

test("a record becomes a case that passes, and holds none of its personal data", () => {
  const folder = project({
    "main.shio": REFUNDS,
    "shop.mjs": SHOP,
    "mail.txt": "I am Mira Holt of Juniper Road. Order A-1001 broke. Ring 98200 12345.",
    "reply.json": '{"order": "A-1001", "phone": "98200 12345", "amount": 30}',
  });
  folder.sign();
  folder.shio("run", "main.shio", "--traces", "records");
  const { stdout } = folder.shio("test", "--from", `records/${folder.names()[0]}`);
  expect(stdout).toContain("A-1001");
  expect(stdout).not.toMatch(/mira|holt|juniper|98200|12345/i);
  folder.write("main.test.shio", stdout);
  expect(folder.shio("test").stdout).toContain("all passed");
});

test("a case from a record holds no other spelling of a classified value, and answers each lookup as it was", () => {
  const folder = project({
    "main.shio": `
      from shop import price
      type Client:
          name: str pii
          phone: str pii
          account: int pii
          salary: decimal pii
          born: date pii
          note: str
      agent take(message: str, llm):
          read client: Client from message by llm:
              Read it.
          check priced: price("a") < price("b")
          check known: price("c") > 0
          rule decide:
              return {"tel": "tel" + client.phone.replace(" ", ""), "account": f"{client.account:,}", "salary": client.salary,
                      "dear": client.name.split()[0], "pair": (1, 2)}
          return decide
      main:
          take("MIRA HOLT, 98200-12345, born 4 March 1981", replay(lambda request: read_file("reply.json")))`,
    "shop.mjs": `
      import { lookup } from "shio";
      export const price = lookup((item) => ({ a: [1], b: [2] })[item][0]);`,
    "reply.json":
      '{"name": "Mira Holt", "phone": "98200 12345", "account": 777888999, "salary": 54321.50, "born": "1981-03-04", "note": "ask Mira"}',
  });
  folder.sign();
  folder.shio("run", "main.shio", "--traces", "records");
  const { stdout } = folder.shio("test", "--from", "records");
  expect(stdout).not.toMatch(/mira|holt|98200|12345|777|54321|1981/i);
  folder.write("main.test.shio", stdout);
  expect(folder.shio("test").stdout).toContain("all passed");
});

test("an action at the top level is not taken, and a call of an agent there is explained", () => {
  const withTop = (line) => withCase('"calls": ["shop.refund"]', REFUNDS.replace("  main:", `  ${line}\n  main:`));
  const folder = withTop('refund("A-0")');
  expect([folder.shio("test").status, existsSync(folder.path("refunded"))]).toEqual([0, false]);
  expect(withTop('handle(Source("a", text=""), None)').shio("test").stdout).toContain("into 'main:'");
});

test("live runs ask the model, and give pass rates", async () => {
  let asked = 0;
  const server = createServer((_, response) =>
    response.end(JSON.stringify({ choices: [{ finish_reason: "stop", message: { content: String(++asked) } }] })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const folder = project({
    "a.test.shio": `
      model llm = openai_compat("m", "http://127.0.0.1:${server.address().port}", structured=False)
      agent a():
          read n: int by llm:
              Count.
          check odd: n % 2 == 1
      cases = {"odd": {"agent": a, "replies": {"n": 1}, "checks": {"odd": True}}}`,
  });
  const report = await testFile(folder.path("a.test.shio"), { policies: null, now: 0, live: { runs: 3 } });
  expect(report).toMatchObject({ cases: [{ runs: 3, passed: 2 }], passRates: { "a.odd": { passed: 2, ran: 3 } } });
});

test("the examples' cases pass, strictly", () => {
  expect(project().shio("test", join(ROOT, "examples"), "--strict")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("all passed"),
  });
});

test("the guide's example gives the output that it shows", () => {
  expect(project().follow(join(ROOT, "apps", "docs", "guide", "testing.md"))).toBe(1);
});

test.each([
  ["rush", "the case has no input 'rush'"],
  ['rush == "yes"', "the case has no input 'rush'"],
  ['f"{rush}"', "the case has no input 'rush'"],
  ["shop.closed", "the case has no lookup '.shop.closed'"],
  ["shop.paid", "the case has no lookup '.shop.paid'"],
  ["shop and shop.paid()", "all passed"],
])("what a case leaves out is not guessed: %s", (condition, said) => {
  const folder = project({
    "main.shio": `agent route(rush, shop):\n    return "FAST" if ${condition} else "SLOW"\n`,
    "main.test.shio": `
      from main import route
      cases = {"one": {"agent": route, "lookups": {"shop.paid": 1}, "outcome": "FAST"}}`,
  });
  expect(folder.shio("test").stdout).toContain(said);
});

test("a part of a classified value is in neither the record nor a case made from it", () => {
  const folder = project({
    "main.shio": `
      type Caller:
          name: str pii
          phone: str pii
      agent greet(note: str, llm):
          read caller: Caller from note by llm:
              Who called?
          rule decide:
              return {"action": "SHAH", "to": "Dear " + caller.name.split()[0], "line": caller.phone[2:8], "end": caller.phone[-4:]}
          return decide
      main:
          greet(argv[0], replay(lambda request: dict(zip(["name", "phone"], argv[0].split(",")))))`,
  });
  folder.shio("run", "main.shio", "Mirabel Shah,9820017645", "--traces", "records");
  expect(folder.stored({ vaults: false })).not.toMatch(/Mirabel|"200176"/);
  expect(folder.stored({ vaults: false })).toMatch(/"SHAH".*"7645"/s);
  expect(folder.shio("replay", "records").stdout).toContain("REPRODUCED");
  expect(folder.shio("test", "--from", `records/${folder.names()[0]}`).stdout).not.toMatch(/Mirabel|7645/);
});
