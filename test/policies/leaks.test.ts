// Plants a marked value of each class, sends it down every route, and searches all that Shio wrote or said.

import { createHash } from "node:crypto";
import { createServer } from "node:http";
import fc from "fast-check";
import { openaiCompat, replay } from "shio";
import { expect, onTestFinished, test } from "vitest";
import { office, policy } from "./office.ts";

const PROGRAM = `
  type Contact:
      phone: str as Phone
      others: list[str] as Email
  type Person:
      name: str pii
      contacts: list[Contact]
      pin: int as PIN
      note: str
  type Account:
      number: str as Account
      branch: str
  from host import find, notify
  account_of = lookup(find, Account)

  agent inner(letter: Source, llm):
      read p: Person from letter by llm:
          Read {letter}.
      for contact in p.contacts:
          check reachable[contact.phone]: False, "no answer at {contact.phone.replace(' ', '-')} for {p.name.upper()}"
      check pin_ok[p.pin]: p.pin == 0, "the PIN was {p.pin}"
      rule found[p.name]:
          return {"who": p.name, "pin": p.pin, "phone": p.contacts[0].phone, "mail": p.contacts[0].others,
                  "why": [failure["detail"] for failure in checks.failures()]}
      return found

  agent pay(tax_id: str as TaxId, phone: str as Phone):
      signoff "PAY" when tax_id != phone by role "controller"
      return "PAY"

  settle PAY from pay:
      return "paid"

  agent outer(tax_id: str as TaxId, letter: Source, route: str, llm):
      if route == "early":
          return "NOT TODAY"
      account = account_of(tax_id)
      p = inner(letter, llm)
      rule decide:
          spelt = [p["who"].lower(), int(p["phone"].replace(" ", "")), repr(p), {tax_id: (account.number, {p["who"]})}]
          notify(spelt, fail=route == "host")
          if route == "raise":
              raise ValueError(f"{tax_id} {account} {p}")
          return {"action": "OPEN", "spelt": spelt, "to": "a/c " + account.number, "p": p, "id": tax_id.lower()}
      return decide`;

const HOST = `
  export const find = (id) => ({ number: "ACC" + [...id].reverse().join(""), branch: "of " + id });
  export function notify(what, { fail }) {
    if (fail) throw new Error("cannot tell " + what.slice(0, 3).join(" "));
    return { told: what };
  }`;

const CLASSES = ["Phone", "Email", "PII", "PIN", "Account", "TaxId"];
const HANDLINGS = ["clear", "vault", "hashed", "drop"];
const ROUTES = ["decided", "raise", "host", "early", "misread", "provider"];

const word = (length) => fc.string({ unit: fc.constantFrom(..."GHJKMQVWXZ"), minLength: length, maxLength: length });
const digits = (length) => fc.integer({ min: 10 ** (length - 1), max: 10 ** length - 1 });
// Few classes are hashed or dropped at once, since one dropped class silences all text.
const handlings = fc.record(
  Object.fromEntries(
    CLASSES.map((name) => [
      name,
      fc.constantFrom("clear", "clear", "vault", "vault", ...HANDLINGS.slice(0, 3), "hashed"),
    ]),
  ),
);
const samples = fc
  .sample(
    fc.record({
      values: fc.record({
        Phone: fc.tuple(digits(5), digits(5)).map((parts) => parts.join(" ")),
        Email: word(9).map((name) => `${name.toLowerCase()}@post.example`),
        PII: fc.tuple(word(5), word(6)).map(([first, last]) => `${first}é ${last}`),
        PIN: digits(9),
        TaxId: fc.tuple(word(5), digits(4)).map((parts) => parts.join("-")),
      }),
      first: handlings,
      second: handlings,
    }),
    { seed: 7, numRuns: 18, unbiased: true },
  )
  .map((sample, index) => {
    if (index % 3 > 0) sample[index % 3 === 1 ? "first" : "second"][CLASSES[Math.floor(index / 3)]] = "drop";
    return sample;
  });

