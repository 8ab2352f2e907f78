import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const inRepository = (path) => fileURLToPath(new URL(`../../../../${path}`, import.meta.url));

/** A scratch folder in which to run the built command. */
export function workspace(env = {}) {
  const folder = mkdtempSync(join(tmpdir(), "shio-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const options = { cwd: folder, env: { PATH: process.env.PATH, NO_COLOR: "1", ...env } };
  const shio = (...args) =>
    new Promise((resolve) => {
      execFile(process.execPath, [inRepository("bin/shio.js"), ...args], options, (error, stdout, stderr) =>
        resolve({ status: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  const written = (path) =>
    readdirSync(join(folder, path), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => ({ name: entry.name, text: readFileSync(join(entry.parentPath, entry.name), "utf8") }));
  return { folder, shio, written };
}
