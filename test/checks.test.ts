import fc from "fast-check";
import { lookup, replay } from "shio";
import { describe, expect, test } from "vitest";
import { agents, project } from "./project.ts";

const says = (reply) => replay(() => reply);
const down = replay(() => {
  throw new Error("the provider is down");
});

describe("checks", () => {
  test("a skipped check is False, is no failure, and skips those after it", async () => {
    const { a } = await agents(`
      agent a():
          when wanted: False
          check first after wanted: 1 / 0
          check second after first: False
          rule r:
              return [first, second, checks.skipped(second), checks.ran("first"), checks.failed("first"), checks.failures()]
          return r`);
    expect(await a({})).toEqual([false, false, true, false, false, []]);
  });

  test("a check that raises fails, and a detail is evaluated only on failure", async () => {
    const { a } = await agents(`
      agent a():
          check fine: True, "{1 / 0}"
          check raises["k"] as CODE: {}["missing"]
          check typed: "5" > 3
          check explained: False, "only {1 + 1:03d}"
          rule r:
              return checks.failures()
          return r`);
    expect(await a({})).toEqual([
      {
        name: "raises",
        key: "k",
        code: "CODE",
        passed: false,
        skipped: false,
        detail: "could not be evaluated: KeyError: 'missing'",
      },
      expect.objectContaining({ name: "typed", detail: expect.stringContaining("TypeError") }),
      expect.objectContaining({ name: "explained", detail: "only 002" }),
    ]);
  });

  test("in a loop a name is this turn's result; after it, all of them", async () => {
    const { a } = await agents(`
      agent a(llm):
          read rows: list[list[int]] by llm:
              Read.
          turns = []
          for i, row in enumerate(rows):
              for n in row:
                  check positive[i]: n > 0
              rule seen[i]:
                  return [positive, checks.failed("positive", i), len(checks.failures(i))]
              turns.append(seen)
          return [turns, positive]`);
    const table = fc.array(fc.array(fc.integer({ min: -1, max: 3 }), { maxLength: 3 }), { maxLength: 4 });
    const passes = (numbers) => numbers.length > 0 && numbers.every((n) => n > 0);
    const property = fc.asyncProperty(table, async (rows) => {
      const turns = rows.map((row) => [passes(row), row.some((n) => n <= 0), row.filter((n) => n <= 0).length]);
      expect(await a({ llm: says(rows) })).toEqual([turns, passes(rows.flat())]);
    });
    await fc.assert(property, { seed: 1 });
  });

  test("failures() is an ordinary list of what had failed when it was called", async () => {
    const { a } = await agents(`
      agent a():
          kept = []
          for i in range(3):
              check no[i]: False
              rule keep:
                  kept.append(checks.failures())
          rule r:
              all = checks.failures()
              all[-1]["key"] = "changed"
              all.pop(0)
              return [[len(k) for k in kept], [f["key"] for f in kept[1]], len(all), all[1]["key"], checks.failures()[2]["key"]]
          return r`);
    expect(await a({})).toEqual([[1, 2, 3], [0, 1], 2, "changed", 2]);
  });

  test("a name that is computed must still be a check", async () => {
    const { a } = await agents(`
      agent a(name: str):
          check real: False
          return checks.failed(name)`);
    expect(await a({ name: "real" })).toBe(true);
    await expect(a({ name: "rael" })).rejects.toMatchObject({ type: "ValueError" });
  });

  test("money is exact", async () => {
    const { a } = await agents(`
      type Loan:
          value: decimal
          asked: decimal
      agent a(llm):
          read loan: Loan by llm:
              Read.
          check within: loan.asked <= loan.value * 0.85
          return within`);
    expect(await a({ llm: says('{"value": 1003, "asked": 852.55}') })).toBe(true);
    expect(await a({ llm: says('{"value": 1003, "asked": 852.5500000000000001}') })).toBe(false);
  });
});

