import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { canonicalJson, isObject, type Json, type JsonObject } from "../json.ts";
import type { Body, Opening, Sealed } from "./body.ts";

export type Openings = { [pointer: string]: Opening };

/** A receipt comes after the body is signed. Its vault item is `/receipts/<claim>`, and its commitment is in its entry. */
export const RECEIPTS = "/receipts/";

export function commitment(crypto: Cryptography, { salt, value }: Opening): string {
  return crypto.sha256(`{"salt":${canonicalJson(salt)},"value":${canonicalJson(value)}}`);
}

/** What a record's file keeps of a `hashed` value: equal values of one class match, and nothing else shows. */
export function hashedValue(crypto: Cryptography, hashKey: Uint8Array, dataClass: string, value: Json): string {
  return crypto.hmacSha256(hashKey, canonicalJson([dataClass, value]));
}

/** A copy of the body with each covered commitment replaced by its value. Throws `tampered` if one does not open. */
export function openBody(crypto: Cryptography, body: Body, openings: Openings): Body {
  const opened: Body = JSON.parse(JSON.stringify(body));
  // Outer places first: an opened value may hold further commitments.
  for (const [pointer, opening] of Object.entries(openings).sort(([a], [b]) => a.length - b.length)) {
    if (pointer.startsWith(RECEIPTS)) continue;
    const place = locate(opened, pointer);
    const marker = place?.parent[place.key];
    if (!place || !isSealed(marker) || !isOpening(opening) || marker.$sealed !== commitment(crypto, opening)) {
      throw falseOpening(pointer);
    }
    place.parent[place.key] = JSON.parse(JSON.stringify(opening.value));
  }
  return opened;
}

/** Throws `tampered` unless each receipt among the openings opens the commitment that `entered` has for its pointer. */
export function checkReceipts(crypto: Cryptography, openings: Openings, entered?: Map<string, string>): void {
  for (const [pointer, opening] of Object.entries(openings)) {
    if (!pointer.startsWith(RECEIPTS)) continue;
    if (!isOpening(opening) || entered?.get(pointer) !== commitment(crypto, opening)) throw falseOpening(pointer);
  }
}

/** The marker at a place in a body, if there is one. */
export function sealedAt(body: Body, pointer: string): Sealed | undefined {
  const place = locate(body, pointer);
  const marker = place?.parent[place.key];
  return isSealed(marker) ? marker : undefined;
}

/** The place of every commitment in a value. */
export function sealedPointers(value: Json, pointer = ""): string[] {
  if (isSealed(value)) return [pointer];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => sealedPointers(member, `${pointer}/${escapeStep(key)}`));
}

/** A key as one step of a JSON Pointer. */
export function escapeStep(key: string): string {
  return /[~/]/.test(key) ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key;
}

export function isSealed(value: Json | undefined): value is Sealed {
  return isObject(value) && typeof value.$sealed === "string";
}

function falseOpening(pointer: string): LedgerError {
  return new LedgerError("tampered", `the value stored for ${pointer} is not the one that the record commits to`);
}

function isOpening(value: Json): boolean {
  return isObject(value) && typeof value.salt === "string" && value.value !== undefined;
}

function locate(root: Json, pointer: string): { parent: JsonObject; key: string } | undefined {
  let place: { parent: JsonObject; key: string } | undefined;
  let value: Json | undefined = root;
  if (!pointer.startsWith("/")) return undefined;
  for (const token of pointer.slice(1).split("/")) {
    const key = token.replaceAll("~1", "/").replaceAll("~0", "~");
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    // A list is indexed by the same strings as an object.
    place = { parent: value as JsonObject, key };
    value = place.parent[key];
  }
  return place;
}
