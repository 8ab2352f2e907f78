// Past some thousands of files, a second thread writes, hashes and lists a share of them.

import { spawn, spawnSync } from "node:child_process";
import { appendFileSync, copyFileSync, cpSync, mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { project, ROOT } from "./project.ts";

const PROGRAM = `
    agent note(text: str):
        return "NOTED"`;

const HOST = `
    import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
    import { load } from "shio";

    const seen = { threads: 0, absent: 0 };
    process.on("worker", (worker) => (seen.threads++, worker.on("exit", () => seen.threads--)));
    const { note } = await load("main.shio", { store: "records" });
    async function decide(count) {
      const lane = async () => {
        while (count-- > 0) {
          const { file } = await note.decide({ text: "a line" });
          if (!existsSync("records/" + file) || !existsSync("records/vault/" + file)) seen.absent++;
        }
      };
      await Promise.all(Array.from({ length: 64 }, lane));
    }
    await decide(Number(process.argv[2]));
    console.log(JSON.stringify(seen));`;

function office(script) {
  const place = project({ "main.shio": PROGRAM, "host.mjs": script });
  place.install("shio", ROOT);
  place.sign();
  return place;
}

/** Runs a copy of the command that lacks the thread's file, as a bundler might leave it. */
function withoutThread({ path, write, install, folder, env }, args) {
  cpSync(`${ROOT}dist`, path("bundle"), { recursive: true, filter: (name) => !name.includes("folder-thread") });
  write("bundle/package.json", '{"type": "module"}');
  install("fs-native-extensions", `${ROOT}node_modules/fs-native-extensions`);
  return `${spawnSync(process.execPath, ["bundle/cli.js", ...args], { cwd: folder, env }).stdout}`;
}

function host(script, count) {
  const place = office(script);
  const { folder, env } = place;
  const { stdout, stderr, status } = spawnSync(process.execPath, ["host.mjs", count], { cwd: folder, env });
  expect([status, `${stderr}`]).toEqual([0, ""]);
  const [seen, ...rest] = `${stdout}`.trim().split("\n");
  expect(JSON.parse(seen)).toEqual({ threads: availableParallelism() > 1 ? 1 : 0, absent: 0 });
  return { ...place, rest };
}

test("in a large folder each decision has its files when it returns, and every edit and copy is found", () => {
  const place = host(HOST, 5000);
  const { verify, names, path, shio, read, write } = place;
  expect(JSON.parse(verify("--json").stdout)).toMatchObject({ verdict: "VERIFIED", decisions: 5000 });

  const [copied, ...others] = names().filter((_, index) => index % 40 === 0);
  mkdirSync(path("records/vault/old"));
  const copies = ["copy.bak", "vault/copy.bak", "vault/old/copy.bak"];
  for (const copy of copies) copyFileSync(path(`records/vault/${copied}`), path(`records/${copy}`));
  // The size of the ledger tells whether the listing is worth sharing. A blank line is no entry.
  write("records/ledger.jsonl", read("records/ledger.jsonl").replace("\n", `\n${" ".repeat(10_000_000)}\n`));
  const erasing = ["erase", `records/${copied}`, "--reason", "asked", "--json"];
  expect(JSON.parse(withoutThread(place, [...erasing, "--dry-run"])).records[0].remainsIn).toEqual(copies);
  expect(JSON.parse(shio(...erasing).stdout).records[0].remainsIn).toEqual(copies);
  for (const copy of copies) rmSync(path(`records/${copy}`));

  const expected = others.map((name, index) => {
    const [file, isEdited] = [index % 2 ? name : `vault/${name}`, index % 3 > 0];
    if (isEdited) appendFileSync(path(`records/${file}`), "x");
    else rmSync(path(`records/${file}`));
    return `${isEdited ? "TAMPERED" : "MISSING"} ${file}`;
  });
  const { problems } = JSON.parse(verify("--json").stdout);
  expect(problems.map(({ word, file }) => `${word} ${file}`).sort()).toEqual(expected.sort());
});

test("files that cannot be written in a busy folder give a clear error, and no decision that returned is lost", () => {
  const { verify, rest } = host(
    `${HOST}
    const many = () => Promise.allSettled(Array.from({ length: 32 }, () => note({ text: "a line" })));
    renameSync("records/vault", "aside");
    writeFileSync("records/vault", "in the way");
    const results = [...(await many()), ...(await many())];
    rmSync("records/vault");
    renameSync("aside", "records/vault");
    results.push(...(await many()));
    console.log(results.filter(({ status }) => status === "fulfilled").length);
    console.log([...new Set(results.flatMap(({ reason }) => reason?.code ?? []))].join());`,
    2000,
  );
  const [returned, codes] = rest;
  expect(codes).toBe("storage");
  expect(JSON.parse(verify("--json").stdout)).toMatchObject({
    verdict: "VERIFIED",
    decisions: 2000 + Number(returned),
  });
});

test("a busy writer that is killed loses no decision that returned", async () => {
  const { folder, env, verify, names } = office(HOST.replace("if (!existsSync", "console.log(file); if (!existsSync"));
  const returned = [];
  for (const count of [1500, 1611, 1777]) {
    const child = spawn(process.execPath, ["host.mjs", "100000"], { cwd: folder, env });
    const end = returned.length + count;
    for await (const file of createInterface(child.stdout)) if (returned.push(file) === end) child.kill("SIGKILL");
  }
  expect(spawnSync(process.execPath, ["host.mjs", "1"], { cwd: folder, env }).status).toBe(0);
  const present = new Set(names());
  expect([returned.length > 4800, returned.filter((file) => !present.has(file))]).toEqual([true, []]);
  expect(JSON.parse(verify("--json").stdout)).toMatchObject({ verdict: "VERIFIED", decisions: present.size });
});
