import { type Cryptography, type StoreReader, scanDecisions } from "@shio/ledger";
import type { Figures } from "./figures.ts";

/** Adds a ledger's records to the figures. It checks no signature. */
export async function survey(
  figures: Figures,
  store: StoreReader,
  crypto: Cryptography,
  onProgress?: (records: number) => void,
): Promise<void> {
  let seen = 0;
  for await (const some of scanDecisions(store, crypto, (run) => figures.unfinished.push(run))) {
    figures.addScanned(some);
    seen += some.length;
    onProgress?.(seen);
  }
}
