import type { Cryptography, RandomHex } from "../crypto/cryptography.ts";
import { LedgerError } from "../error.ts";
import type { Signer } from "../keys/keys.ts";
import type { FileChange, Store, Tail } from "../store/store.ts";
import { BatchBuilder, type Head, toHead } from "./batch.ts";
import {
  BATCH_LIMIT,
  type DecisionEntry,
  damaged,
  endorsedMessage,
  FORMAT,
  isSignedBy,
  type Link,
  parseDecision,
  parseEntry,
  toEntry,
  toLine,
} from "./entry.ts";
import { advance, type Decision, newDecision, type Statement } from "./kinds.ts";

export interface WriterOptions {
  store: Store;
  signer: Signer;
  crypto: Cryptography;
  /** Milliseconds since 1970. */
  now(): number;
  randomHex: RandomHex;
}

/** One entry that is waiting for its place in the chain. */
export interface Draft {
  decision: string;
  /** The decision as it was read, for an entry about one that is not being made by this writer. */
  basis?: Decision;
  /** Another writer may have begun a decision with the same id, in which case this entry fails with `conflict`. */
  contested?: boolean;
  /** A name that `write` will ask the tail about. */
  file?: string;
  /** Called with other writers kept out, perhaps more than once. If it throws, only this entry is left out. */
  write(link: Link, tail: Tail): Promise<{ statement: Statement; files: FileChange[] }>;
}

interface Waiting {
  draft: Draft;
  resolve(decision: Decision): void;
  reject(error: unknown): void;
}

type Staged = { waiting: Waiting } & ({ decision: Decision } | { error: unknown });

const ANSWERS_AT_ONCE = 4;

/** Appends entries. All that wait when the store's turn comes share one signature and one flush. */
export class Writer {
  /** The fingerprint of the hash key, which the next entry pins if none is pinned yet. */
  private hashKey: string | undefined;
  signer: Signer;
  /** The last head that this writer made or authenticated. */
  private head: Head | null = null;
  private healthy = false;
  private checking: Promise<void> | undefined;
  private draining: Promise<void> | undefined;
  private readonly answering = new Set<Promise<void>>();
  private readonly queue: Waiting[] = [];
  /** Decisions that have stated an intent here and are not yet recorded. */
  private readonly underWay = new Map<string, Decision>();

  constructor(private readonly options: WriterOptions) {
    this.signer = options.signer;
  }

  /** How many entries the ledger had when this writer last looked. */
  get size(): number {
    return (this.head?.position ?? -1) + 1;
  }

  /** Rejects unless this writer could append now. Starts the ledger if there is none. */
  async check(force = false): Promise<void> {
    if (force) return this.commit(async () => undefined);
    if (this.healthy && !(await this.options.store.moved())) return;
    this.checking ??= this.check(true).finally(() => {
      this.checking = undefined;
    });
    return this.checking;
  }

  async useHashKey(fingerprint: string): Promise<void> {
    await this.check(true);
    checkHashKey(this.head?.hashKey ?? this.hashKey, fingerprint);
    this.hashKey = fingerprint;
  }

