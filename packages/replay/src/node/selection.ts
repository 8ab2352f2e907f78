import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isUrl } from "@shio/ledger";

/** Some records, as `readRecords` takes them, and the folder or database that holds them. */
interface Selection {
  place: string;
  targets: string[];
}

/** A URL, a folder, or a folder and a pattern of names in it. A path is from the current folder, or else from `home`. */
export function selectRecords(pattern: string, home: string): Selection {
  if (isUrl(pattern)) return { place: pattern, targets: [pattern] };
  const hasWildcard = /[*?]/.test(basename(pattern));
  const fixed = hasWildcard ? dirname(pattern) : pattern;
  const path = [resolve(fixed), resolve(home, fixed)].find(existsSync);
  if (path === undefined) throw new Error(`no records match "${pattern}"`);
  if (!hasWildcard) return { place: statSync(path).isDirectory() ? path : dirname(path), targets: [path] };
  const wanted = toRegExp(basename(pattern));
  const names = readdirSync(path).filter((name) => wanted.test(name) && name.endsWith(".json"));
  return { place: path, targets: names.sort().map((name) => join(path, name)) };
}

function toRegExp(pattern: string): RegExp {
  const escaped = pattern.replace(/[^\w*?]/g, "\\$&");
  return new RegExp(`^${escaped.replaceAll("*", ".*").replaceAll("?", ".")}$`);
}
