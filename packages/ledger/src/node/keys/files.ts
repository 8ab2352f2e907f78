import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { LedgerError } from "../../error.ts";
import { type Key, parseKey, parseSigner, type Signer, toKey, toPem } from "../../keys/keys.ts";
import { nodeCryptography, nodeRandomHex } from "../cryptography.ts";
import { codeOf, OWNER_ONLY } from "../folder/files.ts";

const KEY_FILES = {
  signing: "shio-signing.key",
  public: "shio-signing.pub",
  hash: "shio-hash.key",
  vault: "shio-vault.key",
};

const COMMAND = "command:";

/** From what SHIO_SIGNING_KEY may hold: a PEM file's path or text, `hmac:<secret>` or `command:<command>`. */
export async function loadSigner(setting: string): Promise<Signer> {
  if (setting.startsWith(COMMAND)) return (await import("./command.ts")).commandSigner(setting.slice(COMMAND.length));
  return load("signing key", setting, (text) => parseSigner(nodeCryptography, text));
}

/** From a PEM file's path or text, or `hmac:<secret>`. */
export function loadKey(setting: string): Key {
  return load("public key", setting, (text) => parseKey(nodeCryptography, text));
}

/** From what SHIO_VAULT_KEY or SHIO_HASH_KEY may hold: 32 bytes in hex or base64, or the path of a file with them. */
export function loadSecret(what: "vault key" | "hash key", setting: string): Uint8Array {
  const secret = toSecret(setting) ?? toSecret(readKeyFile(what, setting));
  if (secret) return secret;
  const hint = `Make one with shio ${what === "vault key" ? "vaultkey" : "keygen"}.`;
  throw new LedgerError("bad_key", `the ${what} in ${setting} is not 32 bytes in hex or base64`, hint);
}

/** The key that SHIO_HASH_KEY names, or else the one beside the signing key's file. */
export function findHashKey({
  hashKey,
  signingKey,
}: {
  hashKey?: string;
  signingKey?: string;
}): Uint8Array | undefined {
  if (hashKey) return loadSecret("hash key", hashKey);
  if (!signingKey || isInline(signingKey) || signingKey.startsWith(COMMAND)) return undefined;
  const beside = join(dirname(signingKey), KEY_FILES.hash);
  return existsSync(beside) ? loadSecret("hash key", beside) : undefined;
}

/** Writes a signing key, its public half, and a hash key unless the folder has one. Never overwrites. */
export function writeSigningKeys(folder: string): { id: string; signing: string; public: string; hash: string } {
  const signing = join(folder, KEY_FILES.signing);
  const paths = { signing, public: join(folder, KEY_FILES.public), hash: join(folder, KEY_FILES.hash) };
  for (const path of [signing, paths.public]) if (existsSync(path)) throw alreadyThere(path);
  const seed = nodeRandomHex(32);
  const { publicKey } = nodeCryptography.ed25519Signer(Buffer.from(seed, "hex"));
  writeNew(signing, toPem("PRIVATE", seed), OWNER_ONLY);
  writeNew(paths.public, toPem("PUBLIC", publicKey), 0o644);
  if (!existsSync(paths.hash)) writeNew(paths.hash, `${nodeRandomHex(32)}\n`, OWNER_ONLY);
  return { id: toKey(nodeCryptography, publicKey).id, ...paths };
}

/** Gives the new file's path. Never overwrites. */
export function writeVaultKey(folder: string): string {
  const path = join(folder, KEY_FILES.vault);
  writeNew(path, `${nodeRandomHex(32)}\n`, OWNER_ONLY);
  return path;
}

/** A text file as editors and shells save it: PowerShell writes UTF-16. */
export function readTextFile(path: string): string {
  const bytes = readFileSync(path);
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

function load<T>(what: string, setting: string, parse: (text: string) => T): T {
  const text = isInline(setting) ? setting : readKeyFile(what, setting).trim();
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof LedgerError)) throw error;
    throw new LedgerError(error.code, `${isInline(setting) ? `the ${what}` : setting}: ${error.message}`, error.hint);
  }
}

function isInline(setting: string): boolean {
  return setting.startsWith("hmac:") || setting.includes("-----BEGIN");
}

function readKeyFile(what: string, path: string): string {
  try {
    return readTextFile(path);
  } catch (error) {
    // What is no path may be a mistyped secret, which must not reach a log.
    const shown = path.includes(".") || existsSync(path) ? ` ${path}` : "";
    const isFolder = existsSync(path) && statSync(path).isDirectory();
    const cause = isFolder ? "it is a folder" : codeOf(error) === "EACCES" ? "permission denied" : "no such file";
    throw new LedgerError("no_key", `cannot read the ${what}${shown}: ${cause}`, "Give the path of the key's file.");
  }
}

function toSecret(text: string): Uint8Array | undefined {
  const trimmed = text.trim().replace(/^hex:/, "");
  if (/^[0-9a-f]{64}$/i.test(trimmed)) return Buffer.from(trimmed, "hex");
  return /^[\w+/-]{43}=$/.test(trimmed) ? Buffer.from(trimmed, "base64") : undefined;
}

function writeNew(path: string, text: string, mode: number): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(path, text, { flag: "wx", mode, flush: true });
  } catch (error) {
    throw codeOf(error) === "EEXIST" ? alreadyThere(path) : error;
  }
}

function alreadyThere(path: string): LedgerError {
  return new LedgerError("refused", `${path} already exists, and a key is never overwritten`, "Name another folder.");
}
