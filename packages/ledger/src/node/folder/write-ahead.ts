import { fdatasyncSync, fstatSync, ftruncateSync } from "node:fs";
import { readRange, writeRange } from "./files.ts";
import { flushData } from "./flush.ts";
import { encodeFrame, type Frame, lengthOf, PREFIX_BYTES, prefixOf, readFrames } from "./frames.ts";

/** The file grows in zero-filled steps, so that most flushes change no metadata and need no journal commit. */
const STEP_BYTES = 1 << 18;
/** A flush this quick costs less than handing it to another thread. A slower disk must not stall the event loop. */
const QUICK_FLUSH_MS = 1;

type Named = { files: { name: string }[] };

/** The write-ahead file, for the holder of the lock. */
export class WriteAhead {
  /** Where the next frame goes. */
  end = 0;
  /** The files that its frames name. They are not yet known to be durable by themselves. */
  readonly names = new Set<string>();
  private size = 0;
  private lastFlushMs = Number.POSITIVE_INFINITY;
  /** Tells whether another writer has emptied the file since we last held the lock. */
  private firstPrefix = "";

  constructor(readonly fd: number) {}

  /** The frames that others have written since this was last called. */
  catchUp(): Frame[] {
    const firstPrefix = readRange(this.fd, 0, PREFIX_BYTES).toString("latin1");
    if (firstPrefix !== this.firstPrefix) this.forget();
    else if (this.end > 0 && !readRange(this.fd, this.end, this.end + 1)[0]) return [];
    this.size = fstatSync(this.fd).size;
    const { frames, end, torn } = readFrames(this.fd, this.end, this.size);
    if (torn) this.cut(end);
    this.end = end;
    this.firstPrefix = end > 0 ? firstPrefix : "";
    for (const frame of frames) this.note(frame);
    return frames;
  }

  /** Resolves once the frame is durable. If it rejects, the frame is gone. */
  async add(frame: Frame): Promise<void> {
    const bytes = encodeFrame(frame);
    const end = this.end + bytes.length;
    try {
      writeRange(this.fd, this.end, bytes);
      if (end > this.size) this.pad(end, bytes.length < STEP_BYTES / 4 && this.end > 0 ? STEP_BYTES : 0);
      await this.flush();
    } catch (error) {
      this.cut(this.end);
      throw error;
    }
    this.added(prefixOf(bytes), frame);
  }

  /** Takes note of a durable frame that was written at `end`. */
  added(prefix: string, frame: Named): void {
    if (this.end === 0) this.firstPrefix = prefix;
    this.end += lengthOf(prefix);
    this.size = Math.max(this.size, this.end);
    this.note(frame);
  }

  async empty(): Promise<void> {
    this.cut(0);
    this.forget();
    await flushData(this.fd);
  }

  /** The next `catchUp` reads from the start. */
  forget(): void {
    this.end = 0;
    this.firstPrefix = "";
    this.names.clear();
  }

  private async flush(): Promise<void> {
    const start = performance.now();
    if (this.lastFlushMs < QUICK_FLUSH_MS) fdatasyncSync(this.fd);
    else await flushData(this.fd);
    this.lastFlushMs = performance.now() - start;
  }

  private pad(end: number, zeros: number): void {
    writeRange(this.fd, end, Buffer.alloc(zeros));
    this.size = end + zeros;
  }

  private cut(size: number): void {
    ftruncateSync(this.fd, size);
    this.size = size;
  }

  private note({ files }: Named): void {
    for (const { name } of files) this.names.add(name);
  }
}
