import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "./project.ts";

const FILES = {
  "main.shio": `
    regulated

    agent greet(email: str as Email):
        rule decide:
            return "HELLO"
        return decide

    main:
        greet("ann@x.org")`,
  "policies/bank.policy": `
    policy "Bank" version 1:
        effective 2020-01-01
        Email: vault, retain 1 years`,
};

function decided() {
  const folder = project(FILES);
  folder.sign();
  folder.env.SHIO_POLICIES = "policies";
  expect(folder.shio("run", "main.shio", "--traces", "records").status).toBe(0);
  return folder;
}

test("--out is --output", () => {
  const { shio, path } = decided();
  const [{ id }] = JSON.parse(shio("show", "records", "--json").stdout);
  for (const [written, ...args] of [
    ["built.js", "build", "main.shio"],
    ["map.md", "explain", "main.shio"],
    ["checkpoint", "anchor", "records"],
    ["proof", "prove", id, "--traces", "records"],
    ["pack", "evidence", "records", "--from", "2020-01-01", "--to", "2020-01-31"],
  ]) {
    expect([shio(...args, "--out", written).status, existsSync(path(written))], args[0]).toEqual([0, true]);
  }
});

test("--today moves the date of a report, and never that of an erasure", () => {
  const { shio } = decided();
  const later = ["records", "--today", "2200-01-01"];
  expect([shio("audit", "records").status, shio("audit", ...later).status]).toEqual([0, 1]);
  expect(shio("retention", ...later).stdout).toContain("would erase from 1 record");
  expect(shio("retention", ...later, "--apply").status).toBe(2);
  expect(JSON.parse(shio("monitor", ...later, "--json").stdout).window[1]).toBe("2200-01-01");
});
