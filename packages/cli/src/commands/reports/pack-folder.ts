import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { UsageError } from "../../command.ts";

/** By path within the pack, with `/` between its parts. */
type Files = ReadonlyMap<string, string | Uint8Array>;

/** What a file manager leaves in a folder that it has shown. */
const LITTER = [".DS_Store", "Thumbs.db", "desktop.ini"];

export function checkUnused(folder: string): void {
  if (!existsSync(folder) || readdirSync(folder).length === 0) return;
  throw new UsageError(`${folder} is not empty`, "A pack is never overwritten. Name a new folder.");
}

export function writePack(folder: string, files: Files): void {
  for (const [name, content] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A link could lead anywhere, so it counts as a file that holds nothing. */
export function readPack(folder: string): Files {
  if (!existsSync(folder)) throw new UsageError(`there is no folder ${folder}`);
  const files = new Map<string, string | Uint8Array>();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory() || LITTER.includes(entry.name)) continue;
    const path = join(entry.parentPath, entry.name);
    files.set(relative(folder, path).replaceAll(sep, "/"), entry.isFile() ? readFileSync(path) : "");
  }
  return files;
}
