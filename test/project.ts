import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { load } from "shio";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const SHIO = join(ROOT, "bin", "shio.js");
export const CLEAN_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^SHIO_(?!TOOLS)/.test(name)),
);

/** A folder with these files in it, which is removed when the test ends. */
export function project(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "shio-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const env = { ...CLEAN_ENV };
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), typeof text === "string" ? dedent(text) : text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);

  const shio = (...args) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [SHIO, ...args], {
      cwd: folder,
      env,
      encoding: "utf8",
    });
    return { status, stdout, stderr };
  };
  return {
    folder,
    path,
    env,
    write,
    shio,
    read: (name) => readFileSync(path(name), "utf8"),
    load: (options = {}) =>
      load(path("main.shio"), { store: path("records"), signingKey: env.SHIO_SIGNING_KEY ?? "", ...options }),
    install(name, from) {
      mkdirSync(path("node_modules"), { recursive: true });
      symlinkSync(from, path(`node_modules/${name}`), "junction");
    },
    /** Makes keys, and signs with them from here on. */
    sign() {
      shio("keygen", "keys");
      env.SHIO_SIGNING_KEY = path("keys/shio-signing.key");
    },
    verify: (...args) => shio("verify", "records", "--pubkey", "keys/shio-signing.pub", ...args),
    /** The records, opened, oldest first. */
    records: () => JSON.parse(shio("show", "records", "--json").stdout),
    /** Every byte in the records folder, or every byte outside the vaults. */
    stored({ vaults }) {
      const files = readdirSync(path("records"), { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      );
      const wanted = files.filter(
        (entry) => vaults || !(entry.parentPath.endsWith("vault") || /wal|ahead/.test(entry.name)),
      );
      return wanted.map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1")).join("\n");
    },
  };
}

/** The agents of a one-file program. Nothing is recorded unless the options name a store. */
export function agents(source, options = { store: null }) {
  return project({ "main.shio": source }).load(options);
}

/** Runs a one-file program through the command. */
export function run(source, ...args) {
  return project({ "main.shio": source }).shio("run", "main.shio", ...args);
}

function dedent(text) {
  const indent = /^\n( *)/.exec(text)?.[1];
  return indent === undefined
    ? text
    : `${text
        .slice(1)
        .replace(new RegExp(`^${indent}`, "gm"), "")
        .trimEnd()}\n`;
}
