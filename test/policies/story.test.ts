import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "../project.ts";

/** The examples, and a way to type commands at them on a given day. Each runs as its own process. */
function terminal() {
  const folder = project();
  cpSync(join(ROOT, "examples/regulated"), folder.folder, { recursive: true });
  folder.sign();
  let transcript = "";
  const type = (time, lines) => {
    transcript += `# ${time}\n\n`;
    folder.env.NODE_OPTIONS = `--import=data:text/javascript,Date.now=()=>${Date.parse(time)}`;
    for (const line of lines) {
      const { status, stdout, stderr } = folder.shio(...line.split(" "));
      transcript += `$ shio ${line}\n${stdout}${stderr}${status ? `[exit ${status}]\n` : ""}\n`;
    }
  };
  return { folder, type, transcript: () => transcript.replace(/\b[0-9a-f]{16,}\b/g, "…") };
}

test("one program serves two regulators as their rules change", { timeout: 120_000 }, async () => {
  const { folder, type, transcript } = terminal();
  folder.env.SHIO_POLICIES = "policies";
  type("2027-02-10T09:00:00Z", [
    "policy show",
    "policy check gold.shio loan.shio",
    "run gold.shio --traces records",
    "run gold.shio --traces records --jurisdiction IND",
    "run gold.shio --traces records --jurisdiction IN",
    "run gold.shio --traces records --jurisdiction AE",
    "policy impact gold.shio loan.shio --at 2027-04-01",
  ]);
  type("2027-04-02T09:00:00Z", [
    "run gold.shio --traces records --jurisdiction IN",
    "run gold.shio --traces records --jurisdiction AE",
    "audit records",
    "migrate records --dry-run",
    "migrate records --reason circular-112",
    "migrate records --reason circular-112",
    "audit records --jurisdiction IN",
  ]);
  folder.write(
    "policies/india.policy",
    folder.read("policies/india.policy").replace("max_ltv: 0.8\n", "max_ltv: 0.9\n"),
  );
  type("2032-03-01T09:00:00Z", [
    "audit records",
    "retention records",
    "retention records --jurisdiction AE --apply",
    "verify records --every-signature",
  ]);
  await expect(transcript()).toMatchFileSnapshot("two-regulators.txt");
});

test("the loan example follows each jurisdiction's rule for an email address", () => {
  const { folder, type } = terminal();
  type("2027-02-10T09:00:00Z", ["run loan.shio --traces records --policies policies --jurisdiction IN"]);
  expect(folder.records()[0].outcome).toMatchObject({ action: "APPROVE", notify: "imran77@post.example" });
  const record = () => folder.stored({ vaults: false }).match(/"value": "imran77@post.example"/);
  expect(record()).toBeNull();
  type("2027-02-10T09:00:01Z", ["run loan.shio --traces records --policies policies --jurisdiction AE"]);
  expect(record()).not.toBeNull();
});

test("the card example stores neither the number nor the code", () => {
  const { folder } = terminal();
  const card = ["Ana Duarte", "4111 1111 1111 1111", "7391"];
  expect(folder.shio("run", "card.shio", "--traces", "records", "--policies", "pci", ...card).stdout).toBe("ACCEPT\n");
  expect(folder.stored({ vaults: true })).not.toMatch(/4111 ?1111|\b7391\b/);
  expect(folder.records()[0].reads[0]).toMatchObject({
    value: { holder: "Ana Duarte", number: { classes: ["CardNumber"] }, cvv: { $dropped: true, class: "CardSecret" } },
    raw: { $dropped: true },
  });
});

test.each(["UTC", "Pacific/Kiritimati", "America/Los_Angeles"])(
  "a version starts at its own midnight, with TZ=%s",
  (zone) => {
    const { folder, type } = terminal();
    folder.env.TZ = zone;
    for (const time of ["2027-03-31T18:29:59Z", "2027-03-31T18:30:00Z"]) {
      type(time, ["run gold.shio --traces records --policies policies --jurisdiction IN"]);
    }
    expect(
      folder
        .records()
        .map(({ tables, data_policy, outcome }) => [
          tables[0].version,
          data_policy.handling.PhoneNumber,
          outcome.action,
        ]),
    ).toEqual([
      [1, "vault", "SANCTION"],
      [3, "hashed", "COUNTER-OFFER"],
    ]);
    expect(folder.shio("audit", "records", "--policies", "policies").status).toBe(0);
  },
);

test("the payment example pays a small invoice at once, and a large one only after sign-off", () => {
  const { folder } = terminal();
  Object.assign(folder.env, { SHIO_POLICIES: "policies", SHIO_JURISDICTION: "IN", SHIO_ACTOR: "e-100" });
  const pay = (amount) => folder.shio("run", "payment.shio", amount, "--traces", "records").stdout;
  expect(pay("900")).toBe("the bank pays 900 to the account ending 5502\nPAY\n");
  expect(pay("250000")).toBe("PENDING\n");
  const { file } = folder.records().find(({ status }) => status === "pending");
  folder.shio("signoff", file, "--as", "e-202", "--role", "finance_controller", "--meaning", "approved");
  expect(folder.shio("settle", "records").stdout).toContain("the bank pays 250000");
  expect(folder.read(file)).not.toContain("918020045502");
  expect(folder.shio("audit", "records").status).toBe(0);
});
