import { readFileSync } from "node:fs";
import { register } from "node:module";
import { join, relative, resolve, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { nodeCryptography } from "@shio/ledger/node";
import type { Hosts } from "../sources.ts";
import { manifestOf } from "./program-files.ts";

/** Node loads a module once, so a record must name the file as it was then, whatever has been edited since. */
const loadedHashes = new Map<string, string>();
let isRegistered = false;

/** Hashes the host code that a program imports, before any of it runs, and says how to load it. */
export async function hostsOf(folder: string, specifiers: readonly string[]): Promise<Hosts> {
  const hostFiles = await hostFilesOf(folder, specifiers, (path) => {
    const sha256 = loadedHashes.get(path) ?? hashFile(path);
    loadedHashes.set(path, sha256);
    return sha256;
  });
  return { hostFiles, hostModules: specifiers.map((specifier) => [specifier, () => importHost(folder, specifier)]) };
}

/** Every local file that the imports reach. A package is named by its `package.json`, which holds its version. */
export async function hostFilesOf(
  folder: string,
  specifiers: readonly string[],
  hash: (path: string) => string = hashFile,
): Promise<Hosts["hostFiles"]> {
  const local = await localFilesOf(folder, specifiers.filter(isLocal));
  const manifests = specifiers.flatMap((specifier) =>
    isLocal(specifier) ? [] : (manifestOf(specifier, folder) ?? []),
  );
  const paths = [...new Set([...local, ...manifests])].sort();
  return paths.map((path) => ({ file: toSlashes(relative(folder, path)), sha256: hash(path) }));
}

/** Lets this process import host code that is written in TypeScript, or that imports `shio`. */
export function registerHooks(): void {
  if (!isRegistered) register(new URL("./hooks.js", import.meta.url));
  isRegistered = true;
}

export function isLocal(specifier: string): boolean {
  return specifier.startsWith(".");
}

export function toSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

async function localFilesOf(folder: string, entryPoints: string[]): Promise<string[]> {
  if (entryPoints.length === 0) return [];
  const { build } = await import("esbuild");
  const { metafile } = await build({
    entryPoints,
    absWorkingDir: folder,
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unused",
    entryNames: "[name]-[hash]",
    write: false,
    metafile: true,
    logLevel: "silent",
  });
  return Object.keys(metafile.inputs).map((path) => resolve(folder, path));
}

async function importHost(folder: string, specifier: string): Promise<object> {
  const from = pathToFileURL(join(folder, sep)).href;
  const url = isLocal(specifier)
    ? pathToFileURL(join(folder, specifier)).href
    : `shio-package:?${new URLSearchParams({ name: specifier, from })}`;
  try {
    registerHooks();
    return await import(/* @vite-ignore */ url);
  } catch (cause) {
    throw new Error(`cannot load ${specifier}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

function hashFile(path: string): string {
  return nodeCryptography.sha256(readFileSync(path));
}
