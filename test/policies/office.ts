import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { main } from "@shio/cli";
import { onTestFinished, vi } from "vitest";
import { project } from "../project.ts";

/** A project with keys and a `policies` folder, whose clock is set by the test and whose commands run in this process. */
export async function office(files) {
  const folder = project(files);
  const previous = process.cwd();
  process.chdir(folder.folder);
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => {
    process.chdir(previous);
    vi.useRealTimers();
    vi.unstubAllEnvs();
  });
  const shio = async (...args) => {
    const chunks = [];
    const keep = (chunk) => chunks.push(chunk) > 0;
    const spies = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockImplementation(keep));
    const status = await main(args).finally(() => spies.map((spy) => spy.mockRestore()));
    return { status, text: chunks.join("") };
  };
  await shio("keygen", "keys");
  folder.env.SHIO_SIGNING_KEY = folder.path("keys/shio-signing.key");
  vi.stubEnv("SHIO_SIGNING_KEY", folder.env.SHIO_SIGNING_KEY);
  vi.stubEnv("SHIO_POLICIES", folder.path("policies"));
  vi.stubEnv("SHIO_ACTOR", "e-204");
  return {
    ...folder,
    shio,
    /** In a process of its own, on the real clock. */
    spawn: folder.shio,
    json: async (...args) => JSON.parse((await shio(...args, "--json")).text),
    on: (time) => vi.setSystemTime(new Date(time)),
    /** Each file under `records`, as text by path. */
    files: () =>
      readdirSync(folder.path("records"), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name))
        .map((path) => [path.slice(folder.folder.length), readFileSync(path, "utf8")]),
  };
}

export function policy(version, effective, rules, name = "Data") {
  const lines = Object.entries(rules).map(([dataClass, rule]) => `    ${dataClass}: ${rule}\n`);
  return `policy "${name}" version ${version}:\n    effective ${effective}\n${lines.join("")}`;
}
