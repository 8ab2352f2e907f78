import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { project, SHIO } from "../../../test/project.ts";
import { withPostgres } from "./support/setup.ts";

const postgres = withPostgres();
const SECRET = "Zq9hush";

const FILES = {
  "main.shio": `
    regulated

    import bank

    codes:
        TOO_LARGE: "The amount is too large."

    agent pay(email: str as Email, amount: decimal):
        check small as TOO_LARGE: amount < 9000
        signoff PAY when amount > 1000 by role "controller"
        rule decide:
            return {"action": "PAY" if small else "HOLD", "amount": amount}
        return decide

    settle PAY from pay:
        return bank.transfer(outcome["amount"])

    main:
        pay(*argv)`,
  "bank.mjs": 'export const transfer = (amount) => (console.log("paid", amount), "receipt 1");',
  "policies/bank.policy": `
    policy "Bank" version 1:
        effective 2020-01-01
        Email: clear`,
};

/** A ledger with three decisions. Every command is watched for the password. */
function office() {
  const place = project(FILES);
  const url = postgres.newUrl({ user: "erase_user" });
  const shio = (...args) => {
    const { status, stdout, stderr } = place.shio(...args);
    expect(stdout + stderr).not.toContain(SECRET);
    return { status, stdout, output: stdout + stderr };
  };
  const succeed = (...args) => {
    const { status, stdout, output } = shio(...args);
    expect(status, output).toBe(0);
    return stdout;
  };
  place.sign();
  place.env.SHIO_POLICIES = "policies";
  for (const [email, amount] of [
    ["ann@x.org", "50"],
    ["bo@x.org", "5000"],
    ["cy@x.org", "9500"],
  ]) {
    succeed("run", "main.shio", email, amount, "--traces", url);
  }
  return { ...place, url, shio, succeed, records: JSON.parse(succeed("show", url, "--json")) };
}

function everyByte(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => `${parentPath}/${name} ${readFileSync(`${parentPath}/${name}`)}`).join();
}

test("every command that takes a records folder takes a URL", () => {
  const { url, succeed, shio, records, write, folder, env } = office();
  const [paid, pending, held] = records;
  const at = ["--traces", url];
  const today = new Date().toISOString().slice(0, 10);
  expect(succeed("schema", postgres.server.url())).toMatch(
    /^found schema version 1 in postgres:\/\/127.0.0.1:\d+\/postgres\n/,
  );
  expect(succeed("show", paid.id.slice(0, 8), ...at)).toContain("receipt 1");
  expect(succeed("reasons", held.file, ...at)).toContain("TOO_LARGE");
  expect(succeed("replay", url)).toContain("REPRODUCED");
  expect(succeed("replay", paid.id, "--recorded", ...at)).toContain("REPRODUCED");
  expect(succeed("test", "--from", held.id, ...at)).toContain("HOLD");
  expect(succeed("signoff", url)).toContain(`PENDING ${pending.file}`);
  expect(succeed("signoff", pending.id, ...at)).toContain("amount > 1000");
  succeed("signoff", pending.id, ...at, "--as", "e-2", "--role", "controller", "--meaning", "approved");
  expect(succeed("settle", url)).toBe(`paid 5000\nSETTLED ${pending.file}\n`);
  expect(succeed("audit", url)).toContain("COMPLIANT");
  expect(JSON.parse(succeed("monitor", url, "--json")).decisions).toBe(3);
  succeed("anchor", url, "-o", "checkpoint");
  succeed("prove", paid.id, ...at, "-o", "proof");
  succeed("verify", "proof");

  succeed("hold", held.id, ...at, "--reason", "case 1");
  expect(shio("erase", url, "--subject", "cy@x.org", "--reason", "request 1").status).toBe(1);
  succeed("hold", held.id, ...at, "--release", "--reason", "closed");
  expect(succeed("erase", url, "--subject", "cy@x.org", "--reason", "request 1")).toBe(`erased ${held.file}\n`);
  expect(succeed("erase", paid.id, ...at, "--reason", "request 2")).toBe(`erased ${paid.file}\n`);
  write(
    "policies/next.policy",
    `policy "Bank" version 2:\n    effective 2100-01-01\n    Email: vault, retain 1 years\n`,
  );
  expect(succeed("retention", url, "--at", "2101-01-01")).toContain("would erase from 1 record");
  expect(succeed("evidence", url, "--from", today, "--to", today, "-o", "pack")).toContain("3 decisions");
  write("policies/other.policy", `policy "Group" version 1:\n    effective 2020-01-01\n    Email: hashed\n`);
  expect(succeed("migrate", url, "--reason", "circular 2")).toContain("migrated 1 record");

  succeed("keygen", "next");
  succeed("rotate", url, "--to", "next/shio-signing.key");
  env.SHIO_SIGNING_KEY = "";
  const trusting = ["--pubkey", "keys/shio-signing.pub"];
  expect(succeed("verify", url, "--every-signature", "--checkpoint", "checkpoint", ...trusting)).toMatch(/VERIFIED\n$/);
  expect(everyByte(folder)).not.toContain(SECRET);
});

