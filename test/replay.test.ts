import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { load, replay } from "shio";
import { describe, expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const ORDERS = `
  import erp
  from datetime import datetime, timezone
  from erp import CAP
  stock = lookup(erp.stock)
  type Order:
      item: str
      count: int
  agent price(item: str):
      return erp.quote(item)["each"]
  agent order(note: Source, options, llm):
      read wanted: Order from note by llm:
          Read the order.
      check in_stock: wanted.count <= stock(wanted.item), "too few"
      check small: wanted.count <= CAP
      rule decide:
          if checks.failures():
              return {"action": "HOLD"}
          total = price(wanted.item) * wanted.count
          return {"action": "SHIP", "total": total, "ref": erp.ship(wanted.item), "keys": list(options), "gift": hasattr(erp, "wrap"),
                  "at": datetime.now(timezone.utc).isoformat()}
      return decide
  main:
      for count in argv:
          order(Source("note", text="Some bolts."), {"z": 1, "a": 2}, replay(lambda request: f'{{"item": "bolt", "count": {count}}}'))`;
const ERP = `
  import { appendFileSync } from "node:fs";
  appendFileSync("calls.txt", "loaded ");
  export const CAP = 10;
  export const stock = async () => 50;
  export const quote = () => ({ each: Math.random() });
  export const ship = () => (appendFileSync("calls.txt", "shipped "), crypto.randomUUID());`;

function shop(...counts) {
  const folder = project({ "main.shio": ORDERS, "erp.mjs": ERP });
  folder.sign();
  expect(folder.shio("run", "main.shio", ...counts, "--traces", "records").stderr).toBe("");
  const change = (from, to) => folder.write("main.shio", ORDERS.replace(from, to));
  const json = (...args) => JSON.parse(folder.shio("replay", "records", "--json", ...args).stdout);
  return { ...folder, change, json, record: `records/${folder.names()[0]}` };
}

describe("replay", () => {
  test("reproduces a run that was ended for trying to act", () => {
    const program = "import erp\nagent ship():\n    check sent: erp.ship()\n    return sent\nmain:\n    ship()\n";
    const folder = project({ "main.shio": program, "erp.mjs": "export const ship = () => true;" });
    expect(folder.shio("run", "main.shio", "--traces", "records").stderr).toContain("BoundaryError");
    expect(folder.shio("replay", "records").stdout).toContain("REPRODUCED");
  });

  test("takes for a host object only what the record says was one", () => {
    const program = 'import erp\nagent route():\n    return "FAST" if erp.client else "SLOW"\nmain:\n    route()\n';
    const folder = project({ "main.shio": program, "erp.mjs": "export const client = new URL('a:b'), open = false;" });
    folder.shio("run", "main.shio", "--traces", "records");
    expect(folder.shio("replay", "records").stdout).toContain("REPRODUCED");
    folder.write("main.shio", program.replace("erp.client", "erp.open"));
    expect(folder.shio("replay", "records", "--allow-changed").stdout).toContain(
      "NO ANSWER: the record has no value for erp.open",
    );
  });

  test("reproduces a test of a host function that was imported by name", () => {
    const program =
      'from erp import quote\nagent route():\n    return "FAST" if quote else "SLOW"\nmain:\n    route()\n';
    const folder = project({ "main.shio": program, "erp.mjs": ERP });
    folder.shio("run", "main.shio", "--traces", "records");
    expect(folder.shio("replay", "records").stdout).toContain("REPRODUCED");
  });

  test("tells a plain dict among the inputs from a value of a declared type", () => {
    const program = `
      type Box:
          a: int
      agent peek(x):
          return [getattr(x, "a", None), 1]
      main:
          peek({"a": 7})
          peek(Box(a=7))`;
    const folder = project({ "main.shio": program });
    folder.sign();
    expect(folder.shio("run", "main.shio", "--traces", "records").stderr).toBe("");
    const cases = () => JSON.parse(folder.shio("replay", "records", "--json", "--allow-changed").stdout).cases;
    expect(cases().map(({ verdict }) => verdict)).toEqual(["REPRODUCED", "REPRODUCED"]);
    folder.write("main.shio", program.replace("1]", "2]"));
    expect(cases().map(({ after }) => after)).toEqual(
      expect.arrayContaining([
        [null, 2],
        [7, 2],
      ]),
    );
  });

  test("gives a host's dict no fields that it did not have", () => {
    const folder = project({
      "main.shio": `
        import erp
        agent ask():
            return erp.quote().each
        main:
            ask()`,
      "erp.mjs": ERP,
    });
    expect(folder.shio("run", "main.shio", "--traces", "records").stderr).toContain("AttributeError");
    expect(folder.shio("replay", "records").stdout).toContain("REPRODUCED");
  });

  test("answers replies, lookups, actions, attributes and the clock from the record, and loads no host code", () => {
    const { shio, read, record, stored } = shop("3");
    const before = [read("calls.txt"), stored({ vaults: true })];
    expect(shio("replay", record)).toEqual({
      status: 0,
      stderr: "",
      stdout: `replayed ${record.slice(8)} with main.shio\n  1 recorded model answers used, 2 checks, 1 rules\n  REPRODUCED: same checks, same rules, same outcome\n`,
    });
    expect([read("calls.txt"), stored({ vaults: true })]).toEqual(before);
  });

  test("reproduces null readings, plain traces, and programs with no main", () => {
    const folder = project({ "main.shio": ORDERS.replace("main:", "if True:"), "erp.mjs": ERP });
    folder.shio("run", "main.shio", "3", "oops", "--traces", "records");
    expect(folder.shio("replay", "records").stdout).toMatch(/^2 records:\n +2 {2}REPRODUCED\n$/);
  });

  test("refuses a record that is edited, or that no ledger vouches for", () => {
    const { shio, read, write, record } = shop("3");
    write(`elsewhere/${record.slice(8)}`, read(record));
    expect(shio("replay", "elsewhere")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("NOT IN THE LEDGER"),
    });
    write(record, read(record).replaceAll("SHIP", "SINK"));
    expect(shio("replay", record)).toMatchObject({ status: 1, stderr: expect.stringContaining("TAMPERED") });
  });

  test.each(["main.shio", "erp.mjs"])("refuses a changed %s, unless told; the kept source still replays", (name) => {
    const { shio, read, write, path, record } = shop("3");
    write(name, `${read(name)}\n\n`);
    expect(shio("replay", record)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining(`PROGRAM CHANGED: ${name}`),
    });
    expect(shio("replay", record, "--allow-changed").stdout).toContain("REPRODUCED");
    rmSync(path(name));
    expect(shio("replay", record, "--recorded").stdout).toContain("REPRODUCED");
  });

  test("says why an erased record cannot be replayed", () => {
    const { shio, record } = shop("3");
    shio("erase", record, "--reason", "request 3");
    expect(shio("replay", record)).toMatchObject({ status: 2, stdout: expect.stringMatching(/CANNOT REPLAY.*erased/) });
  });

  test("uses stand-ins for hashed values, and counts them only if the recorded program reproduces", () => {
    const folder = project({
      "policies/p.policy":
        'policy "P" version 1:\n    effective 2020-01-01\n    source "s"\n    approved_by "a"\n    Phone: hashed\n',
      "main.shio": `
        type Caller:
            phone: str as Phone
        agent a(text: str, strict: bool):
            read caller: Caller from text by replay(lambda request: {"phone": "9820012345"}):
                Read.
            check quoted: caller.phone in text
            check digits: caller.phone.isdigit() or not strict
            return quoted
        main:
            a("Ring 9820012345 today.", argv[0] == "strict")`,
    });
    folder.sign();
    for (const mode of ["loose", "strict"])
      folder.shio("run", "main.shio", mode, "--traces", mode, "--policies", "policies");
    expect(folder.shio("replay", "loose").stdout).toMatch(/stand-ins\n {2}REPRODUCED/);
    expect(folder.shio("replay", "strict").stdout).toContain("does not reproduce on their stand-ins");
  });
});

