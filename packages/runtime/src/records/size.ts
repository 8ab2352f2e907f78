import type { Json } from "@shio/values";

/** In characters. A vault must fit in one JavaScript string, also when it is escaped and encrypted. */
export const LARGEST_RECORD = 128_000_000;

/** For the names, salt and commitment around each part. */
export const PART_SIZE = 200;

export function sizeOf(part: Json): number {
  if (typeof part === "string") return part.length + 3;
  if (typeof part !== "object" || part === null) return 8;
  let size = 2;
  if (Array.isArray(part)) for (const item of part) size += sizeOf(item);
  else for (const key in part) size += key.length + 4 + sizeOf(part[key] ?? null);
  return size;
}
