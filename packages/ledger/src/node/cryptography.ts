import {
  createCipheriv,
  createDecipheriv,
  createHmac,
  createPrivateKey,
  createPublicKey,
  hash,
  randomBytes,
  sign,
  verify,
} from "node:crypto";
import type { Cryptography, RandomHex } from "../crypto/cryptography.ts";
import { toDer } from "../keys/keys.ts";

const TAG_BYTES = 16;
const POOL_BYTES = 4096;

export const nodeCryptography: Cryptography = {
  sha256: (data) => hash("sha256", data, "hex"),
  hmacSha256: (key, data) => createHmac("sha256", key).update(data).digest("hex"),

  ed25519Signer(seed) {
    const der = Buffer.from(toDer("PRIVATE", Buffer.from(seed).toString("hex")));
    const key = createPrivateKey({ key: der, format: "der", type: "pkcs8" });
    return {
      publicKey: createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32).toString("hex"),
      sign: (message) => sign(null, Buffer.from(message), key).toString("hex"),
    };
  },

  ed25519Verifier(publicKey) {
    const key = createPublicKey({ key: Buffer.from(toDer("PUBLIC", publicKey)), format: "der", type: "spki" });
    return (message, signature) =>
      signature.length === 128 && verify(null, Buffer.from(message), key, Buffer.from(signature, "hex"));
  },

  encrypt({ key, nonce, associated }, text) {
    const cipher = createCipheriv("aes-256-gcm", key, nonce).setAAD(Buffer.from(associated));
    return Buffer.concat([cipher.update(text, "utf8"), cipher.final(), cipher.getAuthTag()]).toString("base64");
  },

  decrypt({ key, nonce, associated }, base64) {
    const bytes = Buffer.from(base64, "base64");
    try {
      const cipher = createDecipheriv("aes-256-gcm", key, nonce, { authTagLength: TAG_BYTES });
      cipher.setAAD(Buffer.from(associated)).setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([cipher.update(bytes.subarray(0, -TAG_BYTES)), cipher.final()]).toString();
    } catch {
      return undefined;
    }
  },
};

let pool = "";
let used = 0;

/** Draws from the system in blocks, since a run needs many small salts. */
export const nodeRandomHex: RandomHex = (bytes) => {
  if (used + 2 * bytes > pool.length) {
    pool = randomBytes(Math.max(bytes, POOL_BYTES)).toString("hex");
    used = 0;
  }
  used += 2 * bytes;
  return pool.slice(used - 2 * bytes, used);
};
