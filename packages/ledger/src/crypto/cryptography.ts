/** Text is taken as its UTF-8 bytes. */
export type Data = string | Uint8Array;

/** The primitives that records rest on. Every implementation gives the same bytes. */
export interface Cryptography {
  /** In lower-case hex. */
  sha256(data: Data): string;
  /** In lower-case hex. */
  hmacSha256(key: Uint8Array, data: Data): string;
  /** From a 32-byte seed. The public key and signatures are in hex. */
  ed25519Signer(seed: Uint8Array): { publicKey: string; sign(message: string): string };
  ed25519Verifier(publicKey: string): (message: string, signature: string) => boolean;
  /** AES-256-GCM. Gives the ciphertext and its tag, in base64. */
  encrypt(cipher: Cipher, text: string): string;
  /** Undefined when the key, nonce or associated data is not the one that encrypted it. */
  decrypt(cipher: Cipher, base64: string): string | undefined;
}

export interface Cipher {
  key: Uint8Array;
  nonce: Uint8Array;
  associated: string;
}

/** Gives `bytes` unpredictable bytes, in lower-case hex. */
export type RandomHex = (bytes: number) => string;
