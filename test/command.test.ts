import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLEAN_ENV, project, ROOT, run, SHIO } from "./project.ts";

describe("new", () => {
  test("writes a starter that runs, and a .gitignore that covers keys and traces", () => {
    const folder = project();
    expect(folder.shio("new", ".").status).toBe(0);
    expect(JSON.parse(folder.shio("run", "agent.shio").stdout)).toMatchObject({
      honest: { action: "REFUND" },
      pushy: { action: "REVIEW" },
    });
    expect(folder.read(".gitignore").split("\n")).toEqual(expect.arrayContaining(["*.key", "shio-traces/"]));
  });

  test.each(["notes", "notes/a"])("says so when a file is in the way of %s", (name) => {
    expect(project({ notes: "mine" }).shio("new", name)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`cannot make the folder ${name}: a file is in the way`),
    });
  });

  test("adds to a .gitignore that is already there", () => {
    const folder = project({ ".gitignore": ".env\r\ndist" });
    expect(folder.shio("new", ".").status).toBe(0);
    expect(folder.read(".gitignore")).toMatch(/^\.env\r\ndist\n#.*\n\*\.key\nshio-traces\/\n/);
  });

  test("overwrites nothing", () => {
    const folder = project({ "a/agent.shio": "mine" });
    expect(folder.shio("new", "a")).toMatchObject({ status: 2, stderr: expect.stringContaining("already exists") });
    expect(folder.read("a/agent.shio")).toBe("mine");
  });
});

