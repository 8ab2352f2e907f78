import { type Entry, FORMAT, isSignedBy, toEntry } from "../chain/entry.ts";
import type { Cryptography } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import type { Key } from "../keys/keys.ts";
import type { StoreReader } from "../store/store.ts";
import type { Findings, ProblemWord } from "./findings.ts";
import { type ChainLine, CountedLines } from "./links.ts";
import { Succession } from "./succession.ts";

export interface ChainOptions {
  store: StoreReader;
  crypto: Cryptography;
  /** The keys that you trust. Any one that the ledger has used is enough. */
  keys: Key[];
  /** Check every signature and open every commitment, not only what the chain makes necessary. */
  everySignature?: boolean;
}

/**
 * Checks the links and signatures of a chain in one pass.
 *
 * A valid signature vouches for every entry before it in an unbroken stretch. So one signature is checked where a
 * stretch ends: at a rotation, at a break, and at the head. Where it fails, we walk back to the last one that holds.
 */
export class ChainCheck {
  readonly succession: Succession;
  readonly lines: CountedLines;
  /** The ledger's id. */
  ledger: string | null = null;
  last: ChainLine | undefined;
  signatures = 0;
  private stretchStart = 0;
  private strangeKey: string | undefined;

  constructor(
    private readonly options: ChainOptions,
    private readonly findings: Findings,
  ) {
    this.succession = new Succession(options.crypto, options.keys);
    this.lines = new CountedLines(options.store, options.crypto);
  }

  get size(): number {
    return (this.last?.index ?? -1) + 1;
  }

  /** Hands each chunk of the entries that count to `visit`. */
  async run(visit: (lines: ChainLine[]) => Promise<void> | void): Promise<void> {
    for await (const lines of this.lines) {
      for (const line of lines) {
        const fault = this.linkFault(line);
        if (fault) await this.breakAt(line.index, fault);
        if (typeof line.entry !== "string" && !this.checkKey(line.index, line.entry)) await this.rotateAt(line);
        this.last = line;
      }
      await visit(lines);
    }
    await this.finish();
  }

  private linkFault({ index, entry }: ChainLine): string | undefined {
    if (typeof entry === "string") return `this line ${entry}`;
    if ((entry.kind === "start") !== (index === 0)) return "a ledger has one start entry, and it comes first";
    const before = this.last?.entry;
    if (typeof before === "string") return undefined;
    const expected = before ? before.position + 1 : 0;
    if (entry.position !== expected) {
      return `it has position ${entry.position}, not ${expected}: entries were removed, inserted or reordered`;
    }
    if (entry.previous !== (this.last?.hash ?? null)) {
      return "it does not follow the entry before it: one of the two was edited or replaced";
    }
    return before?.hash_key && before.hash_key !== entry.hash_key ? "it changes the pinned hash key" : undefined;
  }

  private async breakAt(index: number, message: string): Promise<void> {
    await this.endStretch(index);
    this.report("CHAIN BROKEN", index, message);
  }

  /** False for a rotation, which needs more. */
  private checkKey(index: number, entry: Entry): boolean {
    if (this.succession.currentId === undefined) this.start(index, entry);
    if (entry.kind === "rotation") return false;
    const { currentId } = this.succession;
    if (entry.key !== currentId && entry.key !== this.strangeKey) {
      this.report("BAD SIGNATURE", index, `it names key ${entry.key}, but the ledger's key is ${currentId}`);
    }
    this.strangeKey = entry.key === currentId ? undefined : entry.key;
    if (this.options.everySignature && entry.signature !== undefined && !this.isAuthentic(entry)) {
      this.report("BAD SIGNATURE", index, `key ${currentId} did not sign it`);
    }
    return true;
  }

  private start(index: number, entry: Entry): void {
    if (entry.kind === "start") this.ledger = entry.ledger;
    const fault = this.succession.adopt(entry.kind === "start" ? entry : { key: entry.key, public_key: null });
    if (fault) this.report("BAD SIGNATURE", index, fault);
    if (entry.kind !== "start" || entry.format === FORMAT) return;
    // Only a start entry that its key signed is believed to be of another format.
    if (entry.signature !== undefined && this.isAuthentic(entry)) {
      const message = `this ledger has format ${entry.format}, which this version of Shio cannot verify`;
      throw new LedgerError("unsupported", message, "Upgrade Shio.");
    }
    this.report("CHAIN BROKEN", index, `it claims format ${entry.format}, which this version of Shio does not know`);
  }

  private async rotateAt({ index, entry }: ChainLine): Promise<void> {
    if (typeof entry === "string" || entry.kind !== "rotation") return;
    await this.endStretch(index);
    this.signatures += 2;
    const fault = this.succession.rotate(entry);
    if (fault) this.report("BAD SIGNATURE", index, fault);
    this.stretchStart = index + 1;
  }

  /** Checks the stretch that ends just before `end`. */
  private async endStretch(end: number): Promise<void> {
    const start = this.stretchStart;
    this.stretchStart = end;
    if (this.options.everySignature) return;
    const bad: number[] = [];
    for (let index = end - 1; index >= start; index--) {
      // The last entry is the one that was hashed, not a second reading of it.
      const entry = index === this.last?.index ? this.last.entry : toEntry(await this.options.store.entryAt(index));
      if (typeof entry === "string" || entry.signature === undefined) continue;
      if (this.isAuthentic(entry)) break;
      bad.push(index);
    }
    const message = `key ${this.succession.currentId} did not sign it`;
    for (const index of bad.reverse()) this.report("BAD SIGNATURE", index, message);
  }

  private async finish(): Promise<void> {
    await this.endStretch(this.size);
    const entry = this.last?.entry;
    if (typeof entry === "object" && entry.signature === undefined) {
      this.report("BAD SIGNATURE", this.size - 1, "more entries are unsigned than one interrupted write can leave");
    }
    this.findings.problems.push(...this.succession.distrust());
    if (this.lines.unsigned.length > 0) {
      const message = "the ledger ends in unsigned entries, which count for nothing; the next writer removes them";
      this.findings.notes.push({ word: "INTERRUPTED", entry: this.size, message });
    } else if (this.options.store.interrupted) {
      const message = "a write was cut off; all that was durable is counted, and the next writer tidies up";
      this.findings.notes.push({ word: "INTERRUPTED", message });
    }
  }

  /** True as well when the key cannot be checked: the ledger then lacks a trusted key, or a later one vouches. */
  private isAuthentic(entry: Entry): boolean {
    const key = this.succession.current;
    if (!key) return true;
    try {
      this.signatures++;
      return isSignedBy(this.options.crypto, entry, key);
    } catch {
      // It holds a number or a nesting that has no canonical text.
      return false;
    }
  }

  private report(word: ProblemWord, entry: number, message: string): void {
    this.findings.problems.push({ word, entry, message });
  }
}
