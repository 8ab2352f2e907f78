import { appendFileSync, closeSync, constants, fstatSync, ftruncateSync, mkdirSync, openSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { BATCH_LIMIT, damaged } from "../../chain/entry.ts";
import { toObject } from "../../json.ts";
import { LEDGER_FILE } from "../../record/names.ts";
import { isCutOff } from "../../store/lines.ts";
import { CAUTIOUS, OWNER_ONLY, putFile, readFile, readRange, WORK, writeRange } from "./files.ts";
import { flushData, flushDirectory, flushEarly, flushFiles } from "./flush.ts";
import { type Frame, isLost, toFrame, unapplied } from "./frames.ts";
import { type HopefulBatch, isMistaken } from "./jobs.ts";
import { lineBefore } from "./lines.ts";
import { WRITE_AHEAD } from "./reader.ts";
import { folderThread } from "./thread.ts";
import { WriteAhead } from "./write-ahead.ts";

const LOCK = `${WORK}/lock`;
const WRITE_AHEAD_BYTES = 8 << 20;
const EARLY_BYTES = 5 << 20;

/**
 * A folder's open files, and what one writer knows of them. Every method but `isStale` and `close` needs the lock.
 *
 * A batch is durable once its frame is flushed to the write-ahead file. Its files are then written, and its lines last,
 * with no flush: whoever finds a frame whose lines are not in the ledger finishes the job. Settling flushes all that
 * the frames cover and empties the write-ahead file.
 */
export class Session {
  readonly lock: number;
  readonly ledger: number;
  /** The ledger's size and last entry. The size is -1 while they are unknown. */
  size = -1;
  last: string | null = null;
  private readonly writeAhead: WriteAhead;
  private readonly inodes: [path: string, inode: number][] = [];
  private fresh = true;
  private earlyFlush: Promise<unknown> | undefined;

  constructor(private readonly folder: string) {
    mkdirSync(`${folder}/${WORK}`, { recursive: true });
    this.lock = this.open(LOCK, 0o666);
    this.ledger = this.open(LEDGER_FILE, 0o666);
    this.writeAhead = new WriteAhead(this.open(WRITE_AHEAD, OWNER_ONLY));
  }

  get unsettled(): boolean {
    return this.writeAhead.end > 0;
  }

  /** Whether a file was deleted or replaced, so that what we wrote to it would be lost. */
  isStale(): boolean {
    return this.inodes.some(([path, inode]) => statSync(path, { throwIfNoEntry: false })?.ino !== inode);
  }

  /** Finishes what other writers left undone, and finds the end of the chain. */
  async recover(): Promise<void> {
    const frames = this.writeAhead.catchUp();
    const { size } = fstatSync(this.ledger);
    if (frames.length === 0 && size === this.size) return;
    const pending = unapplied(frames, this.ledger, size);
    if (!pending) throw damaged(`${LEDGER_FILE} has lost or changed entries that ${WRITE_AHEAD} holds`);
    if (this.fresh) await this.restore(frames.slice(0, frames.length - pending.length));
    // Their writer may have died before its flush.
    if (pending.length > 0) await flushData(this.writeAhead.fd);
    for (const frame of pending) await this.apply(frame);
    if (frames.some(({ rewrites }) => rewrites)) await this.settle();
    await this.findEnd();
  }

  /** False, with nothing written, if a file has a name that the batch took to be free. */
  async append(batch: HopefulBatch): Promise<boolean> {
    if (batch.rewrites || this.writeAhead.end > WRITE_AHEAD_BYTES) await this.settle();
    else if (this.writeAhead.end > EARLY_BYTES) this.earlyFlush ??= flushEarly(this.folder, this.writeAhead.names.size);
    const done = batch.rewrites ? null : await this.commitOnThread(batch);
    if (!done && isMistaken(this.folder, batch)) return false;
    const size = done ? done.size : await this.commit(toFrame(batch, this.size));
    // Without a size the batch is durable all the same, so it counts. The next append puts it in place, or fails.
    if (size === null) this.forget();
    else [this.size, this.last] = [size, batch.lines.at(-1) ?? null];
    if (batch.rewrites) await this.settle();
    return true;
  }

  async settle(): Promise<void> {
    await this.earlyFlush;
    this.earlyFlush = undefined;
    await flushFiles(this.folder, [...this.writeAhead.names]);
    await flushData(this.ledger);
    await this.writeAhead.empty();
  }

  /** After a failure: the next `recover` assumes nothing. */
  forget(): void {
    this.size = -1;
    this.writeAhead.forget();
  }

  close(): void {
    for (const fd of [this.lock, this.ledger, this.writeAhead.fd]) closeSync(fd);
  }

  private open(name: string, mode: number): number {
    const path = `${this.folder}/${name}`;
    const fd = openSync(path, constants.O_RDWR | constants.O_CREAT | CAUTIOUS, mode);
    this.inodes.push([path, fstatSync(fd).ino]);
    return fd;
  }

  private async commitOnThread(batch: HopefulBatch): Promise<{ size: number | null } | null> {
    const log = { fd: this.writeAhead.fd, at: this.writeAhead.end };
    const ledger = { fd: this.ledger, at: this.size };
    const done = await folderThread.offer(batch.files.length, "commitBatch", this.folder, batch, log, ledger);
    if (done) this.writeAhead.added(done.prefix, batch);
    return done;
  }

  /** Gives the ledger's new size, or null if the frame could not be put in place. */
  private async commit(frame: Frame): Promise<number | null> {
    await this.writeAhead.add(frame);
    try {
      await this.apply(frame);
      return frame.offset + frame.lines.length;
    } catch (error) {
      if (frame.rewrites) throw error;
      return null;
    }
  }

  private async apply({ offset, lines, files, rewrites }: Frame): Promise<void> {
    for (const { name, content } of files) putFile(this.folder, name, content);
    // `restore` cannot tell an old file from an edited one, so a rewrite is durable before its lines can be.
    if (rewrites)
      await flushFiles(
        this.folder,
        files.map(({ name }) => name),
      );
    writeRange(this.ledger, offset, lines);
  }

  /** A power cut can keep a batch's lines and lose its files. An edited file is left as it is, for `verify` to find. */
  private async restore(applied: Frame[]): Promise<void> {
    for (const { name, content } of applied.flatMap(({ files }) => files)) {
      if (content && isLost(readFile(`${this.folder}/${name}`), content)) putFile(this.folder, name, content);
    }
    // The write-ahead file may be new, and so may the folder, whose parent we may not be allowed to read.
    const parent = flushDirectory(dirname(this.folder)).catch(() => undefined);
    await Promise.all([flushDirectory(`${this.folder}/${WORK}`), flushDirectory(this.folder), parent]);
    this.fresh = false;
  }

  /** An unsigned tail counts for nothing and must never be signed, so it is moved out of the ledger. */
  private async findEnd(): Promise<void> {
    const { size } = fstatSync(this.ledger);
    let end = size;
    let line = lineBefore(this.ledger, end);
    for (let dropped = 0; end > 0 && countsForNothing(line.raw); dropped++) {
      if (dropped === BATCH_LIMIT) throw damaged("more entries are unsigned than one interrupted write can leave");
      end = line.start;
      line = lineBefore(this.ledger, end);
    }
    const unended = end > 0 && !line.raw.endsWith("\n");
    if (end < size) {
      appendFileSync(`${this.folder}/${WORK}/interrupted`, `${readRange(this.ledger, end, size)}\n`);
      ftruncateSync(this.ledger, end);
    }
    if (unended) writeRange(this.ledger, end++, Buffer.from("\n"));
    if (end !== size) await flushData(this.ledger);
    this.size = end;
    this.last = end > 0 ? line.raw.trim() : null;
  }
}

function countsForNothing(raw: string): boolean {
  const text = raw.trim();
  if (text === "" || (!raw.endsWith("\n") && isCutOff(text))) return true;
  const entry = toObject(text);
  return entry !== undefined && entry.signature === undefined && typeof entry.position === "number";
}
