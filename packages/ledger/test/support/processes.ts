import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { openRecorder } from "@shio/ledger/node";
import { buildSync } from "esbuild";
import { expect, onTestFinished } from "vitest";
import { FIRST, readFolder, seededHex, temporaryFolder, verifyFolder } from "./ledgers.ts";

export const WRITER_ENV = { ...process.env, SHIO_SIGNING_KEY: FIRST.pem };

/** Bundles `writer.ts`, within the repository so that it finds the native lock. */
export function buildWriter() {
  const cache = fileURLToPath(new URL("../../.cache", import.meta.url));
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, "writer-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const outfile = join(folder, "writer.mjs");
  buildSync({
    entryPoints: [fileURLToPath(new URL("writer.ts", import.meta.url))],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    conditions: ["shio-source"],
    external: ["fs-native-extensions"],
  });
  return outfile;
}

/** Eight processes write at least `decisions` while being killed `kills` times, each time in the midst of writing. */
export async function killSoak({ decisions, kills }) {
  const [folder, writer] = [temporaryFolder(), buildWriter()];
  const random = seededHex("soak");
  const returned = [];
  let killsLeft = kills;

  async function runOne(count, killed) {
    const child = spawn(process.execPath, [writer, folder, count, "2"], { env: WRITER_ENV });
    let [output, errors] = ["", ""];
    child.stdout.on("data", (data) => (output += data));
    child.stderr.on("data", (data) => (errors += data));
    const delay = Number.parseInt(random(1), 16) / 8;
    if (killed) child.stdout.once("data", () => sleep(delay).then(() => child.kill("SIGKILL")));
    const code = await new Promise((resolve) => child.on("close", resolve));
    expect({ errors, succeeded: code === 0 }).toEqual({ errors: "", succeeded: !killed });
    returned.push(...output.split("\n").slice(0, -1));
  }

  async function slot() {
    while (killsLeft-- > 0) await runOne("Infinity", true);
    while (returned.length < decisions) await runOne("20", false);
  }

  await Promise.all(Array.from({ length: 8 }, slot));
  expect(await verifyFolder(folder)).toMatchObject({ verdict: "VERIFIED", problems: [] });

  const next = openRecorder(folder, { signingKey: FIRST.pem });
  await next.ready();
  await next.close();
  const report = await verifyFolder(folder, { everySignature: true });
  expect(report).toMatchObject({ verdict: "VERIFIED", problems: [] });
  expect(report.notes.filter(({ word }) => word !== "UNFINISHED")).toEqual([]);
  const files = readFolder(folder);
  expect(returned.length).toBeGreaterThanOrEqual(decisions);
  expect(returned.filter((file) => !files.has(file))).toEqual([]);
}
