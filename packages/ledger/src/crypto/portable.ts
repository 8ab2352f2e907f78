import { gcm } from "@noble/ciphers/aes.js";
import { ed25519 } from "@noble/curves/ed25519.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { fromBase64, fromHex, toBase64, toBytes, toHex, toText } from "./bytes.ts";
import type { Cryptography } from "./cryptography.ts";

/** Runs in any JavaScript engine that has `TextEncoder` and `TextDecoder`. */
export const portableCryptography: Cryptography = {
  sha256: (data) => toHex(sha256(toBytes(data))),
  hmacSha256: (key, data) => toHex(hmac(sha256, key, toBytes(data))),
  ed25519Signer: (seed) => ({
    publicKey: toHex(ed25519.getPublicKey(seed)),
    sign: (message) => toHex(ed25519.sign(toBytes(message), seed)),
  }),
  ed25519Verifier: (publicKey) => (message, signature) =>
    signature.length === 128 &&
    ed25519.verify(fromHex(signature), toBytes(message), fromHex(publicKey), { zip215: false }),
  encrypt: ({ key, nonce, associated }, text) => toBase64(gcm(key, nonce, toBytes(associated)).encrypt(toBytes(text))),
  decrypt({ key, nonce, associated }, base64) {
    try {
      return toText(gcm(key, nonce, toBytes(associated)).decrypt(fromBase64(base64) ?? new Uint8Array()));
    } catch {
      return undefined;
    }
  },
};
