import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import { type Checkpoint, isSignedNote, originOf, parseCheckpoint } from "../proofs/checkpoint.ts";
import { Frontier } from "../proofs/tree.ts";
import type { ChainCheck } from "./chain.ts";
import type { Problem } from "./findings.ts";
import type { ChainLine } from "./links.ts";

/** Compares the chain with something that was recorded of it earlier. */
export interface AnchorCheck {
  visit(line: ChainLine): void;
  finish(chain: ChainCheck): Problem[];
}

/** `<entries>:<hash of the last>`. The count is what tells a ledger that was cut short from one that was rewritten. */
export function toHeadText({ size, last }: ChainCheck): string | null {
  return last ? `${size}:${last.hash}` : null;
}

export function headCheck(head: string): AnchorCheck {
  const [, count, hash] = /^(?:(\d+):)?([0-9a-f]{64})$/.exec(head.trim().toLowerCase()) ?? [];
  if (!hash) throw new LedgerError("bad_input", `${head} is not a head`, "Give it whole, as shio verify printed it.");
  let foundAt: number | undefined;
  return {
    visit(line) {
      if (line.hash === hash && (count === undefined || Number(count) === line.index + 1)) foundAt = line.index + 1;
    },
    finish({ size }) {
      if (foundAt === size) return [];
      if (foundAt)
        return [{ word: "GREW", message: `the ledger only grew since that head, from ${foundAt} entries to ${size}` }];
      if (Number(count) > size) return [cutShort(size, Number(count), "head")];
      const how = count ? "rewritten" : "rewritten or cut short (the count before the hash would tell which)";
      return [{ word: "REWRITTEN", message: `that head is not in the ledger, which was ${how}` }];
    },
  };
}

export function checkpointCheck(crypto: Cryptography, text: string): AnchorCheck {
  const checkpoint = parseCheckpoint(text);
  const tree = new Frontier(crypto);
  return {
    visit({ index, hash }) {
      if (index < checkpoint.size) tree.add(hash);
    },
    finish(chain) {
      const fault = checkpointFault(crypto, checkpoint, chain);
      if (fault) return [{ word: "WRONG CHECKPOINT", message: fault }];
      if (checkpoint.size > chain.size) return [cutShort(chain.size, checkpoint.size, "checkpoint")];
      if (tree.root() === checkpoint.root) return [];
      return [{ word: "REWRITTEN", message: `the first ${checkpoint.size} entries are not those of the checkpoint` }];
    },
  };
}

function checkpointFault(crypto: Cryptography, checkpoint: Checkpoint, chain: ChainCheck): string | undefined {
  if (checkpoint.origin !== originOf(chain.ledger ?? "")) {
    return `it is of ${checkpoint.origin}: this is another ledger, or one that was rebuilt`;
  }
  if (isSignedNote(crypto, checkpoint, [...chain.succession.keys.values()])) return undefined;
  return "no key of this ledger signed it: it was edited, or the ledger has lost the rotation to its key";
}

function cutShort(size: number, wanted: number, anchor: string): Problem {
  return {
    word: "CUT SHORT",
    message: `the ledger was cut short: it has ${size} entries, and had ${wanted} at that ${anchor}`,
  };
}
