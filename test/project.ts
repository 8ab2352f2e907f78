import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { load } from "shio";
import { expect, onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const SHIO = join(ROOT, "bin", "shio.js");
const TSX = pathToFileURL(createRequire(import.meta.url).resolve("tsx")).href;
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
      maxBuffer: 2 ** 28,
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
    /** The names of the records' files. */
    names: () =>
      existsSync(path("records")) ? readdirSync(path("records")).filter((name) => name.endsWith(".json")) : [],
    /** Follows a docs page: writes each file that it shows, runs each `$` line, and compares the output. Gives their count. */
    follow: (page) => follow(readFileSync(page, "utf8"), { folder, env, write }),
    /** The same, for a page that starts a server with `&`. Its first output is compared, and it runs until the test ends. */
    followWithServers: (page) => followWithServers(readFileSync(page, "utf8"), { folder, env, write }),
    /** Starts one command line without blocking the test's own servers. */
    start: (command) => start(command, { folder, env }),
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

function follow(page, place) {
  const steps = stepsOf(page, place);
  for (const step of steps) take(step, place);
  return steps.length;
}

async function followWithServers(page, place) {
  const steps = stepsOf(page, place);
  for (const step of steps) {
    if (step.command.endsWith(" &")) compare(step, await start(step.command.slice(0, -2), place).spoke);
    else take(step, place);
  }
  return steps.length;
}

function stepsOf(page, { write }) {
  for (const [, name, text] of page.matchAll(/^`([\w./-]+)`:\n\n```\w*\n(.*?)^```/gms)) write(name, text);
  const sessions = [...page.matchAll(/^```console\n(.*?)^```/gms)].map(([, text]) => text).join("");
  return sessions
    .split(/^\$ /m)
    .slice(1)
    .map((step) => /^(?<command>.*?)\n(?<shown>.*)$/s.exec(step).groups);
}

function take(step, { folder, env }) {
  const [, variable, value] = /^export (\w+)=(.*)/.exec(step.command) ?? [];
  if (variable) env[variable] = value;
  else
    compare(
      step,
      spawnSync(process.execPath, argumentsOf(step.command, folder), { cwd: folder, env, encoding: "utf8" }),
    );
}

/** In the output that a page shows, `…` stands for anything. A command that it shows with none is only run. */
function compare({ command, shown }, { status, stdout, stderr }) {
  if (shown === "") expect(status, `${command}: ${stderr}`).toBe(0);
  else expect(stdout + stderr, command).toMatch(new RegExp(`^${toPattern(shown, "…")}$`, "s"));
}

function start(command, { folder, env }) {
  const child = spawn(process.execPath, argumentsOf(command, folder), { cwd: folder, env });
  onTestFinished(() => void child.kill());
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"])
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  const ended = new Promise((resolve) => child.on("close", (status) => resolve({ status, ...output })));
  return { ended, spoke: Promise.race([ended, once(child.stdout, "data").then(() => output)]) };
}

/** Node's arguments for a line that starts with `shio` or `npx tsx`. */
function argumentsOf(command, folder) {
  const words = [...command.matchAll(/"([^"]*)"|\S+/g)].map(([bare, quoted]) => quoted ?? expand(bare, folder));
  return command.startsWith("npx tsx ") ? ["--import", TSX, ...words.slice(2)] : [SHIO, ...words.slice(1)];
}

function expand(word, folder) {
  if (!word.includes("*")) return word;
  const pattern = new RegExp(`^${toPattern(basename(word), "*")}$`);
  return join(
    dirname(word),
    readdirSync(join(folder, dirname(word))).find((name) => pattern.test(name)),
  );
}

function toPattern(text, wildcard) {
  return text
    .split(wildcard)
    .map((part) => part.replace(/[^\w\s]/g, "\\$&"))
    .join(".*");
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
