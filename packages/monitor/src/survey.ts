import { type Cryptography, type StoreReader, scanDecisions } from "@shio/ledger";
import type { Figures } from "./figures.ts";

/** Adds a ledger's records to the figures, and says how many were missing or edited. It checks no signature. */
export async function survey(
  figures: Figures,
  store: StoreReader,
  crypto: Cryptography,
  onProgress?: (records: number) => void,
): Promise<number> {
  let [seen, unreadable] = [0, 0];
  for await (const some of scanDecisions(store, crypto)) {
    for (const { decision, record } of some) {
      if (typeof record === "string") unreadable++;
      else figures.add({ file: decision.stored.file, body: record.body, decision });
    }
    seen += some.length;
    onProgress?.(seen);
  }
  return unreadable;
}
