import { isBuiltin } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { GATE } from "@shio/boundary";
import type { Sources } from "../sources.ts";
import { isFile, readText } from "./files.ts";

export function folderOf(path: string): string {
  return dirname(resolve(path));
}

/** The files of the program whose entry is at `path`. */
export function sourcesAt(path: string): Sources {
  const folder = folderOf(path);
  const entry = basename(path);
  const exists = (file: string): boolean => isFile(join(folder, file));
  return {
    entry,
    read: (file) => (file === entry ? readText(path) : exists(file) ? readText(join(folder, file)) : undefined),
    exists,
    hasPackage: (name) => (name.startsWith("node:") ? isBuiltin(name) : manifestOf(name, folder) !== undefined),
  };
}

/** The gate alone, as @shio/guard runs it. */
export function gateSources(): Sources {
  return { entry: GATE.path, read: (path) => (path === GATE.path ? GATE.text : undefined) };
}

/** The `package.json` of the installed package that an import of `specifier` from `folder` reaches. */
export function manifestOf(specifier: string, folder: string): string | undefined {
  const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
  const manifest = join(folder, "node_modules", name, "package.json");
  if (isFile(manifest)) return manifest;
  return dirname(folder) === folder ? undefined : manifestOf(name, dirname(folder));
}
