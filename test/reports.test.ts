import { execFile } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { load } from "shio";
import { describe, expect, onTestFinished, test } from "vitest";
import { project, SHIO } from "./project.ts";
import { APPROVERS, HOSTILE, LOANS, quarter } from "./quarter.ts";

const PERIOD = ["--from", "2026-11-02", "--to", "2027-01-31"];
const PUBKEY = ["--pubkey", "keys/shio-signing.pub"];
const pack = (folder, ...more) => folder.shio("evidence", "records", ...PERIOD, ...PUBKEY, "-o", "pack", ...more);
const monitor = (folder, ...more) => JSON.parse(folder.shio("monitor", "records", "--json", ...more).stdout);

describe("a quarter", () => {
  test("with planted faults has exactly those flagged, by monitor and pack alike", async () => {
    const folder = await quarter({ faulty: true });
    const result = monitor(folder, "--since", "2026-11-02");
    expect(result).toMatchObject({ source: "shio monitor", window: ["2026-11-02", "2027-01-31"], decisions: 1092 });
    expect(result.alerts).toMatchObject([
      { kind: "check_drop", check: "weigh.on_slip", week: "2026-W53", ran: 84 },
      { kind: "model_weights", model: "qwen3:8b" },
      { kind: "model_failures", failed: 84, calls: 1092 },
      { kind: "pending_signoff", days: 89 },
    ]);
    expect(Object.keys(result.rates["weigh.on_slip"].weeks).slice(8, 10)).toEqual(["2026-W53", "2027-W01"]);
    expect(result.rates["weigh.enough"].pass_rate).toBe(1);
    expect(monitor(folder).alerts.map(({ kind }) => kind)).toEqual([
      "model_weights",
      "model_failures",
      "pending_signoff",
    ]);
    expect(folder.shio("monitor", "records", "--exit-code").status).toBe(1);
    expect(folder.shio("monitor", "records", "--prometheus").stdout).toContain('shio_alerts{kind="model_weights"} 1\n');

    folder.write("main.shio", "changed since");
    expect(pack(folder).status).toBe(0);
    expect(JSON.parse(folder.read("pack/data.json")).monitoring.flags).toEqual(result.flags);
    expect(folder.read("pack/evidence.md")).toMatch(/VERIFIED.*weigh: LEND.*NOT_ON_SLIP.*PENDING.*2026-W53/s);
    const [map] = readdirSync(folder.path("pack/programs"));
    expect(folder.read(`pack/programs/${map}`)).toContain("on_slip");
    for (const name of ["evidence.md", "evidence.html", "data.json"])
      expect(folder.read(`pack/${name}`)).not.toMatch(/Kavya/);
  }, 120_000);

  test("that is healthy raises nothing, and an empty window is said to be empty", async () => {
    const folder = await quarter({ faulty: false });
    expect(monitor(folder, "--since", "2026-11-02").alerts).toEqual([]);
    expect(folder.shio("monitor", "records", "--exit-code").status).toBe(0);
    expect(folder.shio("monitor", "records", "--until", "2026-01-01").stdout).toContain("the window is empty");
    expect(JSON.parse(pack(folder, "--json").stdout)).toMatchObject({ decisions: 1092, monitoring: { flags: [] } });
  }, 120_000);
});

test("monitor refuses signed records that have lost their ledger, where it could not see what waits", async () => {
  const folder = await quarter({ faulty: true, days: 2 });
  rmSync(folder.path("records/ledger.jsonl"));
  expect(folder.shio("monitor", "records")).toMatchObject({ status: 2, stderr: expect.stringContaining("no ledger") });
});

test("monitor adds up unsigned traces, which may have vaults", () => {
  const folder = project({
    "main.shio": `
      type Person:
          name: str pii
      agent a(llm):
          read person: Person by llm:
              Who?
          check named: person.name != ""
          rule decide:
              return "NO" if checks.failures() else "YES"
          return decide
      a(replay(lambda request: '{"name": "Kavya Menon"}'))`,
  });
  folder.shio("run", "main.shio", "--traces", "records");
  expect(monitor(folder)).toMatchObject({ decisions: 1, rates: { "a.named": { passed: 1, ran: 1 } } });
});