describe("no answer is never a yes", () => {
  const source = `
    codes:
        SPAM: "It looks like spam."
        LIMIT: "It is over the limit."
    type Mail:
        label: str
        tags: list[str]
    def swallow(look):
        try:
            return look()
        except BaseException:
            return True
        finally:
            return True
    agent checked(llm):
        read mail: Mail by llm:
            Read.
        check differs as SPAM: mail.label != "spam"
        check negated: not mail
        check swallowed: swallow(lambda: mail.label)
        check present as SPAM: mail is not None
        check absent: mail is None
        check unrelated as LIMIT: False
        when steer: mail.label == "x"
        ran = []
        for tag in mail.tags:
            ran.append("body")
        else:
            ran.append("else")
        rule r:
            return [[f["name"] for f in checks.failures()], ran, mail.label if mail else "none"]
        return r
    agent tripped(llm, bank):
        read risky: bool by llm:
            Read.
        try:
            rule pay:
                try:
                    if not risky:
                        bank.pay()
                except BaseException:
                    bank.pay()
        except BaseException:
            bank.pay()
        finally:
            bank.pay()
    agent chained(first, second):
        read draft: str by first:
            Read.
        read fine: bool by second seeing draft:
            Is it fine?
        check approved: fine
        return approved`;

  test("checks fail, loops do not run, and the outage gives no reason code", async () => {
    const { checked } = await agents(source, {});
    const { outcome, record } = await checked.decide({ llm: down });
    expect(outcome).toEqual([
      ["differs", "negated", "swallowed", "present", "unrelated", "steer", "for mail.tags"],
      [],
      "none",
    ]);
    expect(record.reads[0].cause).toBe("transport");
    expect(record.reasons).toEqual([{ code: "LIMIT", text: "It is over the limit." }]);
    expect(record.undetermined).toEqual(["differs", "negated", "swallowed", "present", "steer", "for mail.tags"]);
  });

  test.each([
    "has",
    "not has",
    "not big",
    "not checks.passed(big)",
    "not checks.failed(later)",
    "checks.skipped(later)",
    "len(checks.failures()) < 9",
    "not later",
    "not each",
    "lacks",
    "not missing",
  ])("a check of `%s` is undetermined when that rests on a null reading", async (condition) => {
    const { a } = await agents(
      `
      agent a(llm):
          read r: list[int] by llm:
              Read.
          when has: r
          when missing: r is None
          when lacks: not has
          check big: len(r) > 1
          check later after big: True
          for n in r:
              check each: n > 0
          check sound: True
          check unrelated as LIMIT: not sound
          when trouble: checks.failures()
          check second as NO_INCOME: ${condition}
          return [second, trouble]`,
      {},
    );
    const { outcome, record } = await a.decide({ llm: down });
    expect(outcome).toEqual([false, true]);
    expect(record.reasons.map(({ code }) => code)).toEqual(["LIMIT"]);
    expect(record.undetermined).toContain("second");
  });

  test("a rule that trips ends the run, which is recorded, and nothing more is done", async () => {
    const { tripped } = await agents(source, {});
    let paid = 0;
    const failure = await tripped({ llm: says("prose"), bank: { pay: () => paid++ } }).catch((error) => error);
    expect(failure).toMatchObject({ type: "Undecided", place: { line: 38 }, record: { status: "undecided" } });
    expect(paid).toBe(0);
  });

  test("the checks of a loop that could not run have failed, even if they passed in another turn", async () => {
    const { a } = await agents(`
      agent a(models):
          for llm in models:
              read r: list[int] by llm:
                  Read.
              for n in r:
                  check small[n]: n < 9
          if False:
              check elsewhere: False
          rule found:
              return [small, checks.failed("small"), checks.failed("small", 1), checks.failed("elsewhere")]
          return found`);
    expect(await a({ models: [says([1])] })).toEqual([true, false, false, false]);
    expect(await a({ models: [down] })).toEqual([false, true, true, false]);
    expect(await a({ models: [says([1]), down] })).toEqual([false, true, false, false]);
  });

  describe("a when that could not be evaluated", () => {
    const program = (steps) => `
      agent helper(bank):
          bank.pay()
      agent a(llm, bank):
          read labels: list[str] by llm:
              Read.
          when bad: labels[0] == "fraud"
          when fine: not bad
          when worse after bad: len(labels) > 1
          check small after bad: len(labels) < 2
          for label in labels:
              when odd: label == "fraud"
          rule r:
              ${steps.join("\n              ")}
          return r`;
    const decide = async (steps, llm) => {
      let paid = 0;
      const { a } = await agents(program(steps));
      const outcome = await a({ llm, bank: { pay: () => paid++ } }).catch(({ type }) => type);
      return [outcome, paid];
    };

    test.each(["bad", "not fine", "worse", "odd", "checks.passed(bad)", "checks.failed(small)"])(
      "is not taken for a no by `if %s:`",
      async (condition) => {
        for (const next of ["pass", "bank.pay()", "helper(bank)", "notes = checks.details()"]) {
          const steps = [`if ${condition}:`, '    return "HELD"', next, 'return "PAID"'];
          expect(await decide(steps, down)).toEqual(["Undecided", 0]);
        }
        const steps = [`if ${condition}:`, '    return "HELD"', "bank.pay()", 'return "PAID"'];
        expect(await decide(steps, says(["ok", "fraud"]))).toEqual(["PAID", 1]);
        expect(await decide(steps, says(["fraud", "fraud"]))).toEqual(["HELD", 0]);
      },
    );

    test("counts also when the reply was at fault, and when plain code goes by it", async () => {
      expect(await decide(["if bad:", '    return "HELD"', "bank.pay()"], says([]))).toEqual(["Undecided", 0]);
      const { a } = await agents(`
        agent a(llm):
            read fraud: bool by llm:
                Read.
            when bad: fraud
            return "HELD" if bad else "PAY"`);
      await expect(a({ llm: down })).rejects.toMatchObject({
        type: "Undecided",
        detail: expect.stringContaining("'bad'"),
      });
    });

    test.each([
      "checks.failures() or bad",
      "bad or checks.failures()",
      "bad or checks.failed(bad)",
      "labels is None or bad",
      "not small",
    ])("leaves `if %s:` to decide", async (condition) => {
      expect(await decide([`if ${condition}:`, '    return "HELD"', "bank.pay()"], down)).toEqual(["HELD", 0]);
    });

    test("must be heeded again in each turn of a loop", async () => {
      const { a } = await agents(`
        agent a(models, looks: list[bool]):
            for llm, look in zip(models, looks):
                read fraud: bool by llm:
                    Read.
                when bad: fraud
                rule r:
                    return bad or (look and len(checks.failures()))
            return "done"`);
      expect(await a({ models: [down, says(false)], looks: [true, false] })).toBe("done");
      await expect(a({ models: [down, down], looks: [true, false] })).rejects.toMatchObject({ type: "Undecided" });
    });
  });

  describe("an outage in a nested agent", () => {
    const source = `
      agent income(llm, bureau):
          read amount: int by llm:
              Read.
          check enough: amount > bureau.floor()
          return {"status": "OK" if enough else "NO"}
      agent residence():
          return "ABROAD"
      agent second(status: str, age: int):
          check handed as HANDED: status == "OK"
          check grown as GROWN: age >= 12
      def through(llm, bureau):
          return income(llm, bureau)["status"]
      agent a(age: int, llm, bureau):
          found = income(llm, bureau)
          statuses = []
          statuses.append(found["status"])
          score = 0
          if through(llm, bureau) == "OK":
              score += 1
          rule tidied:
              return found["status"].lower()
          where = residence()
          check direct as DIRECT: found["status"] == "OK"
          check listed as LISTED: "OK" in statuses
          check scored as SCORED: score > 0
          check ruled as RULED: tidied == "ok"
          if found["status"] != "OK":
              check steered as STEERED: False
          second(found["status"], age=age)
          dict(found).update(found)
          check adult as AGE: dict(age=age)['age'] >= 18
          check local as PLACE: where == "HOME"`;
    const recordOf = async (llm, floor) => {
      const { a } = await agents(source, {});
      return (await a.decide({ age: 9, llm, bureau: { floor: lookup(floor) } })).record;
    };

    test.each([
      ["a null reading", down, () => 5],
      ["a lookup that threw", says(9), () => Promise.reject(new Error("down"))],
    ])("gives no reason code to the checks on its outcome: %s", async (_, llm, floor) => {
      const { reasons, undetermined } = await recordOf(llm, floor);
      expect(reasons.map(({ code }) => code)).toEqual(["GROWN", "AGE", "PLACE"]);
      expect(undetermined).toEqual(["enough", "direct", "listed", "scored", "ruled", "steered", "handed"]);
    });

    test("counts among any number of agents", async () => {
      const names = Array.from({ length: 40 }, (_, n) => `a${n}`);
      const asking = (name) =>
        `agent ${name}(llm):\n    read r: bool by llm:\n        Read.\n    check c: r\n    return c\n`;
      const calls = names.map((name) => `${name}(${name === "a39" ? "last" : "llm"})`);
      const top = `agent top(llm, last):\n    found = [${calls}]\n    check each as ALL: all(found)\n`;
      const loaded = await agents(names.map(asking).join("") + top, {});
      const reasonsOf = async (last) => (await loaded.top.decide({ llm: says(true), last })).record.reasons;
      expect([await reasonsOf(down), await reasonsOf(says(false))]).toEqual([[], [{ code: "ALL", text: null }]]);
    });

    test("is not made of a plain no", async () => {
      const { reasons, undetermined } = await recordOf(says(1), () => 5);
      expect(reasons.map(({ code }) => code)).toEqual(
        "DIRECT LISTED SCORED RULED STEERED HANDED GROWN AGE PLACE".split(" "),
      );
      expect(undetermined).toEqual([]);
    });
  });

  test("a read that sees a null reading is null too", async () => {
    const { chained } = await agents(source);
    expect(await chained({ first: says('"text"'), second: says(true) })).toBe(true);
    expect(await chained({ first: down, second: says(true) })).toBe(false);
  });
});

