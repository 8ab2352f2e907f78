import { existsSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { RECORD_NAME } from "../../record/names.ts";
import type { Batch, Store, Tail } from "../../store/store.ts";
import { toStorageError } from "./files.ts";
import { flushData } from "./flush.ts";
import { IdIndex, UNINDEXED_BYTES } from "./id-index.ts";
import { lock } from "./lock.ts";
import { FolderReader } from "./reader.ts";
import { Session } from "./session.ts";
import { folderThread } from "./thread.ts";

type Build = (tail: Tail) => Promise<Batch>;

/** Closed when the process runs out of work, so that a folder at rest has an empty write-ahead file. */
const openStores = new Set<FolderStore>();

function closeOpenStores(): void {
  // Closing only tidies: if it fails, the next writer does it.
  for (const store of openStores) store.close().catch(() => undefined);
}

/** A ledger in a folder, which many processes may share. It holds no lock and no timer between appends. */
export class FolderStore extends FolderReader implements Store {
  private session: Session | undefined;
  private turn: Promise<unknown> = Promise.resolve();
  private appending = false;
  /** The runs that start together share one look at the file. */
  private wasStill = false;

  async moved(): Promise<boolean> {
    if (this.appending || this.wasStill) return false;
    if (!this.session || statSync(this.ledgerPath, { throwIfNoEntry: false })?.size !== this.session.size) return true;
    this.wasStill = true;
    process.nextTick(() => {
      this.wasStill = false;
    });
    return false;
  }

  append(build: Build): Promise<void> {
    return this.inTurn(async () => {
      // Lets every decision that is about to finish join this batch.
      await nextTurn();
      await this.locked(async (session) => {
        if (!(await this.attempt(session, build, true))) await this.attempt(session, build, false);
      });
    });
  }

  async pause(): Promise<void> {
    if (folderThread.isRunning) await nextTurn();
  }

  /** Leaves the write-ahead file empty. Nothing is lost if this is never called. */
  override close(): Promise<void> {
    return this.inTurn(async () => {
      try {
        if (this.session?.unsettled && !this.session.isStale()) await this.locked((session) => session.settle());
      } finally {
        this.drop();
      }
    });
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.turn.then(work).catch((error) => {
      throw toStorageError(error, this.folder);
    });
    this.turn = done.catch(() => undefined);
    return done;
  }

  private async locked(work: (session: Session) => Promise<void>): Promise<void> {
    const session = this.session ?? this.open();
    const unlock = await lock(session.lock, this.folder);
    if (session.isStale()) {
      this.drop();
      return this.locked(work);
    }
    try {
      await session.recover();
      this.clearPending();
      this.appending = true;
      await work(session);
    } catch (error) {
      session.forget();
      throw error;
    } finally {
      this.appending = false;
      unlock();
    }
  }

  /** A record's name is all but sure to be free. A hopeful attempt leaves the look to the thread that writes the batch. */
  private async attempt(session: Session, build: Build, isHopeful: boolean): Promise<boolean> {
    const absent: string[] = [];
    const has = async (name: string): Promise<boolean> => {
      if (!isHopeful || !RECORD_NAME.test(name)) return existsSync(`${this.folder}/${name}`);
      absent.push(name);
      return false;
    };
    const batch = await build({ last: session.last, entriesOf: (decision) => this.entriesOf(decision), has });
    await this.keepIndex(session);
    return batch.lines.length === 0 || session.append({ ...batch, absent });
  }

  private async keepIndex({ ledger, size }: Session): Promise<void> {
    if (size - (this.index?.covered ?? 0) < UNINDEXED_BYTES) return;
    // Another writer may have extended it.
    this.index = new IdIndex(this.folder, ledger);
    if (size - this.index.covered < UNINDEXED_BYTES) return;
    await flushData(ledger);
    this.index.extend(ledger, size);
  }

  private open(): Session {
    this.session = new Session(this.folder);
    if (openStores.add(this).size === 1) process.on("beforeExit", closeOpenStores);
    return this.session;
  }

  private drop(): void {
    if (openStores.delete(this) && openStores.size === 0) process.off("beforeExit", closeOpenStores);
    this.session?.close();
    this.session = undefined;
    this.index = undefined;
  }
}
