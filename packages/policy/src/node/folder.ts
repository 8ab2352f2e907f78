import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { nodeCryptography, readTextFile } from "@shio/ledger/node";
import { PolicyError } from "../error.ts";
import type { Policies } from "../resolution/in-force.ts";
import type { PolicySet } from "../resolution/set.ts";
import { parsePolicies } from "../versions/parse.ts";

const FRESH_FOR_MS = 1000;

/** What editors leave beside a file: hidden files, and Word's lock files. */
const LITTER = /^(\.|~\$)/;

/** Reads one `.policy` file, or all in a folder and its subfolders. */
export function loadPolicies(path: string): PolicySet {
  return parsePolicies(readTexts(path), nodeCryptography);
}

/** As `loadPolicies`, for a process that lives long: a version that is added applies within a second. */
export function followPolicies(path: string): Policies {
  const fixed = resolve(path);
  let [current, seen, readAt] = [loadPolicies(path), "", performance.now()];
  return {
    inForce(time, jurisdiction) {
      if (performance.now() - readAt > FRESH_FOR_MS) {
        const texts = readTexts(fixed);
        if (JSON.stringify(texts) !== seen) current = parsePolicies(texts, nodeCryptography);
        [seen, readAt] = [JSON.stringify(texts), performance.now()];
      }
      return current.inForce(time, jurisdiction);
    },
  };
}

function readTexts(path: string): Record<string, string> {
  const hint = "Name the folder that holds the .policy files, with --policies or SHIO_POLICIES.";
  if (!existsSync(path)) throw new PolicyError("no_policies", `there is no policy folder ${path}`, hint);
  const files = statSync(path).isDirectory() ? filesIn(path, new Set()) : [path];
  if (files.length === 0) throw new PolicyError("no_policies", `${path} holds no .policy file`, hint);
  return Object.fromEntries(files.map((file) => [file, readText(file)]));
}

function filesIn(folder: string, visited: Set<string>): string[] {
  if (visited.has(realpathSync(folder))) return [];
  visited.add(realpathSync(folder));
  const names = readdirSync(folder).filter((name) => !LITTER.test(name));
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return filesIn(path, visited);
    if (!/\.(policy\.(txt|rtf|docx?)|policies)$/i.test(name)) return /\.policy$/i.test(name) ? path : [];
    const hint = "Save it as plain text with a name that ends in .policy, or move it out of the folder.";
    throw new PolicyError("invalid", `${path} looks like a policy, but would not be read`, hint);
  });
}

/** Text in another encoding would be read with holes in it, and its hash would differ. */
function readText(path: string): string {
  const text = readTextFile(path);
  const hole = text.replaceAll("\0", "\uFFFD").indexOf("\uFFFD");
  if (hole === -1) return text;
  const line = text.slice(0, hole).split("\n").length;
  throw new PolicyError("invalid", `${path}:${line}: this file is not UTF-8 text`, "Save it as plain text in UTF-8.");
}
