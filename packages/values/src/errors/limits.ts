import { fail } from "./exception.ts";

export const MAX_ITEMS = 30_000_000;
export const MAX_TEXT_LENGTH = 250_000_000;
export const MAX_INT_BITS = 2 ** 24;
export const MAX_DEPTH = 500;

export function checkItemCount(count: number): void {
  if (count > MAX_ITEMS) fail("MemoryError", `a list or tuple holds at most ${MAX_ITEMS} items`);
}

export function checkTextLength(count: number): void {
  if (count > MAX_TEXT_LENGTH) fail("MemoryError", `a string holds at most ${MAX_TEXT_LENGTH} characters`);
}

export function checkIntBits(bits: number): void {
  if (bits > MAX_INT_BITS) fail("MemoryError", `an integer holds at most ${MAX_INT_BITS} bits`);
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) fail("ValueError", `the data contains itself or is nested more than ${MAX_DEPTH} deep`);
}
