import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { showPlace } from "@shio/ledger";
import { expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

function office() {
  const place = project({
    "main.shio": 'agent assess(name: str pii):\n    return "OK"\nmain:\n    assess("a")\n    assess("b")\n',
  });
  place.sign();
  place.shio("run", "main.shio", "--traces", "records");
  return place;
}

test("export copies no broken chain, reports a lost record, and mixes no ledger with traces", () => {
  const { shio, read, write, path, names, env } = office();
  const chain = read("records/ledger.jsonl");
  write("records/ledger.jsonl", chain.replace('"position":1', '"position":5'));
  expect(shio("export", "records", "copy")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("nothing was copied"),
  });
  expect(existsSync(path("copy"))).toBe(false);

  write("records/ledger.jsonl", `\ufeff${chain.replaceAll("\n", "\r\n")}`);
  expect(shio("export", "records", "copy").status).toBe(0);
  expect(read("copy/ledger.jsonl")).toBe(chain);

  rmSync(path(`records/${names()[0]}`));
  expect(shio("export", "records", "partial")).toMatchObject({ status: 1, stdout: expect.stringContaining("MISSING") });

  env.SHIO_SIGNING_KEY = "";
  shio("run", "main.shio", "--traces", "traces");
  expect(shio("export", "copy", "traces")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("holds records but no ledger"),
  });
});

test("shio is whole without @shio/postgres, says how to add it, and finds it in the current project", () => {
  const { path, folder, env, install } = office();
  const installed = project({ "package.json": '{ "type": "module" }' });
  for (const name of ["bin", "dist"]) cpSync(join(ROOT, name), installed.path(name), { recursive: true });
  const shio = (...args) =>
    spawnSync(process.execPath, [installed.path("bin/shio.js"), ...args], { cwd: folder, env, encoding: "utf8" });
  expect(shio("verify", "records").status).toBe(0);
  expect(shio("schema", "--print")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/needs @shio\/postgres.*npm install/s),
  });
  mkdirSync(path("node_modules/@shio"), { recursive: true });
  install("@shio/postgres", join(ROOT, "packages/postgres"));
  expect(shio("schema", "--print").stdout).toContain("CREATE TABLE shio.entries");
});

test.each([
  ["postgres://app:secret@db:5432/bank?sslmode=require&ledger=loans", "postgres://db:5432/bank?ledger=loans"],
  ["postgresql://app:se@cr/e?t#@db/bank", "postgresql://db/bank"],
  ["postgres://db/bank?password=se@cret&ledger=loans", "postgres://db/bank?ledger=loans"],
  ["jdbc:postgresql://db/bank?user=app&password=secret", "jdbc:postgresql://db/bank"],
  ["C://records@2027", "C://records@2027"],
])("%s is shown as %s", (place, shown) => {
  expect(showPlace(place)).toBe(shown);
});