  /** Resolves, once the entry is durable, to the decision as it then stands. */
  append(draft: Draft): Promise<Decision> {
    return new Promise((resolve, reject) => {
      this.queue.push({ draft, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  /** Hands the ledger to a new key, in an entry that both keys sign. */
  async rotate(next: Signer, staff: { by: string; reason: string }): Promise<void> {
    const { id, publicKey } = next.key;
    if (publicKey === null) {
      throw new LedgerError("refused", "the new key must be an Ed25519 key, or the first key could not vouch for it");
    }
    if (id === this.signer.key.id) throw new LedgerError("refused", "the new key is the one already in use");
    await this.commit(async (batch) => {
      const entry = { ...batch.nextLink(), kind: "rotation" as const, key: id, public_key: publicKey, ...staff };
      batch.add({ ...entry, endorsement: await this.signer.sign(endorsedMessage(this.options.crypto, entry)) });
    }, next);
    this.signer = next;
  }

  async idle(): Promise<void> {
    while (this.draining || this.answering.size > 0) await Promise.all([this.draining, ...this.answering]);
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) await this.commitWaiting();
    this.draining = undefined;
  }

  private async commitWaiting(): Promise<void> {
    let results: Staged[] = [];
    try {
      await this.commit(async (batch, tail) => {
        results = await this.stageWaiting(batch, tail);
      });
    } catch (error) {
      // Only those in the batch can have been stored.
      const isInDoubt = error instanceof LedgerError && error.code === "unknown";
      for (const waiting of this.queue.splice(0, isInDoubt ? results.length : Infinity)) waiting.reject(error);
      return;
    }
    this.queue.splice(0, results.length);
    for (const result of results) {
      if ("error" in result) continue;
      if (result.decision.stored) this.underWay.delete(result.decision.id);
      else this.underWay.set(result.decision.id, result.decision);
    }
    const answered = this.answer(results).finally(() => this.answering.delete(answered));
    this.answering.add(answered);
  }

  /**
   * Callers that were all answered at once would all come back at once, and leave the store idle while they decide.
   * Answered a few at a time, the first of them are being stored while the last are still at work.
   */
  private async answer(results: Staged[]): Promise<void> {
    const { store } = this.options;
    for (const [index, result] of results.entries()) {
      if (store.pause && index > 0 && index % ANSWERS_AT_ONCE === 0) await store.pause();
      if ("error" in result) result.waiting.reject(result.error);
      else result.waiting.resolve(result.decision);
    }
  }

  /** It changes nothing but the batch, since the store may ask for the batch again. */
  private async stageWaiting(batch: BatchBuilder, tail: Tail): Promise<Staged[]> {
    const taken = this.queue.slice(0, BATCH_LIMIT);
    await tail.expect?.(
      taken.flatMap(({ draft }) => (isShared(draft) ? draft.decision : [])),
      taken.flatMap(({ draft }) => draft.file ?? []),
    );
    const staged = new Map<string, Decision>();
    const results: Staged[] = [];
    for (const waiting of taken) {
      if (batch.full) break;
      try {
        results.push({ waiting, decision: await this.stage(waiting.draft, batch, tail, staged) });
      } catch (error) {
        // The store has failed, and not this entry.
        if (error instanceof LedgerError && error.code === "storage") throw error;
        results.push({ waiting, error });
      }
    }
    return results;
  }

  private async stage(draft: Draft, batch: BatchBuilder, tail: Tail, staged: Map<string, Decision>): Promise<Decision> {
    const { decision: id, basis } = draft;
    const known = basis ?? staged.get(id) ?? this.underWay.get(id) ?? newDecision(id);
    const before = staged.get(id) ?? (isShared(draft) ? parseDecision(id, await tail.entriesOf(id)) : known);
    if (known.last !== before.last) {
      throw new LedgerError("conflict", `decision ${id} gained an entry while this one was made`, "Try again.");
    }
    const link = batch.nextLink();
    const { statement, files } = await draft.write(link, tail);
    const entry: DecisionEntry = Object.assign(link, statement, { decision: id, prior: before.last });
    const after = advance(before, entry);
    if (typeof after === "string") throw new LedgerError("refused", `decision ${id} ${after}`);
    // A decision's own entry is made of hashes. Any other holds what a caller gave, and can never be taken back.
    const fault = entry.kind === "decision" ? entry : toEntry(toLine(entry));
    if (typeof fault === "string") throw new LedgerError("bad_input", `this ${entry.kind} entry ${fault}`);
    batch.add(entry, files, before.stored !== null && files.length > 0);
    staged.set(id, after);
    return after;
  }

  private async commit(fill: (batch: BatchBuilder, tail: Tail) => Promise<void>, signer?: Signer): Promise<void> {
    let head = this.head;
    try {
      await this.options.store.append(async (tail) => {
        const batch = this.startBatch(tail);
        await fill(batch, tail);
        const signed = await batch.sign(signer ?? this.signer);
        head = batch.head;
        return signed;
      });
    } catch (error) {
      this.healthy = false;
      throw error;
    }
    this.head = head;
    this.healthy = true;
  }

  private startBatch(tail: Tail): BatchBuilder {
    const { crypto, now, randomHex } = this.options;
    const { id, publicKey } = this.signer.key;
    const head = tail.last === null ? null : this.authenticate(tail.last);
    if ((head?.position ?? -1) + 1 < this.size) {
      throw damaged("the ledger has lost entries since this process last wrote to it");
    }
    checkHashKey(head?.hashKey, this.hashKey);
    const common = { time: new Date(now()).toISOString(), key: id, hash_key: head?.hashKey ?? this.hashKey };
    const batch = new BatchBuilder(crypto, head, common);
    if (head) return batch;
    batch.add({ ...batch.nextLink(), kind: "start", format: FORMAT, ledger: randomHex(16), public_key: publicKey });
    return batch;
  }

  /** Our signature will vouch for all before it, so we build only on what our own key signed. */
  private authenticate(line: string): Head {
    if (line === this.head?.line) return this.head;
    const entry = parseEntry(line);
    const { key } = this.signer;
    if (entry.key !== key.id) {
      const hint = "Set SHIO_SIGNING_KEY to this ledger's current key, or use another folder.";
      throw new LedgerError("wrong_key", `this ledger is signed with key ${entry.key}, not with ${key.id}`, hint);
    }
    if (!isSignedBy(this.options.crypto, entry, key)) throw damaged("the ledger's last entry has a bad signature");
    return toHead(this.options.crypto, entry);
  }
}

/** Whether other writers may have entries about the draft's decision. */
function isShared({ basis, contested }: Draft): boolean {
  return basis !== undefined || contested === true;
}

function checkHashKey(pinned: string | undefined, offered: string | undefined): void {
  if (!pinned || !offered || pinned === offered) return;
  const hint = "Set SHIO_HASH_KEY to the key that this ledger's hashed values were made with.";
  throw new LedgerError("wrong_key", `this ledger's hash key is ${pinned}, not ${offered}`, hint);
}
