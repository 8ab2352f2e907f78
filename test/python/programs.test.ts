import { expect, test } from "vitest";
import { agents, project, run } from "../project.ts";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join("");

test.each([
  ["brackets", `print(${"abs(".repeat(98)}1${")".repeat(98)})`, "1"],
  ["comprehensions", `print(${"[x for x in ".repeat(95)}[1]${"]".repeat(95)})`, "[1]"],
  ["elifs", `x = 396\nif x == 0: pass\n${times(397, (n) => `elif x == ${n}: print(${n})\n`)}`, "396"],
  ["operators", `a = 0.5\nprint(a${" + a".repeat(396)})`, "198.5"],
  ["methods", `print(" a"${".strip()".repeat(198)})`, "a"],
  ["blocks", `${times(98, (n) => `${" ".repeat(n)}for x in range(1):\n`)}${" ".repeat(98)}print(x)`, "0"],
  ["operands", `def f(n):\n    return n and [${"abs(n) + 1, ".repeat(300)}f(n - 1)][0]\nprint(f(900))`, "901"],
  ["statements", `a = b = 0\n${"a, b, c, d, e = b, a + 1, 0, 0, 0\n".repeat(30_000)}print(a)`, "15000"],
])("a program at the limit of %s runs", (_, source, printed) => {
  expect(run(source)).toMatchObject({ stderr: "", stdout: `${printed}\n` });
});

test("__name__ is __main__ only in the file that is run", async () => {
  const { shio, load } = project({
    "helper.shio": "NAME = __name__",
    "main.shio": `
      from helper import NAME
      agent name():
          return __name__
      if __name__ == "__main__":
          print(NAME)`,
  });
  expect(shio("run", "main.shio").stdout).toBe("helper\n");
  expect(await (await load({ store: null })).name({})).toBe("main");
});

test("decimal contexts are refused before the program runs", () => {
  const { status, stdout, stderr } = run('print("ran")\nfrom decimal import getcontext');
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain("quantize");
});

test("in a loop's else, a check's name means all of its results", async () => {
  const { each } = await agents(`
    agent each(amounts: list[int]):
        for amount in amounts:
            check small: amount < 10
        else:
            return small`);
  expect([await each({ amounts: [1, 2] }), await each({ amounts: [20, 2] })]).toEqual([true, false]);
});

test("a host function that is kept in a heap or a deque is still waited for", async () => {
  const { ask } = await agents(`
    import heapq
    from collections import deque
    agent ask(host):
        heap, queue = [], deque()
        heapq.heappush(heap, (1, host))
        queue.appendleft(host)
        return [heap[0][1](), queue[0](), deque([1])]`);
  expect(await ask({ host: async () => 7 })).toEqual([7, 7, [1]]);
});

test("a module's heap, deque and ordered dict are frozen", () => {
  const { stdout } = run(`
    import heapq
    from collections import OrderedDict, deque
    heap, queue, table = [1], deque([1]), OrderedDict(a=1)
    main:
        for change in [lambda: heapq.heappop(heap), queue.popleft, queue.clear, lambda: table.move_to_end("a")]:
            try:
                change()
            except TypeError:
                print("frozen")`);
  expect(stdout).toBe("frozen\n".repeat(4));
});

test("a name that a module lacks gets a hint of only the names that can be imported", () => {
  const { status, stdout, stderr } = project({ "main.shio": "from decimal import Nope" }).shio("check", "main.shio");
  expect(status).toBe(1);
  expect(stdout + stderr).toContain("ROUND_HALF_UP");
  expect(stdout + stderr).not.toContain("getcontext");
});

test("a module of Python's that is left out is not sent to npm", () => {
  expect(run("from fractions import Fraction").stderr).toContain("Use decimal.Decimal");
});

test.each([
  ["try:\n    typo\nexcept NameError:\n    pass\ntypo", ":6: error: 'typo' is not defined"],
  ["try:\n    typo\nexcept Exception:\n    pass", "'typo' is not defined"],
  ["[].size = 1", "an attribute cannot be changed"],
  ["try:\n    for [].size in [1]: pass\nexcept Exception:\n    pass", "an attribute cannot be changed"],
  ["from shio import *", "takes only one of Python's standard modules"],
  ["def f():\n    from math import *", "belongs at the top level"],
  ["from math import *\nsqr(4)", "'sqr' is not defined"],
  ["agent a(n: int):\n    check small: ...\n    return small", "'...' cannot stand in a check"],
])("%j is refused before the program runs", (source, message) => {
  const { status, stdout, stderr } = run(`print("ran")\n${source}`);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(message);
});

test("an attribute that Python would set is not passed off as an AttributeError", () => {
  const { stdout, stderr } = run('try:\n    ValueError().note = 1\nexcept AttributeError:\n    print("refused")');
  expect(stdout).toBe("");
  expect(stderr).toContain("NotImplementedError");
});
