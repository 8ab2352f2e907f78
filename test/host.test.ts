import { lookup, replay } from "shio";
import { describe, expect, test } from "vitest";
import { agents, project } from "./project.ts";

const later = (value) => new Promise((resolve) => setImmediate(resolve, value));

describe("host promises are awaited", () => {
  test.each([
    ["[db.get(n) for n in range(3)]", [0, -1, -2]],
    ["{n: db.get(n) for n in 'a' if db.get(1)}", { a: Number.NaN }],
    ["sorted([1, 3, 2], key=lambda n: db.get(n))", [3, 2, 1]],
    ["sorted([1, 3, 2], key=db.get)", [3, 2, 1]],
    ["max([1, 3, 2], key=helper(db))", 1],
    ["sum(db.get(n) for n in range(4))", -6],
    ["list(map(db.get, filter(lambda n: db.get(n), [0, 1])))", [-1]],
    ["', '.join(str(db.get(n)) for n in [1, 2])", "-1, -2"],
    ["-2 in (db.get(n) for n in [1, 2])", true],
    ["[*(db.get(n) for n in [1])]", [-1]],
    ["f'{db.get(5):>3}'", " -5"],
    ["apply(db.get, 4)", -4],
    ["apply(lambda n: n + 1, 4)", 5],
    ["through_a_list(db)", -7],
    ["unpacked(db)", [-1, -2]],
    ["countdown(db, 3)", -6],
  ])("in %s", async (expression, expected) => {
    const { a } = await agents(`
      def helper(store):
          return lambda n: store.get(n)
      def apply(fn, n):
          return fn(n)
      def put(box, item):
          box.append(item)
      def first(box):
          return box[0].get(7)
      def through_a_list(store):
          box = []
          alias = box
          put(alias, store)
          return first(box)
      def unpacked(store):
          x, y = (store.get(n) for n in [1, 2])
          return [x, y]
      def countdown(store, n):
          return store.get(n) + countdown(store, n - 1) if n else 0
      agent a(db):
          check in_a_check: repr(${expression})
          return [in_a_check, ${expression}]`);
    expect(await a({ db: { get: lookup((n) => later(0 - n)) } })).toEqual([true, expected]);
  });

  test("and any() still stops at the first", async () => {
    const { a } = await agents("agent a(mail):\n    return any(mail.send(n) for n in [0, 1, 2])");
    const sent = [];
    await a({ mail: { send: (n) => later(sent.push(n) && n) } });
    expect(sent).toEqual([0, 1]);
  });
});

describe("crossing to the host", () => {
  test("copies data, and converts it as the design says", async () => {
    const { a } = await agents(`
      agent a(amount: decimal, due: date, rate: float, n, items, host):
          items.append(1)
          host.take(amount, due, 2 ** 64, None, items, note="x")
          return [repr(amount), repr(rate), repr(n), items]`);
    const items = [];
    let taken = null;
    const take = (...args) => {
      taken = structuredClone(args);
      args[4].push("host");
    };
    const outcome = await a({ amount: "1.10", due: "2027-01-31", rate: 2, n: 2, items, host: { take } });
    expect(outcome).toEqual(["Decimal('1.10')", "2.0", "2", [1]]);
    expect(taken).toEqual(["1.10", "2027-01-31", 2n ** 64n, null, [1], { note: "x" }]);
    expect(items).toEqual([]);
  });

  test.each([
    [{ amount: "ten" }, "amount must be decimal"],
    [{ amount: 1, rate: Number.NaN }, "rate must be a finite number"],
    [{ amount: 1, lines: [{ n: 1 }, { n: "2" }] }, "lines[1].n must be int, not str"],
    [{}, "the input 'amount' is missing"],
    [{ amount: 1, amuont: 2 }, "there is no input 'amuont'"],
  ])("refuses %o", async (inputs, message) => {
    const { a } = await agents(
      "type L:\n    n: int\nagent a(amount: decimal, rate: float = 1, lines: list[L] = []):\n    pass",
    );
    await expect(a(inputs)).rejects.toThrow(message);
  });

  test("leaves JavaScript's plumbing out of reach", async () => {
    const { a } = await agents(`
      agent a(host):
          return [hasattr(host, "secret"), [name for name in ["constructor", "toString", "_hidden"] if hasattr(host, name)]]
      `);
    expect(await a({ host: { secret: 1, _hidden: 2, send() {} } })).toEqual([true, []]);
    for (const path of ["host.constructor", "host.send.constructor", "host.send.call", "host.send.prototype"]) {
      const { b } = await agents(`agent b(host):\n    ${path}`);
      await expect(b({ host: { send: function send() {} } })).rejects.toMatchObject({ type: "AttributeError" });
    }
  });

  test("journals lookups, actions, attributes, throws and the clock", async () => {
    const { a } = await agents(
      `
      from datetime import datetime, timezone
      agent inner(erp):
          return erp.vendor("x")
      agent a(erp):
          inner(erp)
          inner(erp)
          check up as DOWN: erp.broken()
          datetime.now(timezone.utc)
          try:
              erp.pay(erp.limit)
          except HostError as error:
              return str(error)`,
      {},
    );
    const refuse = () => Promise.reject(new Error("no funds"));
    const { outcome, record } = await a.decide({
      erp: { limit: 5, vendor: lookup(() => ({ id: 1 })), broken: lookup(refuse), pay: refuse },
    });
    expect(outcome).toBe("no funds");
    expect(record.journal).toMatchObject([
      { agent: "a/inner", kind: "lookup", name: "erp.vendor", arguments: ["x"], result: { id: 1 } },
      { agent: "a/inner#2", kind: "lookup" },
      { agent: "a", kind: "lookup", error: { type: "HostError", message: "no funds" } },
      { kind: "clock" },
      { kind: "attribute", name: "erp.limit", result: 5 },
      { kind: "action", name: "erp.pay", arguments: [5], error: { message: "no funds" } },
    ]);
    expect(record).toMatchObject({ inputs: { erp: { $handle: "erp" } }, reasons: [], undetermined: ["up"] });
  });
});

