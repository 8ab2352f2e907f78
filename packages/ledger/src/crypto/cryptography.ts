/** Text is taken as its UTF-8 bytes. */
export type Data = string | Uint8Array;

/** The primitives that records rest on. Every implementation gives the same bytes. */
export interface Cryptography {
  /** In lower-case hex. */
  sha256(data: Data): string;
  /** In lower-case hex. */
  hmacSha256(key: Uint8Array, data: Data): string;
}

/** Gives `bytes` unpredictable bytes, in lower-case hex. */
export type RandomHex = (bytes: number) => string;