test("the console shows a ledger in a database, as it grows", async () => {
  const { url, env, folder, succeed, records } = office();
  const child = spawn(process.execPath, [SHIO, "console", url], { env, cwd: folder });
  onTestFinished(() => child.kill("SIGKILL"));
  const [, origin, token] = /(http:[^?]+)\?token=(\S+)/.exec(await once(child.stdout, "data"));
  const get = async (path) =>
    (await fetch(`${origin}api/${path}`, { headers: { authorization: `Bearer ${token}` } })).json();
  expect((await get("decisions")).rows).toHaveLength(3);
  succeed("run", "main.shio", "di@x.org", "1", "--traces", url);
  expect([(await get("decisions")).rows.length, (await get("queue")).rows.length]).toEqual([4, 1]);
  expect(JSON.stringify(await get(`decision?id=${records[0].id}&vault=open`))).toContain("PAY");
  const overview = await get("overview");
  expect(overview).toMatchObject({ verdict: "VERIFIED", decisions: 4 });
  expect(JSON.stringify(overview)).not.toContain(SECRET);
});

test("export keeps the head either way, and an auditor's copy has no vault", () => {
  const { url, succeed, shio, path } = office();
  const headOf = (...args) => JSON.parse(succeed("verify", ...args, "--json")).head;
  const [second, reader] = [postgres.newUrl({ user: "append_user" }), url.replace("erase_user", "read_user")];
  expect(succeed("export", url, "copy")).toMatch(/^copied 6 entries to copy\n.*VERIFIED\n$/s);
  succeed("export", "copy", second);
  expect(shio("export", reader, "audit")).toMatchObject({ status: 2, output: expect.stringContaining("--no-vaults") });
  succeed("export", reader, "audit", "--no-vaults");
  expect([headOf("copy"), headOf(second), headOf("audit", "--no-vaults")]).toEqual(Array(3).fill(headOf(url)));
  expect(readdirSync(path("audit"))).not.toContain("vault");
  expect([everyByte(path("copy")).includes("receipt 1"), everyByte(path("audit")).includes("receipt 1")]).toEqual([
    true,
    false,
  ]);

  succeed("run", "main.shio", "di@x.org", "1", "--traces", second);
  expect(shio("export", url, second)).toMatchObject({
    status: 2,
    output: expect.stringContaining("entries that this one lacks"),
  });
  expect(shio("verify", reader).output).toContain("--no-vaults");
  expect(succeed("show", reader)).toContain("HOLD");
});

test("a URL that cannot be used gets a clear error, which never shows the password", () => {
  const { url, shio, env, folder } = office();
  const server = `127.0.0.1:${postgres.server.port}`;
  const cases = [
    [url.replace("%40x", "wrong"), "password authentication failed"],
    [url.replace(/:Zq9[^@]*/, ""), "it asks for a password, and none was given"],
    [url.replace(/\?.*/, ""), "Add ?ledger=NAME"],
    [url.replace("ledger=", "ledger=A'"), "a ledger's name is"],
    [url.replace("/postgres?", "/other?"), 'database "other" does not exist'],
    [url.replace("postgres:", "postgresql+psycopg:"), "is not a postgres:// URL"],
    [` ${url}`, "is not a postgres:// URL"],
    [`postgres://owner:${SECRET}/#@${server}/postgres?ledger=a`, "cannot be read"],
    [`postgres://owner@${server}/postgres?password=a@${SECRET}&ledger=a`, "password authentication failed"],
  ];
  for (const [given, words] of cases) {
    for (const args of [
      ["verify", given],
      ["run", "main.shio", "a@x.org", "1", "--traces", given],
    ]) {
      expect(shio(...args), words).toMatchObject({ status: 2, output: expect.stringContaining(words) });
    }
  }
  const empty = postgres.newUrl();
  for (const args of [["anchor"], ["show"], ["audit"], ["monitor"], ["settle"], ["console"], ["verify"]]) {
    expect(shio(...args, empty)).toMatchObject({
      status: 2,
      output: expect.stringContaining("holds no signed ledger"),
    });
  }
  expect(shio("hold", url, "--reason", "x").output).toContain("is a ledger, and not a record");
  expect(everyByte(folder)).not.toContain(SECRET);
  env.PGPASSWORD = decodeURIComponent(new URL(url).password);
  expect(shio("verify", url.replace(/:Zq9[^@]*/, "")).status).toBe(0);
});