test("monitor keeps two programs apart, and one together through edits and moves", async () => {
  const program = (condition) => `agent a(llm):\n    read r: int by llm:\n        Read.\n    check c: ${condition}`;
  const folder = project();
  const decide = async (path, condition, served) => {
    folder.write(path, program(condition));
    const ask = async () => ({ ok: true, raw: "1", served, usage: null });
    const { a } = await load(folder.path(path), { store: folder.path("records"), signingKey: "" });
    await a({ llm: { identity: { provider: "own", name: "small", pin: null }, ask } });
  };
  await decide("loans/main.shio", "r > 0", "v1");
  await decide("moved/main.shio", "r >= 1", "v1");
  await decide("loans/main.shio", "r >= 1", "v1");
  await decide("claims/main.shio", "r < 0", "v2");
  const { rates, alerts } = monitor(folder);
  expect(Object.entries(rates)).toMatchObject([
    [expect.stringMatching(/^a\.c \(.*claims\/main\.shio\)$/), { passed: 0, ran: 1 }],
    [expect.stringMatching(/^a\.c \(.*(loans|moved)\/main\.shio\)$/), { passed: 3, ran: 3 }],
  ]);
  expect(alerts).toEqual([]);
  await decide("claims/main.shio", "r < 0", "v3");
  expect(monitor(folder).alerts).toMatchObject([{ model: expect.stringContaining("claims"), served: { length: 2 } }]);
});

describe("a pack", () => {
  test("is checked for an edited, missing or added file, and for a wrong signer", async () => {
    const folder = await quarter({ faulty: false, days: 1 });
    pack(folder);
    const check = (key = "keys") => folder.shio("evidence", "--check", "pack", "--pubkey", `${key}/shio-signing.pub`);
    expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining("VERIFIED") });
    folder.shio("keygen", "other");
    expect(check("other").stdout).toContain("BAD SIGNATURE");
    folder.write("pack/evidence.md", "All is well.");
    folder.write("pack/programs/extra.md", "");
    rmSync(folder.path("pack/data.json"));
    expect(check()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/TAMPERED evidence.md.*MISSING data.json.*ADDED programs\/extra.md/s),
    });
    expect(pack(folder).stderr).toContain("is not empty");
  });

  test.each([
    ["record", (folder) => rmSync(folder.path(`records/${folder.names()[0]}`))],
    [
      "entry",
      (folder) =>
        folder.write("records/ledger.jsonl", folder.read("records/ledger.jsonl").replace(/\n.*\n/, "\nnonsense\n")),
    ],
  ])("of a ledger that has lost a %s says so in its first line, and exits with 1", async (_, spoil) => {
    const folder = await quarter({ faulty: false, days: 1 });
    spoil(folder);
    expect(pack(folder).status).toBe(1);
    expect(folder.read("pack/evidence.md")).toMatch(/^\*\*The ledger does NOT verify.*figures are incomplete/s);
  });

  test("names neither the reason for a hold nor a signer who was not allowed", async () => {
    const folder = await quarter({ faulty: true, days: 2 });
    const [{ file }] = monitor(folder).pending;
    folder.shio("hold", `records/${file}`, "--reason", "Kavya Menon v. the bank");
    folder.shio("signoff", `records/${file}`, "--as", "Ravi", "--role", "controller", "--meaning", "ok");
    folder.write("policies/staff.policy", APPROVERS);
    expect(folder.verify("--policies", "policies").stdout).toMatch(/^(?=.*Kavya)(?=.*Ravi)/s);
    expect(pack(folder, "--policies", "policies").status).toBe(1);
    expect(folder.read("pack/evidence.md")).toMatch(/NOT ALLOWED.*ON HOLD/s);
    for (const name of ["evidence.md", "evidence.html", "data.json"])
      expect(folder.read(`pack/${name}`)).not.toMatch(/Kavya|Ravi/);
  });

  test("counts an erased decision, and says when it holds only some of the audit's findings", async () => {
    const folder = await quarter({ faulty: false, days: 17 });
    expect(folder.shio("erase", `records/${folder.names()[0]}`, "--reason", "asked").status).toBe(0);
    folder.write(
      "policies/data.policy",
      'policy "Data" version 1:\n    effective 2020-01-01\n    source "a"\n    approved_by "a"\n    *: vault\n',
    );
    expect(JSON.parse(pack(folder, "--policies", "policies", "--json").stdout)).toMatchObject({
      decisions: 204,
      integrity: { verdict: "VERIFIED", erased: 1 },
    });
    expect(folder.read("pack/evidence.md")).toContain("only the first 200 findings");
  });

  test("lists the versions in force, and the audit's findings", async () => {
    const folder = await quarter({ faulty: false, days: 1 });
    const version = (number, date) =>
      `policy "Data" version ${number}:\n    effective ${date}\n    source ${JSON.stringify(HOSTILE.replaceAll('"', ""))}\n    approved_by "a"\n    *: vault\n`;
    folder.write(
      "policies/data.policy",
      version(1, "2020-01-01") + version(2, "2027-01-31") + version(3, "2027-02-01"),
    );
    const { policy } = JSON.parse(pack(folder, "--policies", "policies", "--json").stdout);
    expect(policy).toMatchObject({ versions: [{ version: 1 }, { version: 2 }], audit: { records: 12, flagged: 12 } });
    expect(folder.read("pack/evidence.html")).not.toContain("<img");
    expect(folder.read("pack/evidence.md")).toContain("\\<img src=x onerror=document.title=1\\> \\`\\|\\*\\[a\\](b)");
  });
});

