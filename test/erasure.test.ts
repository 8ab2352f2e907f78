import { copyFileSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { project } from "./project.ts";

function office(constants = "") {
  const place = project({
    "main.shio": `${constants}\nagent assess(name: str pii, title: "Doctor" | "Madam" pii):\n    return "OK"\nmain:\n    assess(*argv)\n`,
  });
  place.sign();
  const decide = (name) => {
    const before = place.names();
    expect(place.shio("run", "main.shio", name, "Doctor", "--traces", "records").status).toBe(0);
    return place.names().find((file) => !before.includes(file));
  };
  return { ...place, decide, erase: (...args) => place.shio("erase", ...args, "--reason", "request 1") };
}

test.each([
  ["a backup beside the vault", (file) => `vault/${file}.bak`, (text) => text],
  ["a copy under another name", () => "notes.txt", (text) => text],
  ["a copy in a subfolder", (file) => `old/vault/${file}`, (text) => text],
  ["an editor's hidden copy, in UTF-16", () => ".swap", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["a compressed copy", (file) => `${file}.gz`, gzipSync],
])("an erasure is not complete while %s holds the data", (_, nameOf, save) => {
  const { decide, erase, path, read, write } = office();
  const [file, other] = [decide("Meera Rao"), decide("Tomas Ruiz")];
  const stray = nameOf(file);
  write(`records/${stray}`, Buffer.from(save(read(`records/vault/${file}`))));
  expect(erase(`records/${other}`).status).toBe(0);
  for (const args of [["records", "--subject", "meera rao", "--dry-run"], [`records/${file}`], [`records/${file}`]]) {
    expect(erase(...args)).toMatchObject({ status: 1, stdout: expect.stringContaining(`REMAINS in ${stray}`) });
  }
  rmSync(path(`records/${stray}`));
  expect(erase(`records/${file}`).status).toBe(0);
});

test("a copy of the record counts where it holds a value, and a copy of the chain or a proof does not", () => {
  const { decide, erase, path, env, write, shio } = office();
  write("policies/a.policy", 'policy "Bank" version 1:\n    effective 2020-01-01\n    pii: clear\n');
  env.SHIO_POLICIES = "policies";
  const file = decide("Meera Rao");
  copyFileSync(path(`records/${file}`), path(`records/${file}.bak`));
  copyFileSync(path("records/ledger.jsonl"), path("records/ledger.jsonl.bak"));
  expect(shio("prove", `records/${file}`, "-o", `records/${file}.proof`).status).toBe(0);
  expect(JSON.parse(erase(`records/${file}`, "--json").stdout).records).toMatchObject([{ remainsIn: [`${file}.bak`] }]);
  expect(erase("records", "--subject", "Meera Rao")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${file}.bak`),
  });
  copyFileSync(path(`records/${file}`), path(`records/${file}.bak`));
  expect(erase(`records/${file}`).status).toBe(0);
});

test("nor is it complete while a kept source holds the value", () => {
  const { decide, erase } = office('BARRED = ["Meera  Rao"]');
  const [file, other] = [decide("Meera Rao"), decide("Tomas Ruiz")];
  const remains = { status: 1, stdout: expect.stringMatching(/REMAINS in programs\/\w+\.shio/) };
  expect(erase(`records/${other}`).status).toBe(0);
  expect(erase(`records/${file}`)).toMatchObject(remains);
  expect(erase("records", "--subject", "meera rao")).toMatchObject(remains);
});

test.each([
  ["clear", "vault", false],
  ["clear", "hashed", true],
  ["clear", "drop", true],
  ["vault", "hashed", true],
  ["vault", "drop", true],
])("the preview of a migration from %s to %s says whether exact replay is lost", (from, to, isLost) => {
  const { decide, write, env, shio } = office();
  const policy = (name, handling) =>
    write(`policies/${name}.policy`, `policy "${name}" version 1:\n    effective 2020-01-01\n    pii: ${handling}\n`);
  env.SHIO_POLICIES = "policies";
  policy("first", from);
  decide("Meera Rao");
  policy("second", to);
  const { stdout } = shio("migrate", "records", "--dry-run");
  expect([stdout.includes(`PII: ${from} -> ${to}`), stdout.includes("exact replay")]).toEqual([true, isLost]);
});