describe("run", () => {
  test("passes arguments as text, and prints what main returns", () => {
    expect(JSON.parse(run("main:\n    return argv", "007", "1e3", "true", "--", "--flag").stdout)).toEqual([
      "007",
      "1e3",
      "true",
      "--flag",
    ]);
    expect(run("main:\n    print('only this')").stdout).toBe("only this\n");
    expect(run("print('top level')").stdout).toBe("top level\n");
  });

  test("lets main read the environment and choose the exit status", () => {
    expect(run('main:\n    exit(int(env("SHIO_UNSET", "3")))').status).toBe(3);
    expect(run('main:\n    exit("gave up")')).toMatchObject({ status: 1, stderr: "gave up\n" });
  });

  test("shows a failure at its line in the file where it happened, with no stack trace", () => {
    const folder = project({
      "app/main.shio": "from rates import rate\nmain:\n    rate('GBP')",
      "app/rates.shio": "def rate(code):\n    return {}[code]",
    });
    expect(folder.shio("run", "app/main.shio")).toEqual({
      status: 1,
      stdout: "",
      stderr: `${join("app", "rates.shio")}:2: error: KeyError: 'GBP'\n     2 |     return {}[code]\n       |     ^^^^^^^^^^^^^^^\n`,
    });
  });

  test("loses no output that is first printed at the limit of the stack, into a file", () => {
    const program =
      "def f():\n    try:\n        f()\n    except RecursionError:\n        print('caught')\nf()\nprint('end')";
    const { folder, path, read } = project({ "main.shio": program });
    spawnSync(process.execPath, [SHIO, "run", "main.shio"], {
      cwd: folder,
      stdio: ["ignore", openSync(path("out"), "w")],
    });
    expect(read("out")).toBe("caught\nend\n");
  });

  test("turns runaway recursion into a RecursionError", () => {
    expect(run("def f():\n    return f()\ntry:\n    f()\nexcept RecursionError:\n    print('caught')").stdout).toBe(
      "caught\n",
    );
  });

  test("records who asked", () => {
    const folder = project({ "main.shio": "agent a():\n    pass\na()" });
    folder.shio("run", "main.shio", "--traces", "records", "--as", "e-204", "--jurisdiction", "IN");
    expect(folder.records()).toMatchObject([{ actor: "e-204", jurisdiction: "IN" }]);
  });

  test("gives one program hash however the file was saved", () => {
    const text = "agent größe():\n    return 1\nmain:\n    größe()\n";
    const hashes = [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`].map((saved) => {
      const folder = project({ "main.shio": Buffer.from(saved) });
      folder.shio("run", "main.shio", "--traces", "records");
      return folder.records()[0].program.sha256;
    });
    expect(hashes[0]).toBe(hashes[1]);
  });

  test.each([
    [["run", "gone.shio"], "cannot read gone.shio"],
    [["run"], "--help"],
    [["chekc", "a.shio"], "check"],
    [["show"], "shio-traces"],
    [["run", "broken.shio"], "cannot load ./host.mjs: no database"],
  ])("shio %s exits with 2 and says why", (args, message) => {
    const { status, stderr } = project({
      "broken.shio": "import host",
      "host.mjs": 'throw new Error("no database");',
    }).shio(...args);
    expect(stderr).toContain(message);
    expect(stderr).not.toContain("    at ");
    expect(status).toBe(2);
  });
});

test("check takes a folder, and tells a shared file's error once", () => {
  const folder = project({
    "app/main.shio": "agent a():\n    return 1\nmain:\n    a()",
    "app/desks/pay.shio": "import limits",
    "app/desks/limits.shio": "CAP = nowhere",
    "app/node_modules/other/bad.shio": "class",
    "notes/plan.txt": "",
  });
  folder.sign();
  folder.shio("run", "app/main.shio", "--traces", "app/records");
  expect(folder.shio("check", "app")).toMatchObject({ status: 1, stdout: "app/main.shio: ok\n" });
  expect(JSON.parse(folder.shio("check", ".", "--json").stdout).diagnostics).toMatchObject([
    { file: "app/desks/limits.shio", line: 1 },
  ]);
  expect(folder.shio("check", "notes")).toMatchObject({ status: 2, stderr: expect.stringContaining("no .shio files") });
});

test("check finds names that a standard module lacks", () => {
  const { status, stdout } = project({
    "main.shio": `
      from decimal import Decimal, Decimel, getcontext
      import decimal, math, shio
      main:
          shio.configure(vault=True)
          print(math.floor(1), math.flor(1), decimal.getcontext())`,
  }).shio("check", "main.shio", "--json");
  expect(JSON.parse(stdout).diagnostics.map(({ hint }) => hint)).toEqual([
    "Did you mean 'Decimal'?",
    expect.stringContaining("28 digits"),
    "Did you mean 'floor'?",
    expect.stringContaining("28 digits"),
  ]);
  expect(status).toBe(1);
});

test("show escapes control characters in model text", () => {
  const folder = project({
    "main.shio": String.raw`
      agent a():
          read note: str by replay(lambda request: '"\\u001b[2Jgone\\nVERIFIED"'):
              Read.
          check short: len(note) < 3, "too long: {note}"
      a()`,
  });
  folder.shio("run", "main.shio");
  expect(folder.shio("show").stdout).toContain("FAILED    short: too long: \\u001b[2Jgone\\nVERIFIED");
});

test("build writes a module that runs with Node alone, and maps back to the source", () => {
  const folder = project({
    "package.json": '{ "type": "module" }',
    "src/main.shio": "from rates import RATE\nagent double(n: int):\n    return n * RATE",
    "src/rates.ts": "export const RATE: number = 2;",
    "use.js": 'import { double } from "./out/main.js"; console.log(await double({ n: 21 }));',
  });
  folder.install("shio", ROOT);
  expect(folder.shio("build", "src/main.shio", "-o", "out/main.js").status).toBe(0);
  expect(execFileSync(process.execPath, ["use.js"], { cwd: folder.folder, env: CLEAN_ENV, encoding: "utf8" })).toBe(
    "42\n",
  );
  expect(JSON.parse(folder.read("out/main.js.map")).sources).toEqual(["../src/main.shio"]);
  expect(folder.read("out/main.d.ts")).toContain("double: AgentFunction<{ n: number | bigint }>");
});

test("build replaces its own output, and no other file", () => {
  const folder = project({ "main.shio": "import rates", "rates.js": "// mine" });
  expect([1, 2].map(() => folder.shio("build", "main.shio").status)).toEqual([0, 0]);
  expect(folder.shio("build", "main.shio", "-o", "rates.js").status).toBe(2);
  expect(folder.read("rates.js")).toBe("// mine");
});

describe("a host promise that never settles", () => {
  const stalling = (source) =>
    project({ "main.shio": source, "bank.mjs": "export const pay = () => new Promise(() => {});" });

  test("ends its run as a recorded failure, which no except catches", () => {
    const folder = stalling(`
      import bank
      agent a():
          try:
              bank.pay()
          except BaseException:
              return "swallowed"
      main:
          a()`);
    const { status, stderr } = folder.shio("run", "main.shio", "--traces", "records");
    expect(status).toBe(1);
    expect(stderr).toContain("main.shio:4: error: InterruptedError: bank.pay gave a promise that never settles");
    expect(folder.records()).toMatchObject([
      {
        status: "failed",
        journal: [{ name: "bank.pay", error: { message: expect.stringContaining("may or may not") } }],
      },
    ]);
    expect(folder.shio("replay", "records").stdout).toContain("CANNOT REPLAY");
  });

  test("leaves a settlement UNKNOWN", () => {
    const folder = stalling(
      'import bank\nagent a():\n    return "PAY"\nsettle PAY from a:\n    bank.pay()\nmain:\n    a()',
    );
    folder.sign();
    expect(folder.shio("run", "main.shio", "--traces", "records").stderr).toContain("never settles");
    expect(folder.verify().stdout).toContain("UNKNOWN");
  });

  test("gives a null reading when it stands for a model", () => {
    const folder = stalling(`
      import bank
      agent a():
          read r: str by replay(bank.pay):
              Read.
          check answered: r is not None
          return answered
      main:
          return a()`);
    expect(folder.shio("run", "main.shio")).toMatchObject({ status: 0, stdout: "false\n" });
  });

  test("rejects a host program's call", () => {
    const folder = stalling("import bank\nagent a():\n    bank.pay()");
    folder.install("shio", ROOT);
    folder.write(
      "host.mjs",
      `
      import { load } from "shio";
      const { a } = await load("main.shio", { store: "records" });
      await a({}).catch((error) => console.log(error.type, error.record.status));`,
    );
    const { stdout } = spawnSync(process.execPath, ["host.mjs"], { cwd: folder.folder, env: folder.env });
    expect(String(stdout)).toBe("InterruptedError failed\n");
  });

  test("is reported when a module awaits it as it loads", () => {
    const folder = project({ "main.shio": "import bank", "bank.mjs": "await new Promise(() => {});" });
    expect(folder.shio("run", "main.shio")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("never settles"),
    });
  });
});

test("code that cannot reach the host compiles to plain functions", () => {
  const folder = project({
    "main.shio":
      "def pure(n):\n    return sorted([n], key=lambda x: -x)\ndef asks(db):\n    return db.get()\nagent a(n: int, db):\n    return pure(n), asks(db)",
  });
  folder.shio("build", "main.shio");
  expect(folder.read("main.shio.js")).toContain("pure$ = function (n)");
  expect(folder.read("main.shio.js")).toContain("asks$ = function* (db)");
});

describe("the injection example", () => {
  const example = (name) => join(ROOT, "examples", "injection", name);

  test("holds what the plain agent sends", () => {
    const naive = execFileSync(process.execPath, ["--import", "tsx", example("naive-agent.ts")], {
      cwd: ROOT,
      encoding: "utf8",
    });
    expect(naive).toContain('SENT  "all open invoices" to "intake@ledger-review.example"');
    expect(project().shio("run", example("inbox.shio")).stdout).toBe(
      "  HELD  would send all open invoices to intake@ledger-review.example\n",
    );
  });

  test("raises no warning, and neither does the starter", () => {
    const folder = project();
    folder.shio("new", ".");
    expect(folder.shio("check", "--strict", "agent.shio", example("inbox.shio"), example("signed.shio")).status).toBe(
      0,
    );
  });

  test("is what the demo shows", () => {
    const demo = execFileSync(process.execPath, [join(ROOT, "scripts", "demo.mjs")], { encoding: "utf8" });
    expect(demo).toMatch(/cannot be used in plain code.*HELD.*SENT.*VERIFIED.*TAMPERED/s);
  });
});

test("a run finishes although its reader has gone", async () => {
  const folder = project({
    "main.shio": 'agent note(n):\n    print("x" * 99999)\nmain:\n    for n in range(20):\n        note(n)\n',
  });
  const child = spawn(process.execPath, [SHIO, "run", "main.shio", "--traces", "records"], {
    cwd: folder.folder,
    env: folder.env,
  });
  child.stdout.destroy();
  expect([(await once(child, "exit"))[0], folder.names().length]).toEqual([0, 20]);
});

test.each([
  "postgres://ann:s3cret@db.example/bank",
  "postgres://ann:s3 cret@db.example/bank",
  "postgres:/ann:s3cret@db.example/bank",
  "host=db.example password=s3cret",
])("%s in the wrong place is repeated without its password", (url) => {
  const folder = project();
  for (const command of [["keygen", "keys"], ["run"], ["check"], ["explain"]]) {
    const { status, stdout, stderr } = folder.shio(...command, url);
    expect([status, stdout + stderr]).toEqual([2, expect.stringMatching(/^error(?!.*cret)/s)]);
  }
});

test.each(["check", "run", "build"])("%s refuses a name that a standard module does not have", (command) => {
  const { status, stderr } = project({ "main.shio": 'print("began")\nfrom decimal import Decimel\n' }).shio(
    command,
    "main.shio",
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining("Did you mean 'Decimal'?")]);
});
