import { fromBase64, fromHex, toBase64, toBytes, toHex, toText } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import type { Key, Signer } from "../keys/keys.ts";
import type { TreeHead } from "./tree.ts";

/* C2SP signed notes and checkpoints. */

export interface Checkpoint extends TreeHead {
  origin: string;
  /** What the signatures cover. */
  text: string;
  /** Each is a key id and a signature, in hex. */
  signatures: { name: string; hex: string }[];
}

export function originOf(ledger: string): string {
  return `shio/${ledger}`;
}

export async function signCheckpoint(
  crypto: Cryptography,
  signer: Signer,
  origin: string,
  tree: TreeHead,
): Promise<string> {
  const id = noteKeyId(crypto, origin, publicKeyOf(signer.key));
  const text = `${origin}\n${tree.size}\n${toBase64(fromHex(tree.root))}\n`;
  return `${text}\n— ${origin} ${toBase64(fromHex(id + (await signer.sign(text))))}\n`;
}

/** The key as other tools for signed notes take it. */
export function toVerifierKey(crypto: Cryptography, origin: string, key: Key): string {
  const publicKey = publicKeyOf(key);
  return `${origin}+${noteKeyId(crypto, origin, publicKey)}+${toBase64(fromHex(`01${publicKey}`))}`;
}

/** Checks the form only. A copy from a ticket or an email may have gained CRLF or blank lines around it. */
export function parseCheckpoint(note: string): Checkpoint {
  const whole = tidy(note);
  const gap = whole.lastIndexOf("\n\n");
  const text = whole.slice(0, gap + 1);
  const [, origin, size, root] = /^(.+)\n(0|[1-9]\d{0,14})\n(.+)\n(?:.+\n)*$/.exec(text) ?? [];
  const rootBytes = fromBase64(root ?? "");
  if (!origin || rootBytes?.length !== 32) throw notACheckpoint();
  const signatures = whole
    .slice(gap + 2)
    .split("\n")
    .map(parseSignature);
  return { origin, size: Number(size), root: toHex(rootBytes), text, signatures };
}

/** Signatures by other keys are ignored. One of ours must be there, and none of ours may fail. */
export function isSignedNote(crypto: Cryptography, { origin, text, signatures }: Checkpoint, keys: Key[]): boolean {
  const results = keys.flatMap((key) => {
    const id = key.publicKey && noteKeyId(crypto, origin, key.publicKey);
    const own = signatures.filter(({ name, hex }) => name === origin && hex.slice(0, 8) === id);
    return own.map(({ hex }) => key.verify(text, hex.slice(8)));
  });
  return results.length > 0 && results.every(Boolean);
}

export function tidy(text: string): string {
  return toText(text).replaceAll("\r\n", "\n").trim();
}

function parseSignature(line: string): Checkpoint["signatures"][0] {
  const [, name, base64] = /^— ([^\s+]+) (\S+)$/.exec(line) ?? [];
  const bytes = fromBase64(base64 ?? "");
  if (!name || !bytes || bytes.length < 5) throw notACheckpoint();
  return { name, hex: toHex(bytes) };
}

function noteKeyId(crypto: Cryptography, name: string, publicKey: string): string {
  return crypto.sha256(fromHex(`${toHex(toBytes(name))}0a01${publicKey}`)).slice(0, 8);
}

function publicKeyOf({ publicKey }: Key): string {
  if (publicKey !== null) return publicKey;
  const hint = "Move the ledger to an Ed25519 key with shio rotate.";
  throw new LedgerError("refused", "an HMAC key cannot sign a checkpoint, which is for others to check", hint);
}

function notACheckpoint(): LedgerError {
  return new LedgerError("bad_input", "this is not a signed checkpoint", "Give all that shio anchor wrote, unchanged.");
}
