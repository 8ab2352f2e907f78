import { closeSync, constants, existsSync, fstatSync, lstatSync, openSync } from "node:fs";
import { resolve } from "node:path";
import { LEDGER_FILE } from "../../record/names.ts";
import { decisionOf } from "../../store/lines.ts";
import type { Reader } from "../../store/store.ts";
import { Column } from "../../verify/column.ts";
import { CAUTIOUS, codeOf, isDirectory, listNames, readFile, SUBFOLDERS, WORK, withFile } from "./files.ts";
import { type Frame, isLost, readFrames, unapplied } from "./frames.ts";
import { IdIndex } from "./id-index.ts";
import { JOBS } from "./jobs.ts";
import { type Lines, lineAt, splitLines, streamLines } from "./lines.ts";
import { folderThread } from "./thread.ts";

export const WRITE_AHEAD = `${WORK}/write-ahead`;

/** What is durable in the write-ahead file and not yet in its place. */
interface Pending {
  /** Where it starts in `ledger.jsonl`. Infinite when nothing is pending. */
  offset: number;
  lines: Lines;
  files: Map<string, Buffer | null>;
}

/** Reads a folder of records. It never writes, takes no lock, and follows no name out of the folder. */
export class FolderReader implements Reader {
  readonly folder: string;
  interrupted = false;
  protected readonly ledgerPath: string;
  protected index: IdIndex | undefined;
  private knownPending: Pending | undefined;
  private copies: Map<string, Buffer | null> | undefined;
  /** Where each streamed entry starts, and where the last one ends. */
  private readonly starts = new Column(Float64Array);

  constructor(folder: string) {
    this.folder = resolve(folder);
    this.ledgerPath = `${this.folder}/${LEDGER_FILE}`;
  }

  async *entries(from = 0): AsyncIterable<string[]> {
    if (!lstatSync(this.ledgerPath, { throwIfNoEntry: false })?.isFile()) return;
    const fd = openSync(this.ledgerPath, constants.O_RDONLY | CAUTIOUS);
    try {
      const { pending, size } = this.survey(fd);
      const start = this.starts.get(from);
      this.interrupted = pending.lines.texts.length > 0;
      let count = from;
      const note = (lines: Lines): string[] => {
        for (const offset of lines.starts) this.starts.set(count++, offset);
        this.starts.set(count, lines.end);
        this.interrupted ||= lines.cutOff;
        return lines.texts;
      };
      for (const lines of streamLines(fd, start, Math.min(size, pending.offset))) yield note(lines);
      const unseen = pending.lines.starts.findIndex((offset) => offset >= start);
      const { texts, starts } = pending.lines;
      if (unseen >= 0) yield note({ ...pending.lines, texts: texts.slice(unseen), starts: starts.slice(unseen) });
    } finally {
      closeSync(fd);
    }
  }

  async entryAt(index: number): Promise<string> {
    const start = this.starts.get(index);
    const { texts, starts } = this.pending().lines;
    return texts[starts.indexOf(start)] ?? withFile(this.ledgerPath, (fd) => lineAt(fd, start)) ?? "";
  }

  async read(names: string[]): Promise<(Uint8Array | null)[]> {
    const { files } = this.pending();
    const isBarred = this.barredNames();
    return names.map((name) => {
      const found = isBarred(name) ? null : readFile(`${this.folder}/${name}`);
      // A frame only fills a gap. If it could stand in for other content, a forged one would hide an edit.
      const pending = files.size > 0 ? files.get(name) : undefined;
      return pending && isLost(found, pending) ? pending : found;
    });
  }

  async hashes(names: string[]): Promise<(string | null)[]> {
    const isBarred = this.barredNames();
    const allowed = names.map((name) => (isBarred(name) ? null : name));
    return (
      (await folderThread.offer(names.length, "hashFiles", this.folder, allowed)) ??
      JOBS.hashFiles(this.folder, allowed)
    );
  }

  async *names(): AsyncIterable<string[]> {
    if (!existsSync(this.folder)) return;
    for (const prefix of ["", ...SUBFOLDERS.map((name) => `${name}/`)]) {
      if (prefix !== "" && !isDirectory(`${this.folder}/${prefix.slice(0, -1)}`)) continue;
      try {
        yield* listNames(`${this.folder}/${prefix}`, prefix);
      } catch (error) {
        // Vaults are for their owner alone. Whoever asks to read one is told so.
        if (prefix === "" || codeOf(error) !== "EACCES") throw error;
      }
    }
  }

  willRestore(name: string): boolean {
    this.copies ??= toPending(this.frames()).files;
    const copy = this.copies.get(name);
    return copy ? isLost(readFile(`${this.folder}/${name}`), copy) : false;
  }

  async find(prefix: string, limit: number): Promise<string[]> {
    return [...this.search(prefix, limit).keys()].slice(0, limit);
  }

  async entriesOf(decision: string): Promise<string[]> {
    return this.search(decision, 1).get(decision) ?? [];
  }

  /** It holds nothing open. */
  async close(): Promise<void> {}

  /** For a writer, which has put everything in its place. */
  protected clearPending(): void {
    if (this.knownPending?.offset !== Number.POSITIVE_INFINITY) this.knownPending = toPending([]);
  }

  /** Tests for names within a subfolder that is absent, or is only a link. */
  private barredNames(): (name: string) => boolean {
    const barred = SUBFOLDERS.filter((name) => !isDirectory(`${this.folder}/${name}`)).map((name) => `${name}/`);
    return (name) => barred.some((prefix) => name.startsWith(prefix));
  }

  private search(prefix: string, limit: number): Map<string, string[]> {
    const { offset, lines } = this.pending();
    const found =
      withFile(this.ledgerPath, (fd) => {
        this.index ??= new IdIndex(this.folder, fd);
        return this.index.search(fd, Math.min(fstatSync(fd).size, offset), prefix, limit);
      }) ?? new Map<string, string[]>();
    for (const line of lines.texts) {
      const id = decisionOf(line);
      if (id?.startsWith(prefix)) found.set(id, [...(found.get(id) ?? []), line]);
    }
    return found;
  }

  private pending(): Pending {
    this.knownPending ??= withFile(this.ledgerPath, (fd) => this.survey(fd).pending) ?? toPending([]);
    return this.knownPending;
  }

  /** Frames are read before the size, so that one which a live writer has just dropped is found in the ledger. */
  private survey(ledger: number): { pending: Pending; size: number } {
    const frames = this.frames();
    const { size } = fstatSync(ledger);
    this.knownPending = toPending(unapplied(frames, ledger, size) ?? []);
    return { pending: this.knownPending, size };
  }

  private frames(): Frame[] {
    if (!isDirectory(`${this.folder}/${WORK}`)) return [];
    try {
      return withFile(`${this.folder}/${WRITE_AHEAD}`, (fd) => readFrames(fd, 0, fstatSync(fd).size).frames) ?? [];
    } catch (error) {
      // It holds vaults, so only its owner may read it.
      if (codeOf(error) === "EACCES") return [];
      throw error;
    }
  }
}

function toPending(frames: Frame[]): Pending {
  const offset = frames[0]?.offset ?? Number.POSITIVE_INFINITY;
  return {
    offset,
    lines: splitLines(Buffer.concat(frames.map(({ lines }) => lines)), offset),
    files: new Map(frames.flatMap(({ files }) => files.map(({ name, content }) => [name, content]))),
  };
}
