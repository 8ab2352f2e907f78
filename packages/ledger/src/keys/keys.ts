import { fromBase64, fromHex, toBase64, toBytes, toHex } from "../crypto/bytes.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";

/** Checks signatures. */
export interface Key {
  /** 16 hex digits. */
  id: string;
  /** The Ed25519 public key in hex; null for an HMAC secret. */
  publicKey: string | null;
  verify(message: string, signature: string): boolean;
}

/** Signs short messages, in this process or in a key service. Signatures are in hex. */
export interface Signer {
  key: Key;
  sign(message: string): Promise<string>;
}

/** What precedes the 32 key bytes in DER. */
const DER_PREFIX = { PUBLIC: "302a300506032b6570032100", PRIVATE: "302e020100300506032b657004220420" };
const HMAC = "hmac:";

/** From the text of an Ed25519 public key in PEM, or `hmac:<secret>`. */
export function parseKey(crypto: Cryptography, text: string): Key {
  return text.startsWith(HMAC) ? parseSigner(crypto, text).key : toKey(crypto, parsePem("PUBLIC", text));
}

/** From the text of an Ed25519 private key in PEM, or `hmac:<secret>`. */
export function parseSigner(crypto: Cryptography, text: string): Signer {
  if (text.startsWith(HMAC)) return hmacSigner(crypto, text.slice(HMAC.length));
  const { publicKey, sign } = crypto.ed25519Signer(fromHex(parsePem("PRIVATE", text)));
  return { key: toKey(crypto, publicKey), sign: async (message) => sign(message) };
}

export function toKey(crypto: Cryptography, publicKey: string): Key {
  return { id: crypto.sha256(fromHex(publicKey)).slice(0, 16), publicKey, verify: crypto.ed25519Verifier(publicKey) };
}

export function toDer(half: keyof typeof DER_PREFIX, hex: string): Uint8Array {
  return fromHex(DER_PREFIX[half] + hex);
}

export function toPem(half: keyof typeof DER_PREFIX, hex: string): string {
  return `-----BEGIN ${half} KEY-----\n${toBase64(toDer(half, hex))}\n-----END ${half} KEY-----\n`;
}

/** Names a secret without giving it away. */
export function fingerprint(crypto: Cryptography, secret: Uint8Array): string {
  return crypto.hmacSha256(secret, "shio key fingerprint").slice(0, 16);
}

function hmacSigner(crypto: Cryptography, text: string): Signer {
  if (text.trim() === "") throw new LedgerError("bad_key", "the secret after hmac: is empty");
  const secret = toBytes(text);
  const verify = (message: string, signature: string): boolean => crypto.hmacSha256(secret, message) === signature;
  return {
    key: { id: fingerprint(crypto, secret), publicKey: null, verify },
    sign: async (message) => crypto.hmacSha256(secret, message),
  };
}

function parsePem(half: keyof typeof DER_PREFIX, text: string): string {
  const wanted = `an Ed25519 ${half.toLowerCase()} key`;
  const blocks = [...text.matchAll(/-----BEGIN ([A-Z ]+)-----([^-]*)-----END/g)];
  const block = blocks.find(([, label]) => label === `${half} KEY`);
  if (!block) {
    const found = blocks[0] ? `PEM labelled ${blocks[0][1]}` : "not PEM";
    const hint = `Use the ${half === "PUBLIC" ? ".pub" : ".key"} file that shio keygen writes.`;
    throw new LedgerError("bad_key", `expected ${wanted}, but this is ${found}`, hint);
  }
  // A key pasted into a variable often has its line ends spelt out.
  const der = toHex(fromBase64((block[2] ?? "").replace(/\s|\\[rn]/g, "")) ?? new Uint8Array());
  if (der.slice(0, -64) !== DER_PREFIX[half]) {
    const hint = "Make one with shio keygen, or with openssl genpkey -algorithm ed25519.";
    throw new LedgerError("bad_key", `this key is damaged, or is not ${wanted}`, hint);
  }
  return der.slice(-64);
}
