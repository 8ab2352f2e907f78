import { fdatasync, statfsSync } from "node:fs";
import { open } from "node:fs/promises";
import { promisify } from "node:util";
import { isAbsence, isDirectory, SUBFOLDERS } from "./files.ts";

export const flushData = promisify(fdatasync);

const FLUSHES_AT_ONCE = 32;
const MANY_FILES = 256;
/** On a disk that others keep busy, flushing our own files is quicker. */
const PATIENCE_MS = 500;
/** ext4, XFS and Btrfs, on which flushing the file system promises as much as flushing each file. */
const WHOLE_FLUSH_TYPES = new Set([0xef53, 0x58465342, 0x9123683e]);

/** Makes some of a store's files durable, with their names or their absence. */
export async function flushFiles(folder: string, names: string[]): Promise<void> {
  const directories = [folder, ...SUBFOLDERS.map((name) => `${folder}/${name}`).filter(isDirectory)];
  if (names.length >= MANY_FILES && (await flushFileSystem(directories))) return;
  const left = [...names];
  const flushRest = async (): Promise<void> => {
    for (let name = left.pop(); name; name = left.pop()) await flush(`${folder}/${name}`, "r+");
  };
  await Promise.all(Array.from({ length: FLUSHES_AT_ONCE }, flushRest));
  await Promise.all(directories.map(flushDirectory));
}

/** Promises nothing. It leaves the next `flushFiles`, which writers must wait for, less to do. */
export async function flushEarly(folder: string, count: number): Promise<void> {
  if (count >= MANY_FILES) await flushFileSystem([folder]).catch(() => false);
}

/** Makes a directory's names durable. Windows cannot, and journals them by itself. */
export async function flushDirectory(path: string): Promise<void> {
  if (process.platform !== "win32") await flush(path, "r");
}

/** Linux's `syncfs`, which Node lacks, is several times cheaper than a flush for each file. False if it was not done. */
async function flushFileSystem(paths: string[]): Promise<boolean> {
  if (process.platform !== "linux" || !paths.every((path) => WHOLE_FLUSH_TYPES.has(statfsSync(path).type)))
    return false;
  const { spawn } = await import("node:child_process");
  let timer: NodeJS.Timeout | undefined;
  return new Promise<boolean>((resolve, reject) => {
    const child = spawn("/bin/sync", ["-f", ...paths], { stdio: "ignore" });
    child.on("error", reject).on("exit", (code) => resolve(code === 0));
    child.unref();
    timer = setTimeout(reject, PATIENCE_MS);
  })
    .catch(() => false)
    .finally(() => clearTimeout(timer));
}

async function flush(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags).catch((error) => {
    if (!isAbsence(error)) throw error;
  });
  try {
    await handle?.sync();
  } finally {
    await handle?.close();
  }
}