test("a program imports .shio files, TypeScript and packages, and its record names them", () => {
  const folder = project({
    "main.shio": `
      import erp
      from "@acme/rates" import rate
      from desks.limits import Vendor, within
      vendor = lookup(erp.vendor, Vendor)
      agent a(id: str):
          check known: vendor(id).cap == 10 and vendor("nobody") is None and erp.open()
          check small: within(5)
          return [known, small, rate()]
      main:
          return a("v1")`,
    "desks/limits.shio": "type Vendor:\n    cap: decimal\ndef within(n):\n    return n < 10",
    "erp.ts": `
      import { lookup } from "shio";
      import { Cap } from "./caps.js";
      export const vendor = async (id: string) => (id === "v1" ? { cap: String(Cap.Low) } : null);
      export const open = lookup(() => true);`,
    "caps.ts": "export enum Cap { Low = 10 }",
    "node_modules/@acme/rates/package.json": '{ "type": "module", "exports": { "import": "./rates.js" } }',
    "node_modules/@acme/rates/rates.js": "export const rate = () => 0.5;",
  });
  const { stdout, stderr } = folder.shio("run", "main.shio", "--traces", "records");
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual([true, true, 0.5]);
  expect(folder.records()[0].program.imports.map(({ file, kind }) => `${kind} ${file}`)).toEqual([
    "shio desks/limits.shio",
    "host caps.ts",
    "host erp.ts",
    "host node_modules/@acme/rates/package.json",
  ]);
});

describe("runs", () => {
  test("a thousand at once never see each other's state", async () => {
    const { a } = await agents(
      `
      agent a(n: int, db, llm):
          mine = [n]
          read echo: int by llm:
              {n}
          check same[n]: db.get(echo) == n and n % 2 == 0, "{n}"
          mine.append(db.get(n))
          rule r:
              return [mine, echo, [f["key"] for f in checks.failures()]]
          return r`,
      {},
    );
    const db = { get: lookup(later) };
    const llm = replay(({ ask }) => later(ask));
    const decisions = await Promise.all(
      Array.from({ length: 1000 }, (_, n) => a.decide({ n, db, llm }, { actor: `u${n}`, jurisdiction: `J${n}` })),
    );
    for (const [n, { outcome, record }] of decisions.entries()) {
      expect(outcome).toEqual([[n, n], n, n % 2 ? [n] : []]);
      expect(record).toMatchObject({ actor: `u${n}`, jurisdiction: `J${n}`, journal: [{ result: n }, { result: n }] });
    }
  });

  test("one that is cancelled takes no further action, and is recorded", async () => {
    const folder = project({ "main.shio": "agent a(db):\n    check c: db.slow()\n    db.pay()" });
    const controller = new AbortController();
    let paid = 0;
    const slow = lookup(() => new Promise(() => controller.abort(new Error("gave up"))));
    const { a } = await folder.load();
    await expect(a({ db: { slow, pay: () => paid++ } }, { signal: controller.signal })).rejects.toThrow("gave up");
    expect(paid).toBe(0);
    expect(folder.records()).toMatchObject([{ status: "failed", error: { type: "InterruptedError" } }]);
  });

  test("a cancelled one waits a while for its action, and then records that it does not know", async () => {
    const folder = project({ "main.shio": "agent a(bank):\n    bank.pay()\n    bank.pay()" });
    const { a } = await folder.load();
    const cancelling = (ends) => {
      const controller = new AbortController();
      const pay = () =>
        new Promise((resolve) => {
          controller.abort(new Error("gave up"));
          if (ends) setTimeout(resolve, 50, "paid");
        });
      return expect(a({ bank: { pay } }, { signal: controller.signal })).rejects.toThrow("gave up");
    };
    await Promise.all([cancelling(true), cancelling(false)]);
    const unknown = { type: "InterruptedError", message: expect.stringContaining("may or may not have been taken") };
    expect(folder.records()).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ status: "failed", journal: [expect.objectContaining({ result: "paid" })] }),
        expect.objectContaining({ status: "failed", journal: [expect.objectContaining({ error: unknown })] }),
      ]),
    );
  });

  test("one whose replay function hangs can be cancelled", async () => {
    const { a } = await agents("agent a(llm):\n    read r: str by llm:\n        Read.\n    check c: r");
    const controller = new AbortController();
    const llm = replay(() => new Promise(() => controller.abort(new Error("gave up"))));
    await expect(a({ llm }, { signal: controller.signal })).rejects.toThrow("gave up");
  });

  test("parallel keeps the order and the limit, and records each decision", () => {
    const folder = project({
      "main.shio": `
        import gauge
        agent a(n: int):
            gauge.visit(n)
            return n * n
        main:
            return [parallel(a, range(7), limit=3), gauge.most()]`,
      "gauge.mjs": `
        let now = 0, peak = 0;
        export const most = () => peak;
        export async function visit(n) {
          peak = Math.max(peak, ++now);
          await new Promise((resolve) => setTimeout(resolve, 60 - 8 * n));
          now--;
        }`,
    });
    expect(JSON.parse(folder.shio("run", "main.shio", "--traces", "records").stdout)).toEqual([
      [0, 1, 4, 9, 16, 25, 36],
      3,
    ]);
    expect(folder.records()).toHaveLength(7);
  });
});