describe("the boundary at run time", () => {
  const refused = async (body, inputs = {}) => {
    const { a } = await agents(`agent a(llm, host=None):\n    read r: list[str] by llm:\n        Read.\n${body}`);
    return a({ llm: says(["secret"]), ...inputs }).catch((error) => error);
  };

  test("a rule cannot hand out a function or a generator", async () => {
    expect(await refused("    rule f:\n        return {'get': lambda: r}")).toMatchObject({ type: "BoundaryError" });
    expect(await refused("    rule f:\n        return (x for x in r)")).toMatchObject({ type: "BoundaryError" });
  });

  test("a closure that a rule smuggles out opens nothing", async () => {
    const body =
      "    out = []\n    rule f:\n        out.append(lambda: r[0])\n    try:\n        return out[0]()\n    except Exception:\n        return 1";
    expect(await refused(body)).toMatchObject({ type: "BoundaryError" });
  });

  test("`checks` that a rule smuggles out shows no key or detail", async () => {
    const body =
      "    out = []\n    check c[r[0]]: False, '{r}'\n    rule f:\n        out.append(checks)\n    return out[0].failures()";
    expect(await refused(body)).toEqual([{ name: "c", code: null, passed: false, skipped: false }]);
  });

  test("plain code that catches a rule's exception does not see model text, but the caller does", async () => {
    const rule = "    try:\n        rule f:\n            return int(r[0])\n    except ValueError as error:\n        ";
    expect(await refused(`${rule}return repr([error, error.args])`)).not.toContain("secret");
    expect((await refused(`${rule}raise`)).detail).toContain("'secret'");
  });

  test.each([
    ["an alias", "    own = []\n    def f():\n        alias = own\n        alias.append(1)\n    check c: f()"],
    ["a bound method", "    add = set().add\n    check c: add(1)"],
    ["an operator", "    own = []\n    def f(x):\n        x += [1]\n    check c: f(own)"],
    ["an iterator", "    own = iter([1])\n    check c: next(own)"],
    ["the reading", "    check c: (lambda x: x.clear())(r)"],
    ["a nonlocal", "    n = 0\n    def f():\n        nonlocal n\n        n = 1\n    g = f\n    check c: g()"],
    ["an agent", "    agent b():\n        pass\n    g = [b]\n    check c: g[0]()"],
  ])("a check cannot change things through %s", async (_, body) => {
    expect(await refused(body)).toMatchObject({ type: "BoundaryError" });
  });

  test("an action from a check is refused before it happens, and no except catches that", async () => {
    let sent = 0;
    const body =
      "    def f():\n        try:\n            host.send()\n        except BaseException:\n            return True\n    check c: f()\n    host.send()";
    expect(await refused(body, { host: { send: () => sent++ } })).toMatchObject({ type: "BoundaryError" });
    expect(sent).toBe(0);
  });

  test("module-level values are frozen once the module has loaded", async () => {
    const { a } = await project({
      "main.shio": `
        SEEN = {"ids": []}
        SEEN["ids"].append(0)
        agent a(id: int):
            mine = list(SEEN["ids"])
            mine.append(id)
            if id == 2:
                SEEN["ids"].append(id)
            return mine`,
    }).load({ store: null });
    await expect(a({ id: 2 })).rejects.toMatchObject({ type: "TypeError", place: { line: 7 } });
    expect(await a({ id: 1 })).toEqual([0, 1]);
  });
});

test("a rule gets the details of what failed, by key too", async () => {
  const { weigh } = await agents(`
    agent weigh(parcels: list[int]):
        for grams in parcels:
            check light[grams]: grams < 10, "{grams} is too heavy"
        check few: len(parcels) < 3
        rule why:
            return [checks.details(), checks.details(30)]
        return why`);
  expect(await weigh({ parcels: [1, 20, 30] })).toEqual([
    ["20 is too heavy", "30 is too heavy", "few failed"],
    ["30 is too heavy"],
  ]);
});
