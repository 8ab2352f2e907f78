import { cpSync } from "node:fs";
import { expect, test } from "vitest";
import { copyOf } from "./examples.ts";
import { NAMES, sourceOf, withAllCases } from "./examples-usecases.ts";
import { project } from "./project.ts";

/**
 * Replays on another day, in another folder, zone and locale, with no model: first from a copy of the records alone,
 * so with no host code, and then with the programs beside them.
 */
function replayedElsewhere(here, records = "records") {
  const there = project({ "later.mjs": "const { now } = Date;\nDate.now = () => now() + 400 * 86_400_000;" });
  Object.assign(there.env, { TZ: "Pacific/Kiritimati", LC_ALL: "tr_TR.UTF-8", NODE_OPTIONS: "--import ./later.mjs" });
  const replay = (...flags) => {
    const { stdout, stderr } = there.shio("replay", `moved/${records}`, "--json", ...flags);
    expect(stderr).toBe("");
    return JSON.parse(stdout).cases;
  };
  cpSync(here.path(records), there.path(`moved/${records}`), { recursive: true });
  const cases = replay("--recorded");
  cpSync(here.folder, there.path("moved"), { recursive: true, force: false });
  expect(replay()).toEqual(cases);
  return cases;
}

function expectReproduced(cases, count) {
  expect(cases.filter(({ verdict }) => verdict !== "REPRODUCED")).toEqual([]);
  expect(cases).toHaveLength(count);
}

async function signedCopyOf(example) {
  const folder = await copyOf(example);
  folder.sign();
  return folder;
}

test.each([
  ["injection", "inbox.shio", [], 1],
  ["injection", "signed.shio", [], 1],
  ["regulated", "loan.shio", ["--policies", "policies", "--jurisdiction", "IN"], 1],
  ["regulated", "gold.shio", ["--policies", "policies", "--jurisdiction", "AE"], 1],
  ["regulated", "payment.shio", ["--policies", "policies", "--jurisdiction", "IN"], 1],
])("%s/%s replays", async (example, file, flags, count) => {
  const here = await signedCopyOf(example);
  expect(here.shio("run", file, "--traces", "records", ...flags).status).toBe(0);
  expectReproduced(replayedElsewhere(here), count);
});

test("regulated/card.shio says why it cannot", async () => {
  const here = await signedCopyOf("regulated");
  here.shio("run", "card.shio", "--traces", "records", "--policies", "pci", "Asha Rao", "4111111111111111", "737");
  expect(replayedElsewhere(here)).toMatchObject([
    { verdict: "CANNOT REPLAY", why: expect.stringContaining("the policy let no text be kept") },
  ]);
});

test("incidents replays", async () => {
  const here = await signedCopyOf("incidents");
  await here.start("npx tsx all.ts").ended;
  expectReproduced(replayedElsewhere(here, "shio-traces"), 5);
});

test("sql replays an answer and its refusals", async () => {
  const here = await signedCopyOf("sql");
  here.follow(here.path("README.md"));
  expectReproduced(replayedElsewhere(here, "shio-traces"), 5);
});

test("payables replays, and the bank hears nothing of it", async () => {
  const here = await signedCopyOf("payables");
  await here.start("npx tsx bank.ts").spoke;
  const transfers = async () => (await fetch(`http://127.0.0.1:${here.env.BANK_PORT}/transfers`)).json();
  await here.start("shio run payables.shio --traces records").ended;
  const paid = await transfers();
  expect(paid).toHaveLength(5);
  expectReproduced(replayedElsewhere(here), 6);
  expect(await transfers()).toEqual(paid);
});

test("close replays its draft, its workarounds and the signed close", async () => {
  const here = await copyOf("close");
  here.follow(here.path("README.md"));
  expectReproduced(replayedElsewhere(here), 3);
});

test("service replays a refund that was paid, one that waits and one that was declined", async () => {
  const here = await signedCopyOf("service");
  Object.assign(here.env, { LEDGER: "records", PORT: "0" });
  const [address] = /http\S+/.exec((await here.start("npx tsx server.mjs").spoke).stdout);
  for (const amount of ["40.10", "600", "901"]) {
    const body = JSON.stringify({ order: "A-1", price: "900", amount });
    const answer = await fetch(`${address}/refunds`, { method: "POST", headers: { "idempotency-key": amount }, body });
    expect(answer.status).toBe(200);
  }
  expectReproduced(replayedElsewhere(here), 3);
});

test("every case of every use case replays", () => {
  const bare = NAMES.map((name) => [name, /^agent .*/m.exec(sourceOf(name))[0].match(/(?<=, )\w+(?=[,)])/g)]);
  const here = withAllCases(
    "all.shio",
    `from systems import system
UNANNOTATED = ${JSON.stringify(Object.fromEntries(bare))}
CALLED = ${JSON.stringify([...new Set(NAMES.flatMap((name) => sourceOf(name).match(/\w+\.\w+(?=\()/g) ?? []))])}

def methods(name):
    return [call.split(".")[1] for call in CALLED if call.startswith(f"{name}.")]

def run(case, unannotated):
    def reply(request):
        return case["replies"][request.name if request.key is None else f"{request.name}[{request.key}]"]
    given = {name: replay(reply) if name.endswith("llm") else system(name, methods(name), case["lookups"]) for name in unannotated}
    return case["agent"](**case["inputs"], **given)

main:
    return len([run(case, UNANNOTATED[name]) for name, cases in ALL.items() for case in cases.values()])
`,
  );
  here.write(
    "systems.mjs",
    `
    import { lookup } from "shio";
    /** A host object that gives the case's answer to a lookup, and does nothing for an action. */
    export function system(name, methods, lookups) {
      const answers = (method) => lookups[\`\${name}.\${method}\`];
      const callable = (method) => (answers(method) === undefined ? () => null : lookup(() => answers(method)));
      return Object.fromEntries(methods.map((method) => [method, callable(method)]));
    }`,
  );
  here.sign();
  const { stdout, stderr } = here.shio("run", "all.shio", "--traces", "records");
  expect(Number(stdout), stderr).toBeGreaterThan(4 * NAMES.length);
  expectReproduced(replayedElsewhere(here), Number(stdout));
}, 180_000);
