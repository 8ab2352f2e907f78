import type { RecordedDecision, Statement } from "./chain/kinds.ts";
import { findDecision, isRecorded } from "./chain/lookup.ts";
import { Writer, type WriterOptions } from "./chain/writer.ts";
import type { Cryptography, RandomHex } from "./crypto/cryptography.ts";
import { LedgerError } from "./error.ts";
import { fingerprint, type Signer } from "./keys/keys.ts";
import type { SealedRecord } from "./record/body.ts";
import { layOutBody, toRecordText } from "./record/file.ts";
import { recordName, sourceName, vaultName } from "./record/names.ts";
import { Vaults } from "./record/vault.ts";
import type { Recorder, Stored } from "./recorder.ts";
import { Requests, type Turn } from "./requests.ts";
import type { FileChange, Store, Tail } from "./store/store.ts";

export interface LedgerOptions extends WriterOptions {
  /** 32 bytes. With it, new vaults are encrypted. */
  vaultKey?: Uint8Array;
}

/** Who made an entry and why, as they typed it. Entries are never erased, so this must hold no customer's data. */
export type Staff = { by: string; reason: string };

/** Touches nothing until it is used. */
export function openLedger(options: LedgerOptions): Ledger {
  return new Ledger(options);
}

export class Ledger implements Recorder {
  readonly signed = true;
  readonly store: Store;
  readonly crypto: Cryptography;
  readonly vaults: Vaults;
  readonly now: () => number;
  readonly randomHex: RandomHex;
  private readonly writer: Writer;
  private readonly requests = new Requests(this);
  /** By hash: the text of each source that is not yet known to be stored. */
  private readonly sources = new Map<string, string>();
  private readonly keptSources = new Set<string>();
  private usedHashKey: Uint8Array | undefined;

  constructor(options: LedgerOptions) {
    this.store = options.store;
    this.crypto = options.crypto;
    this.vaults = new Vaults(options.crypto, options.vaultKey);
    this.now = options.now;
    this.randomHex = options.randomHex;
    this.writer = new Writer(options);
  }

  get signer(): Signer {
    return this.writer.signer;
  }

  ready(): Promise<void> {
    return this.writer.check();
  }

  /** Rejects if the ledger has pinned another hash key. Otherwise the next entry pins this one. */
  async useHashKey(key: Uint8Array): Promise<void> {
    await this.writer.useHashKey(fingerprint(this.crypto, key));
    this.usedHashKey = key;
  }

  async hashKey(): Promise<Uint8Array> {
    if (this.usedHashKey) return this.usedHashKey;
    throw new LedgerError(
      "no_key",
      "a hashed value needs the hash key, and there is none",
      "Set SHIO_HASH_KEY, or call useHashKey.",
    );
  }

  turn(key: string): Promise<Turn> {
    return this.requests.turn(key);
  }

  async keepSource(sha256: string, text: string): Promise<void> {
    if (this.keptSources.has(sha256) || this.sources.has(sha256)) return;
    if (this.crypto.sha256(text) !== sha256) throw new LedgerError("bad_input", `this source's hash is not ${sha256}`);
    this.sources.set(sha256, text);
  }

  async intend({ id, agent }: { id: string; agent: string }, action: string): Promise<void> {
    const statement = { kind: "intent", agent, action } as const;
    const contested = this.requests.isKeyed(id);
    await this.writer.append({ decision: id, contested, write: async () => ({ statement, files: [] }) });
  }

  async record({ body, clear, hashed, vault: items }: SealedRecord): Promise<Stored> {
    const { crypto } = this;
    const file = recordName(body);
    const { canonical, lines } = layOutBody(body);
    const sha256 = crypto.sha256(canonical);
    const vaultText = items && this.vaults.toText(body.id, items, this.randomHex);
    const vault = vaultText && crypto.sha256(vaultText);
    let sources: string[] | undefined;
    const decision = await this.writer.append({
      decision: body.id,
      contested: this.requests.isKeyed(body.id),
      file,
      write: async ({ position, previous, key }, tail) => {
        if (await tail.has(file)) throw new LedgerError("refused", `${file} already exists`);
        const integrity = { position, previous: previous ?? "", sha256, key };
        const content = toRecordText(lines, { clear, hashed, integrity });
        const files: FileChange[] = [{ name: file, content }];
        if (vaultText) files.push({ name: vaultName(file), content: vaultText });
        sources = this.sources.size > 0 ? await this.addSources(files, tail) : undefined;
        const record = crypto.sha256(content);
        const oversight = { roles: body.signoff?.roles, settlements: body.settlements?.length };
        return { statement: { kind: "decision", file, body: sha256, record, vault, sources, ...oversight }, files };
      },
    });
    for (const source of sources ?? []) this.markKept(source);
    return { file, position: decision.last, entered: isRecorded(decision) ? { ledger: this, decision } : undefined };
  }

  /** The one recorded decision whose id starts with `prefix`. */
  decision(prefix: string): Promise<RecordedDecision> {
    return findDecision(this.store, prefix);
  }

  /**
   * Adds an entry about a decision, with the changes to its files. Rejects with `conflict` if the decision has gained
   * an entry since `basis` was read, and with `refused` if the rules of the entry's kind do not allow it.
   */
  async amend(basis: RecordedDecision, statement: Statement, files: FileChange[] = []): Promise<RecordedDecision> {
    const after = await this.writer.append({ decision: basis.id, basis, write: async () => ({ statement, files }) });
    return { ...after, stored: after.stored ?? basis.stored };
  }

  /** Does some work on a decision. Whenever another writer gets in first, it does it again on the decision as it then is. */
  async retrying<Result>(
    decision: RecordedDecision,
    work: (current: RecordedDecision) => Promise<Result>,
  ): Promise<Result> {
    for (let current = decision; ; ) {
      try {
        return await work(current);
      } catch (error) {
        // A file that another writer has just replaced looks tampered with, until its entry is read.
        if (!(error instanceof LedgerError && (error.code === "conflict" || error.code === "tampered"))) throw error;
        await this.writer.check(true);
        const later = await this.decision(current.id);
        if ((later.last ?? 0) <= (current.last ?? 0)) throw error;
        current = later;
      }
    }
  }

  /** From here on only `next` can write. The first key still verifies everything. */
  rotate(next: Signer, { by, reason }: Staff): Promise<void> {
    return this.writer.rotate(next, { by, reason });
  }

  /** How many entries the ledger has, all of them durable. */
  async size(): Promise<number> {
    await this.writer.check(true);
    return this.writer.size;
  }

  async close(): Promise<void> {
    await this.writer.idle();
    await this.store.close();
  }

  /** Adds the sources that the store lacks, and gives their hashes. */
  private async addSources(files: FileChange[], tail: Tail): Promise<string[] | undefined> {
    const added: string[] = [];
    for (const [sha256, content] of this.sources) {
      if (await tail.has(sourceName(sha256))) {
        this.markKept(sha256);
      } else {
        files.push({ name: sourceName(sha256), content });
        added.push(sha256);
      }
    }
    return added.length > 0 ? added : undefined;
  }

  private markKept(sha256: string): void {
    this.sources.delete(sha256);
    this.keptSources.add(sha256);
  }
}