test.each(samples)("no value is found where its handling forbids it (%#)", async ({ values: drawn, first, second }) => {
  const values = { ...drawn, Account: `ACC${[...drawn.TaxId].reverse().join("")}` };
  const retained = (rules) =>
    Object.fromEntries(
      Object.entries(rules).map(([name, rule]) => [
        name,
        rule === "drop" ? rule : `${rule}, retain ${name === "Phone" ? 1 : 5} years`,
      ]),
    );
  const place = await office({
    "main.shio": PROGRAM,
    "host.mjs": HOST,
    "policies/data.policy": policy(1, "2030-01-01", first) + policy(2, "2031-01-01", retained(second)),
  });
  const said = [];
  const say = async (...args) => {
    const { status, text } = await place.shio(...args);
    said.push(text);
    return status;
  };
  const search = async (rules) => {
    expect(await say("verify", "records", "--every-signature")).toBe(0);
    await say("audit", "records");
    await say("audit", "records", "--json");
    const files = place.files();
    for (const name of CLASSES) {
      const mayHold = (path) => rules[name] === "clear" || (rules[name] === "vault" && /vault|write-ahead/.test(path));
      const holders = files.filter(([path, text]) => !mayHold(path) && holds(text, values[name]));
      expect(
        holders.map(([path]) => path),
        `${name} as ${rules[name]}`,
      ).toEqual([]);
      expect(holds(said.join(), values[name]), `${name} in ${said}`).toBe(false);
      if (["clear", "vault"].includes(rules[name]))
        expect(files.some(([, text]) => holds(text, values[name]))).toBe(true);
    }
  };

  place.on("2030-06-01");
  const { outer, pay } = await place.load({ warn: (message) => said.push(message) });
  const text = `From ${values.PII.toLowerCase()}, tel. (${values.Phone.replace(" ", ") ")}, ${values.Email.toUpperCase()}, PIN${values.PIN}`;
  const reply = {
    name: values.PII,
    contacts: [{ phone: values.Phone, others: [values.Email] }],
    pin: values.PIN,
    note: text,
  };
  const raw = JSON.stringify(reply).replaceAll("é", "\\u00e9");
  const models = { misread: replay(() => raw.slice(0, -1)), provider: await echoingProvider() };
  for (const route of ROUTES) {
    const inputs = {
      tax_id: values.TaxId,
      letter: { name: `${values.PII}.txt`, text },
      route,
      llm: models[route] ?? replay(() => raw),
    };
    const outcome = await outer(inputs).catch((error) => void said.push(error.stack, error.detail, error.cause));
    if (route === "decided")
      expect(outcome).toMatchObject({ p: { who: values.PII, pin: values.PIN }, to: `a/c ${values.Account}` });
    else expect(outcome).toBe(route === "early" ? "NOT TODAY" : undefined);
  }
  expect(said.join()).toContain("HTTP 400");
  const { outcome, file } = await pay.decide({ tax_id: values.TaxId, phone: values.Phone });
  expect(outcome.signoff.because[0]).toContain(values.Phone);
  expect(await say("migrate", "records", "--dry-run")).toBe(0);
  await place.shio("signoff", `records/${file}`, "--as", "e-9", "--role", "controller", "--meaning", "approved");
  const settled = place.spawn("settle", "records");
  said.push(settled.stdout, settled.stderr);
  expect(settled.status).toBe(0);
  await search(first);
  expect(await say("audit", "records", "--every-vault")).toBe(0);

  place.on("2031-02-01");
  expect(await say("migrate", "records", "--reason", "circular")).toBe(0);
  const stricter = (name) => HANDLINGS[Math.max(HANDLINGS.indexOf(first[name]), HANDLINGS.indexOf(second[name]))];
  const migrated = Object.fromEntries(CLASSES.map((name) => [name, stricter(name)]));
  await search(migrated);

  place.on("2032-02-01");
  expect(await say("retention", "records", "--apply")).toBe(0);
  await search({ ...migrated, Phone: "drop" });

  const records = place.files().flatMap(([path]) => (/records.(outer|pay)-/.test(path) ? path.slice(1) : []));
  expect(await say("erase", ...records, "--reason", "request 9")).toBe(0);
  await search(Object.fromEntries(CLASSES.map((name) => [name, "drop"])));
});

/** By any spelling, or by an unsalted hash of a usual one. */
function holds(text, value) {
  const fold = (written) =>
    written
      .replace(/\\+u00e9|[éÉ]/g, "e")
      .toLowerCase()
      .replace(/[^a-z0-9]/g, "");
  const spellings = [`${value}`, JSON.stringify(value), fold(`${value}`)];
  const digest = (name, spelling) => createHash(name).update(spelling).digest("hex").slice(0, 16);
  const digests = spellings.flatMap((spelling) => ["sha256", "sha1", "md5"].map((name) => digest(name, spelling)));
  return fold(text).includes(fold(`${value}`)) || digests.some((hex) => text.includes(hex));
}

/** Refuses each request by quoting the letter in it. */
async function echoingProvider() {
  const server = createServer(async (request, response) => {
    const [letter] = /From .{0,150}/.exec(Buffer.concat(await request.toArray()).toString());
    response.writeHead(400).end(JSON.stringify({ error: { message: `cannot read ${letter}` } }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  return openaiCompat("echo", `http://127.0.0.1:${server.address().port}/v1`);
}