describe("a webhook", () => {
  async function post(answer, ...flags) {
    const folder = await quarter({ faulty: true, days: 2 });
    folder.write("empty/.keep", "");
    const received = [];
    const server = createServer(async (request, response) => {
      received.push({ headers: request.headers, body: Buffer.concat(await request.toArray()).toString() });
      answer(response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const env = { ...folder.env, SHIO_WEBHOOK_SECRET: `whsec_${Buffer.alloc(24, 7).toString("base64")}` };
    const args = [
      SHIO,
      "monitor",
      ...(flags[0] === "empty" ? [] : ["records"]),
      "--webhook",
      `http://127.0.0.1:${server.address().port}/secret-path`,
      ...flags,
    ];
    const [status, stderr] = await new Promise((resolve) =>
      execFile(process.execPath, args, { cwd: folder.folder, env }, (error, _, text) =>
        resolve([error?.code ?? 0, text]),
      ),
    );
    return { status, stderr, received };
  }

  test("gets a signed body that Slack can show, and nothing when nothing is flagged", async () => {
    const { status, received } = await post((response) => response.end("ok"));
    const [{ headers, body }] = received;
    expect([status, JSON.parse(body).text]).toEqual([0, expect.stringContaining("has waited 89 days for controller")]);
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    expect(headers["webhook-signature"]).toBe(
      `v1,${createHmac("sha256", Buffer.alloc(24, 7)).update(signed).digest("base64")}`,
    );
    expect((await post((response) => response.end(), "--pending-days", "100")).received).toEqual([]);
    expect((await post((response) => response.end(), "--webhook-timeout", "16.1")).status).toBe(0);
    const [heartbeat] = (
      await post((response) => response.end(), "empty", "--always-post", "--jurisdiction", "<!channel>")
    ).received;
    expect(JSON.parse(heartbeat.body).text).toContain("&lt;!channel&gt;");
  });

  test.each([
    ["refuses", (response) => response.writeHead(500).end()],
    ["redirects", (response) => response.writeHead(302, { location: "/elsewhere" }).end()],
    ["hangs", () => undefined],
  ])("that %s exits with 2, and its address is not shown", async (_, answer) => {
    const { status, stderr, received } = await post(answer, "--webhook-timeout", "1");
    expect([status, received.length, stderr.includes("secret-path")]).toEqual([2, 1, false]);
  });
});

describe("the decision map", () => {
  const files = {
    "loans.shio": LOANS,
    "bank.mjs": 'throw new Error("it must not be run");',
    "main.shio": 'from loans import weigh\nmodel llm = ollama("qwen3:8b")\n1 / 0',
  };

  test("follows imports, runs nothing, and lists reads, checks, outcomes, sign-offs, models and actions", () => {
    const { status, stdout } = project(files).shio("explain", "main.shio");
    expect(status).toBe(0);
    for (const row of [
      "| `gold.name` | PII | **none** |",
      "| `gold.note` | no | none: declared unchecked |",
      "| `enough` | `asked <= gold.grams * 100` | `on_slip` |",
      "| `decide` | `not (checks.failures())` | `on_slip`, `enough` | controller when `amount > LIMIT` |",
      "| ollama | `qwen3:8b` | **not pinned** |",
      "| `bank.pay` | loans.shio:22 |",
      "`gold.name` |\n",
      "flowchart LR",
    ]) {
      expect(stdout).toContain(row);
    }
  });

  test("gives the conditions that earlier returns put on an outcome, and leaves out saved answers", () => {
    const source = `
      model llm = replay(lambda request: "Kavya Menon")
      agent a(n: int):
          rule decide:
              if n > 0:
                  pass
              else:
                  return "NONE"
              if n > 5:
                  if n < 9:
                      return "SOME"
              for each in range(n):
                  if each == 20:
                      return "MANY"
              return "REST"
          return decide`;
    const { stdout } = project({ "a.shio": source }).shio("explain", "a.shio");
    expect(stdout).toContain("| `n > 0` and `n > 5` and `n < 9` |");
    expect(stdout).toContain("| `n > 0` and `no return at line 10` and `no return at line 13` |");
    expect(stdout).not.toContain("Kavya");
  });

  test("shows a settle under its own agent, whatever name that was imported by", () => {
    const { stdout } = project({
      "desk.shio": 'agent pay():\n    return "PAY"',
      "main.shio": `
        from desk import pay as desk_pay
        agent pay():
            return "PAY"
        settle PAY from desk_pay:
            return "at the desk"
        settle PAY from pay:
            return "by post"`,
    }).shio("explain", "main.shio");
    const parts = stdout.split("## Agent ").slice(1);
    expect(parts.map((part) => part.match(/In \w+\.shio|at the desk|by post/g))).toEqual([
      ["In main.shio", "by post"],
      ["In desk.shio", "at the desk"],
    ]);
  });

  test("keeps a program's text as text", () => {
    const folder = project({
      "a.shio": `agent a(llm):\n    read n: int by llm:\n        </pre>\`\`\`${HOSTILE}\n    check c: str(n) != '${HOSTILE}'\n    return '${HOSTILE}'`,
    });
    folder.shio("explain", "a.shio", "-o", "map.html");
    expect(folder.read("map.html")).not.toMatch(/<img|<!channel|https?:/);
    expect(folder.shio("explain", "a.shio").stdout).toContain("````text\n</pre>```");
  });
});

test("monitor flags a lost record and a run that died in its action, and refuses a misspelt jurisdiction", () => {
  const folder = project({
    "bank.mjs": 'export const pay = (dies) => void (dies && process.kill(process.pid, "SIGKILL"));',
    "main.shio": 'regulated\nimport bank\nagent a(dies):\n    bank.pay(dies)\nmain:\n    a(argv[0] == "dies")',
    "earlier.mjs": "const { now } = Date;\nDate.now = () => now() - 7_200_000;",
  });
  folder.sign();
  const run = (how) => folder.shio("run", "--traces", "records", "main.shio", how);
  folder.env.NODE_OPTIONS = "--import ./earlier.mjs";
  expect([run("lives").status, run("dies").status]).toEqual([0, null]);
  folder.env.NODE_OPTIONS = "";
  run("dies");
  run("lives");
  const flagged = () => monitor(folder, "--since", "2020-01-01").alerts;
  expect(flagged()).toMatchObject([{ kind: "unfinished" }]);
  expect(folder.shio("monitor", "records", "--jurisdiction", "in")).toMatchObject({ status: 2, stdout: "" });
  rmSync(folder.path(`records/${folder.names()[0]}`));
  expect(flagged()).toMatchObject([{ kind: "unfinished" }, { kind: "unreadable", records: 1 }]);
});