describe("impact", () => {
  test("says which outcomes change, through which checks, and which now need sign-off", () => {
    const { change, json, shio } = shop("3", "7", "8", "99");
    change("<= CAP", "<= 5");
    expect(json("--allow-changed")).toMatchObject({
      verdicts: { REPRODUCED: 2, DIFFERS: 2 },
      outcomesChanged: 2,
      transitions: { "SHIP → HOLD": 2 },
      checks: { "order.small: passed → failed": 2 },
    });
    expect(shio("replay", "records", "--allow-changed")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("2  SHIP → HOLD"),
    });
    expect(shio("replay", "records", "--allow-changed", "--csv").stdout.trim().split("\n")).toHaveLength(5);
    change("      rule decide:", '      signoff HOLD by role "buyer"\n      rule decide:');
    expect(json("--allow-changed").nowNeedSignoff).toBe(1);
  });

  test("counts apart what the record cannot answer, and a prompt that has changed", () => {
    const { change, json } = shop("3", "20");
    change("<= CAP", "<= 30");
    expect(json("--allow-changed")).toMatchObject({ verdicts: { REPRODUCED: 1, "NO ANSWER": 1 }, outcomesChanged: 0 });
    change("stock(wanted.item)", "stock(wanted.item.upper())");
    expect(json("--allow-changed").verdicts).toEqual({ "NO ANSWER": 2 });
    change("Read the order.", "Read it.");
    expect(json("--allow-changed").verdicts).toEqual({ "PROMPT CHANGED": 2 });
  });

  test("shows no classified value, and no cell that a spreadsheet would run", () => {
    const source = (word) => `agent a(phone: str pii):\n    return ${word}\nmain:\n    a("98200" + "12345")`;
    const folder = project({ "main.shio": source('"=1+1"') });
    folder.shio("run", "main.shio", "--traces", "records");
    folder.write("main.shio", source('{"action": "CALL", "on": phone}'));
    for (const form of [[], ["--json"], ["--csv"]])
      expect(folder.shio("replay", "records", "--allow-changed", ...form).stdout).not.toContain("9820012345");
    expect(folder.shio("replay", "records", "--allow-changed", "--csv").stdout).toContain(",DIFFERS,'=1+1,");
  });

  test("over 10,000 gold loans, a lower cap lists exactly those that a separate calculation says change", async () => {
    const folder = project();
    cpSync(join(ROOT, "examples", "regulated"), folder.folder, { recursive: true });
    const table = (version, date, cap) =>
      `table "Gold loan limits" version ${version}:\n    effective ${date}\n    source "s"\n    approved_by "a"\n    max_ltv: ${cap}\n    max_amount: 500000\n    price_per_gram: {22: 6600}\n`;
    folder.write("caps/caps.policy", table(1, "2020-01-01", 0.8) + table(2, "2999-01-01", 0.75));
    folder.sign();
    const { sanction } = await load(folder.path("gold.shio"), {
      store: folder.path("records"),
      signingKey: folder.env.SHIO_SIGNING_KEY,
      policies: folder.path("caps"),
    });
    const loans = Array.from({ length: 10_000 }, (_, n) => ({
      grams: 5 + ((n * 7) % 120),
      asked: 1000 * (10 + ((n * 13) % 601)),
    }));
    const decided = ({ grams, asked }, percent) => Math.min(asked, 500_000, grams * 66 * percent);
    const expected = [];
    for (let at = 0; at < loans.length; at += 500) {
      const batch = loans.slice(at, at + 500).map(async (loan) => {
        const llm = replay(() => ({ customer: "Kavya Menon", phone: "98200 41177", grams: loan.grams, carat: 22 }));
        const { file } = await sanction.decide({ slip: `${loan.grams} g, 22 carat`, asked: loan.asked, llm });
        if (decided(loan, 80) !== decided(loan, 75)) expected.push(file);
      });
      await Promise.all(batch);
    }
    const rows = folder
      .shio("replay", "records", "--policies", "caps", "--at", "2999-01-01", "--csv")
      .stdout.trim()
      .split("\n")
      .slice(1);
    expect(rows).toHaveLength(10_000);
    expect(expected.length).toBeGreaterThan(1000);
    expect(
      rows
        .filter((row) => !row.includes(",REPRODUCED,"))
        .map((row) => row.split(",", 2).join())
        .sort(),
    ).toEqual(expected.map((file) => `${file},DIFFERS`).sort());
  }, 180_000);
});
