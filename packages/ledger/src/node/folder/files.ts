import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  opendirSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { LedgerError } from "../../error.ts";
import { isVaultName, SOURCES, VAULTS } from "../../record/names.ts";

/** Never follow a link out of the folder, and never wait on a pipe. Windows has neither flag. */
export const CAUTIOUS = (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

/** The folder's own working files. */
export const WORK = ".ledger";
export const OWNER_ONLY = 0o600;

const ABSENT = new Set(["ENOENT", "ENOTDIR", "ELOOP", "EISDIR", "ENXIO", "EAGAIN", "ESPIPE"]);
const NAMES_AT_ONCE = 1024;

const shared = Buffer.allocUnsafeSlow(1 << 16);

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Whether an error means that there is no plain file at a path. */
export function isAbsence(error: unknown): boolean {
  return ABSENT.has(codeOf(error));
}

/** Words a failure of the file system. Any other error is passed on as it is. */
export function toStorageError(error: unknown, folder: string): unknown {
  if (!(error instanceof Error && "syscall" in error)) return error;
  const full = ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error));
  const hint = full ? "Free some space; the next writer recovers by itself." : "Check the path and its permissions.";
  return new LedgerError("storage", `cannot use ${folder}: ${error.message}`, hint);
}

/** Calls `use` on the open file. Null when there is no such plain file. */
export function withFile<T>(path: string, use: (fd: number) => T): T | null {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | CAUTIOUS);
    return use(fd);
  } catch (error) {
    if (isAbsence(error)) return null;
    throw error;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function readFile(path: string): Buffer | null {
  const bytes = peekFile(path);
  return bytes?.buffer === shared.buffer ? Buffer.from(bytes) : bytes;
}

/** As `readFile`, but the bytes last only until the next read. */
export function peekFile(path: string): Buffer | null {
  return withFile(path, peekWhole);
}

/** Most files are small, so they are read into one shared buffer without asking for their size. */
function peekWhole(fd: number): Buffer {
  const length = readSync(fd, shared, 0, shared.length, 0);
  return length < shared.length ? shared.subarray(0, length) : readRange(fd, 0, fstatSync(fd).size);
}

/** Shorter than asked for only at the end of the file. */
export function readRange(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  let filled = 0;
  while (filled < bytes.length) {
    const length = readSync(fd, bytes, filled, bytes.length - filled, start + filled);
    if (length === 0) break;
    filled += length;
  }
  return bytes.subarray(0, filled);
}

export function writeRange(fd: number, start: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, start + done);
}

/** Writes, or for null deletes, one of a store's files. A vault is for its owner alone. */
export function putFile(folder: string, name: string, content: string | Uint8Array | null): void {
  const path = `${folder}/${name}`;
  if (content === null) {
    rmSync(path, { force: true });
    return;
  }
  const fd = create(path, isVaultName(name));
  try {
    if (typeof content === "string") writeFileSync(fd, content);
    else writeRange(fd, 0, content);
  } finally {
    closeSync(fd);
  }
}

function create(path: string, secret: boolean): number {
  const flags = constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | CAUTIOUS;
  try {
    return openSync(path, flags, secret ? OWNER_ONLY : 0o666);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true, mode: secret ? 0o700 : 0o777 });
    return openSync(path, flags, secret ? OWNER_ONLY : 0o666);
  }
}

/** A link to a directory is not one. */
export function isDirectory(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** The subfolders that a store's names may lead into. */
export const SUBFOLDERS = [VAULTS, SOURCES];

/** Streams the names in a directory, each after `prefix`. */
export function* listNames(path: string, prefix = ""): Generator<string[]> {
  const directory = opendirSync(path, { bufferSize: NAMES_AT_ONCE });
  try {
    let names: string[] = [];
    for (let entry = directory.readSync(); entry; entry = directory.readSync()) {
      if (names.push(prefix + entry.name) < NAMES_AT_ONCE) continue;
      yield names;
      names = [];
    }
    yield names;
  } finally {
    directory.closeSync();
  }
}
