import type { Handling } from "@shio/ledger";

/** From the least protective to the most. */
export const HANDLINGS: readonly Handling[] = ["clear", "vault", "hashed", "drop"];

export function isStricter(handling: Handling, than: Handling): boolean {
  return HANDLINGS.indexOf(handling) > HANDLINGS.indexOf(than);
}

export function stricter(a: Handling, b: Handling): Handling {
  return isStricter(b, a) ? b : a;
}
