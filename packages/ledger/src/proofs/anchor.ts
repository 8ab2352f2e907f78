import { damaged, type Entry } from "../chain/entry.ts";
import { LedgerError } from "../error.ts";
import type { Ledger } from "../ledger.ts";
import { checkpointCheck } from "../verify/anchors.ts";
import { ChainCheck } from "../verify/chain.ts";
import type { Findings } from "../verify/findings.ts";
import { originOf, signCheckpoint, toVerifierKey } from "./checkpoint.ts";
import { Frontier } from "./tree.ts";

export interface Anchor {
  /** The signed note. */
  checkpoint: string;
  size: number;
  verifierKey: string;
}

/**
 * Signs a checkpoint over the ledger's durable entries, once their chain is verified.
 * It refuses unless the ledger has only grown `since` each of the earlier checkpoints given.
 */
export async function anchorLedger(
  ledger: Ledger,
  { since = [], visit }: { since?: string[]; visit?(entry: Entry, hash: string): void } = {},
): Promise<Anchor> {
  const { store, crypto, signer } = ledger;
  const earlier = since.map((text) => checkpointCheck(crypto, text));
  const size = await ledger.size();
  const findings: Findings = { problems: [], notes: [] };
  const chain = new ChainCheck({ store, crypto, keys: [signer.key] }, findings);
  const tree = new Frontier(crypto);
  await chain.run((lines) => {
    for (const line of lines) {
      for (const check of earlier) check.visit(line);
      if (line.index >= size || typeof line.entry === "string") continue;
      tree.add(line.hash);
      visit?.(line.entry, line.hash);
    }
  });
  const [problem] = [...findings.problems, ...earlier.flatMap((check) => check.finish(chain))];
  if (problem) {
    const message = `nothing was signed, because of this: ${problem.word}: ${problem.message}`;
    throw new LedgerError("tampered", message, "Run shio verify to see all that is wrong.");
  }
  if (chain.size < size) throw damaged("the ledger shrank while it was read");
  const origin = originOf(chain.ledger ?? "");
  const checkpoint = await signCheckpoint(crypto, signer, origin, { size, root: tree.root() });
  return { checkpoint, size, verifierKey: toVerifierKey(crypto, origin, signer.key) };
}
