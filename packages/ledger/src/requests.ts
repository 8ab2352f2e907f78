// Idempotency keys. A key decides its decision's id, so finding the first decision is a look-up by id in any store, and
// the rule that a decision is recorded once keeps a second one out. The key itself is never stored.

import { damaged, parseDecision, parseEntry } from "./chain/entry.ts";
import type { RecordedDecision } from "./chain/kinds.ts";
import { isRecorded, type Opened, readOpened } from "./chain/lookup.ts";
import { LedgerError } from "./error.ts";
import { canonicalJson } from "./json.ts";
import type { Ledger } from "./ledger.ts";

const LONGEST_KEY = 255;

/** The decision that a key already has. */
export type Earlier = Opened & { decision: RecordedDecision };

/** One call's turn at a key. */
export interface Turn {
  /** The id that the key's decision has, or will have. */
  id: string;
  /** Null if the key is unused. Throws `unknown` if its run stated an intent and has no record. */
  earlier(): Promise<Earlier | null>;
  end(): void;
}

export class Requests {
  private ledgerId: Promise<string> | undefined;
  /** By id: resolves when the last call that asked for a turn has ended it. */
  private readonly turns = new Map<string, Promise<void>>();

  constructor(private readonly ledger: Ledger) {}

  /** Whether another writer could be making a decision with this id. */
  isKeyed(id: string): boolean {
    return this.turns.has(id);
  }

  /** Resolves once every earlier call in this process with the same key has ended its turn. */
  async turn(key: string): Promise<Turn> {
    if (typeof key !== "string" || key.trim() === "" || key.length > LONGEST_KEY) {
      throw new LedgerError("bad_input", `an idempotency key is text of 1 to ${LONGEST_KEY} characters`);
    }
    const id = this.ledger.crypto
      .sha256(`shio-request-v1\0${canonicalJson([await this.idOfLedger(), key])}`)
      .slice(0, 32);
    const before = this.turns.get(id);
    let release = (): void => undefined;
    const ended = new Promise<void>((resolve) => {
      release = resolve;
    });
    this.turns.set(id, ended);
    await before;
    const end = (): void => {
      if (this.turns.get(id) === ended) this.turns.delete(id);
      release();
    };
    return { id, earlier: () => this.earlier(id), end };
  }

  private async earlier(id: string): Promise<Earlier | null> {
    const { ledger } = this;
    const found = parseDecision(id, await ledger.store.entriesOf(id));
    if (found.last === null) return null;
    if (!isRecorded(found)) {
      throw new LedgerError(
        "unknown",
        `UNKNOWN: the first request with this key, decision ${id}, was about to call ${found.intents.join(", ")}, and has no record`,
        "If it is still under way, try again. Otherwise find out whether the action happened, and use a new key.",
      );
    }
    return ledger.retrying(found, async (decision) => ({ decision, ...(await readOpened(ledger, decision)) }));
  }

  private idOfLedger(): Promise<string> {
    this.ledgerId ??= this.readId().catch((error) => {
      this.ledgerId = undefined;
      throw error;
    });
    return this.ledgerId;
  }

  private async readId(): Promise<string> {
    await this.ledger.ready();
    for await (const [line] of this.ledger.store.entries()) {
      if (line === undefined) continue;
      const entry = parseEntry(line);
      if (entry.kind === "start") return entry.ledger;
      break;
    }
    throw damaged("the ledger has no start entry");
  }
}
