import { existsSync, rmSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { replay } from "shio";
import { describe, expect, test } from "vitest";
import { project } from "../project.ts";
import { office, policy } from "./office.ts";

const LIMITS = `
  table "Limits" version 1:
      effective 2020-01-01
      cap: 0.85
      whole: 48.0
      from: 2027-04-01
      bands: {gold: [1, 2], 12: "a year"}
      unread: true`;

const CONTACT = `
  type Contact:
      phone: str? as Phone
  agent call(letter: str, llm):
      read c: Contact from letter by llm:
          Read.
      rule r:
          return {"ring": c.phone}
      return r`;

const answering = (reply) => replay(() => reply);

describe("in_force", () => {
  const run = async (body, table = LIMITS) => {
    const folder = project({ "main.shio": `agent a(amount: decimal):\n    ${body}`, "p/limits.policy": table });
    return (await folder.load({ policies: folder.path("p") })).a.decide({ amount: "1003" });
  };

  test("gives exact values, and stamps those that were read", async () => {
    const read =
      't = in_force("Limits"); t.bands["gold"].append(3); return [amount * t.cap, str(t.whole), t["from"].year, t.bands["gold"], t.bands[12]]';
    const { outcome, record } = await run(read);
    expect(outcome).toEqual(["852.55", "48.0", 2027, [1, 2], "a year"]);
    expect(record.tables).toMatchObject([{ name: "Limits", version: 1, sha256: expect.any(String) }]);
    expect({ ...record.tables[0].values }).toEqual({
      cap: 0.85,
      whole: { $float: "48.0" },
      from: { $date: "2027-04-01" },
      bands: {
        $dict: [
          ["gold", [1, 2]],
          [12, "a year"],
        ],
      },
    });
  });

  test.each([
    ['in_force("Limits").cpa', LIMITS, "has no 'cpa'; it has cap, whole"],
    ['in_force("Limit")', LIMITS, 'Did you mean "Limits"?'],
    ['in_force("Limits")', LIMITS.replace("2020", "2999"), "no version of the table"],
  ])("refuses %s", (body, table, message) => expect(run(body, table)).rejects.toThrow(message));

  test("has no answer without policies", async () => {
    const { a } = await project({ "main.shio": 'agent a():\n    in_force("Limits")' }).load();
    await expect(a({})).rejects.toThrow("--policies");
  });

  test("sees a version that is added while the host runs, and stops deciding when the folder breaks", async () => {
    const folder = project({ "main.shio": 'agent a():\n    return in_force("Limits").cap', "p/1.policy": LIMITS });
    const { a } = await folder.load();
    const ask = () => a({}, { policies: folder.path("p") });
    expect(await ask()).toBe(0.85);
    folder.write("p/2.policy", LIMITS.replace("version 1", "version 2").replace("0.85", "0.5"));
    await setTimeout(1100);
    expect(await ask()).toBe(0.5);
    folder.write("p/2.policy", LIMITS.replace("version 1", "version 2").replace("0.85", "50%"));
    await setTimeout(1100);
    await expect(ask()).rejects.toThrow("2.policy:3");
  });
});

describe("the compiler", () => {
  const errors = (source) =>
    JSON.parse(project({ "m.shio": source }).shio("check", "m.shio", "--json").stdout).diagnostics;

  test("asks a regulated program to classify what looks personal, by whole words", () => {
    const caught =
      "customerEmail date_of_birth PAN panNumber e_mail phone2 IBANCode acct_no first_name cvv addresses".split(" ");
    const spared = "company span japan panel spinach account_type name emailed birthplace_known amount".split(" ");
    const fields = [...caught, ...spared].map((name) => `    ${name}: str\n`).join("");
    const rest =
      "    mobile: str as Public\n    has_email: bool\nagent a(email: Source, phone: str, pan: str pii):\n    pass";
    expect(
      errors(`regulated\ntype T:\n${fields}${rest}`).map(({ code, message }) => `${code} ${message.split("'")[1]}`),
    ).toEqual([...caught, "phone"].map((name) => `unclassified ${name}`));
    expect(errors(`type T:\n${fields}`)).toEqual([]);
  });

  test("keeps in_force inside a decision, and its name a literal when regulated", () => {
    const source =
      'regulated\nT = in_force("A")\nagent a(n):\n    in_force(n)\n    f = in_force\n    in_force("A")\nmain:\n    in_force("A")';
    expect(errors(source).map(({ line, code }) => `${line} ${code}`)).toEqual([
      "2 misplaced",
      "4 bad-table",
      "5 bad-table",
      "8 misplaced",
    ]);
  });
});

describe("before anything is asked or written, a run is refused", () => {
  const scoped = policy(1, '2020-01-01\n    applies_to "IN"', { Phone: "hashed" });
  test.each([
    ["with no jurisdiction", {}, "none was named"],
    ["in an unknown jurisdiction", { jurisdiction: "in" }, 'no version applies to the jurisdiction "in"'],
    ["with no hash key", { jurisdiction: "IN" }, "needs the hash key"],
  ])("%s", async (_, options, message) => {
    const place = await office({ "main.shio": CONTACT, "policies/a.policy": scoped });
    rmSync(place.path("keys/shio-hash.key"));
    let asked = 0;
    const { call } = await place.load();
    await expect(call({ letter: "", llm: replay(() => asked++) }, options)).rejects.toThrow(message);
    expect([asked, existsSync(place.path("records/ledger.jsonl"))]).toEqual([0, false]);
  });

  test.each([
    [{}, "there is no policy folder"],
    [{ "p/README.md": "" }, "holds no .policy file"],
    [{ "p/a.policy": scoped, "p/b.policy.txt": scoped }, "would not be read"],
    [{ "p/a.policy": Buffer.from(`${scoped}    source "Trésor"`, "latin1") }, "a.policy:5: this file is not UTF-8"],
  ])("when the policies cannot be read (%#)", (files, message) => {
    const folder = project({ "main.shio": "main:\n    print('ran')", ...files });
    expect(folder.shio("run", "main.shio", "--policies", "p")).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  });
});

describe("a hashed value", () => {
  const decide = async (...replies) => {
    const place = await office({
      "main.shio": CONTACT,
      "policies/deep/A.POLICY": policy(1, "2020-01-01", { phone: "Hashed" }),
    });
    const { call } = await place.load();
    for (const reply of replies) await call({ letter: "Ring +44 7700 900-123 today", llm: answering(reply) });
    return place;
  };

  test("is scrubbed from text, which is kept", async () => {
    const [{ inputs, outcome }] = (await decide({ phone: "+447700900123" })).records();
    expect(inputs.letter).toMatch(/^Ring \[Phone [0-9a-f]{8}\] today$/);
    expect(outcome.ring).toMatchObject({ classes: ["Phone"], whole: true });
  });

  test.each([null, "+447700900999"])("that was read as %s leaves no text at all", async (phone) => {
    expect((await decide({ phone })).records()[0].inputs.letter).toEqual({ $dropped: true, class: "Phone" });
  });

  test("still matches its equals", async () => {
    const place = await decide({ phone: "+447700900123" }, { phone: "+447700900123" }, { phone: "+447700900999" });
    expect((await place.json("erase", "records", "--subject", "+447700900123", "--dry-run")).records).toHaveLength(2);
  });
});

test("a dropped value goes at any length, as a whole word", async () => {
  const place = await office({
    "main.shio": 'agent a(cvv: str as CVV):\n    return ["CVV " + cvv, int(cvv), "17375", 17375, "PAY"]',
    "policies/a.policy": policy(1, "2020-01-01", { CVV: "drop" }),
  });
  const { outcome, record } = await (await place.load()).a.decide({ cvv: "737" });
  const dropped = { $dropped: true, class: "CVV" };
  expect(outcome).toEqual(["CVV 737", 737, "17375", 17375, "PAY"]);
  expect([record.inputs.cvv, record.outcome]).toEqual([dropped, [dropped, dropped, "17375", 17375, "PAY"]]);
});

test("scrubbing takes a value out in any spelling, and leaves the text around it", async () => {
  const place = await office({
    "main.shio": "agent a(name: str as Name, born: date as Name, text: str):\n    pass",
    "policies/a.policy": policy(1, "2020-01-01", { Name: "hashed" }),
  });
  const text = "ﬁ😀 <ZOË STRAUSS> ½ <zoe\u0308-strauß> <Zo\\u00eb\\nStrauß> <1 April 1990> or <04/01/1990> end";
  await (await place.load()).a({ name: "Zoë Strauß", born: "1990-04-01", text });
  expect(place.records()[0].inputs.text.replace(/\[Name \w{8}\]/g, "#")).toBe("ﬁ😀 <#> ½ <#> <#> <#> or <#> end");
});
