import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { nodeCryptography } from "@shio/ledger/node";
import type { Files } from "@shio/runtime";

/** No file that a program reads may be larger. */
export const LARGEST_FILE = 100 * 1024 * 1024;

const UTF8 = new TextDecoder("utf-8", { fatal: true });

const PROBLEMS = new Map<unknown, string>([
  ["ENOENT", "there is no such file or folder"],
  ["EISDIR", "it is a folder"],
  ["ENOTDIR", "it is not a folder"],
  ["EACCES", "permission is denied"],
  ["ERR_ENCODING_INVALID_ENCODED_DATA", "it is not UTF-8 text; save it as UTF-8"],
]);

export function nodeFiles(folder: string): Files {
  return {
    readText,
    readBase64(path) {
      const bytes = readBytes(path);
      return { base64: bytes.toString("base64"), sha256: nodeCryptography.sha256(bytes) };
    },
    async readPdf(path) {
      const bytes = readBytes(path);
      const sha256 = nodeCryptography.sha256(bytes);
      const { readPdf } = await import("./pdf/index.ts");
      return { sha256, ...(await readPdf(new Uint8Array(bytes)).catch((error: unknown) => refuse(path, error))) };
    },
    list: (path) =>
      reading(path, () => readdirSync(path).map((name) => join(path, name)))
        .filter(isVisibleFile)
        .sort(),
    beside: (path) => join(folder, path),
  };
}

/** As in Python, every line end becomes `\n`. A BOM is dropped. */
export function readText(path: string): string {
  const bytes = readBytes(path);
  return reading(path, () => UTF8.decode(bytes)).replace(/\r\n?/g, "\n");
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** `.DS_Store` and its like are nobody's input. */
function isVisibleFile(path: string): boolean {
  return !/(^|[/\\])\.[^/\\]*$/.test(path) && isFile(path);
}

function readBytes(path: string): Buffer {
  return reading(path, () => {
    if (statSync(path).size > LARGEST_FILE) throw new Error(`it is over the limit of ${LARGEST_FILE / 2 ** 20} MB`);
    return readFileSync(path);
  });
}

function reading<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    return refuse(path, error);
  }
}

function refuse(path: string, error: unknown): never {
  if (!(error instanceof Error)) throw error;
  const code = "code" in error ? error.code : undefined;
  throw Object.assign(new Error(`cannot read ${path}: ${PROBLEMS.get(code) ?? error.message}`), { code });
}
