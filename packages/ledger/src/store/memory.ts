import { toBytes, toText } from "../crypto/bytes.ts";
import type { Data } from "../crypto/cryptography.ts";
import { LEDGER_FILE } from "../record/names.ts";
import { decisionOf, isCutOff } from "./lines.ts";
import type { Batch, Store, Tail } from "./store.ts";

const CHUNK = 256;

/** A ledger in memory: for tests, for a browser, and to verify a folder where there is no file system. */
export class MemoryStore implements Store {
  readonly interrupted: boolean = false;
  private readonly lines: string[] = [];
  private readonly files = new Map<string, Uint8Array>();
  private readonly byDecision = new Map<string, string[]>();
  private turn: Promise<unknown> = Promise.resolve();

  /** Starts from the files of a folder, by their names within it, such as `ledger.jsonl` and `vault/….json`. */
  constructor(folder: Iterable<readonly [name: string, content: Data]> = []) {
    for (const [name, content] of folder) {
      if (name !== LEDGER_FILE) {
        this.files.set(name, toBytes(content));
        continue;
      }
      const lines = toText(content).split("\n");
      this.interrupted = isCutOff(lines.at(-1)?.trim() ?? "");
      if (this.interrupted) lines.pop();
      for (const line of lines) if (line.trim() !== "") this.add(line.trim());
    }
  }

  /** The files of a folder that holds this ledger. */
  toFolder(): Map<string, Uint8Array> {
    return new Map([[LEDGER_FILE, toBytes(this.lines.map((line) => `${line}\n`).join(""))], ...this.files]);
  }

  async *entries(from = 0): AsyncIterable<string[]> {
    const end = this.lines.length;
    for (let at = from; at < end; at += CHUNK) yield this.lines.slice(at, Math.min(at + CHUNK, end));
  }

  async entryAt(index: number): Promise<string> {
    return this.lines[index] ?? "";
  }

  async read(names: string[]): Promise<(Uint8Array | null)[]> {
    return names.map((name) => this.files.get(name) ?? null);
  }

  async *names(): AsyncIterable<string[]> {
    yield [...this.files.keys()];
  }

  async find(prefix: string, limit: number): Promise<string[]> {
    return [...this.byDecision.keys()].filter((id) => id.startsWith(prefix)).slice(0, limit);
  }

  async entriesOf(decision: string): Promise<string[]> {
    return [...(this.byDecision.get(decision) ?? [])];
  }

  async moved(): Promise<boolean> {
    return true;
  }

  append(build: (tail: Tail) => Promise<Batch>): Promise<void> {
    const appended = this.turn.then(async () => this.apply(await build(this.tail())));
    this.turn = appended.catch(() => undefined);
    return appended;
  }

  async close(): Promise<void> {
    await this.turn;
  }

  private tail(): Tail {
    return {
      last: this.lines.at(-1) ?? null,
      entriesOf: (decision) => this.entriesOf(decision),
      has: async (name) => this.files.has(name),
    };
  }

  private apply({ lines, files }: Batch): void {
    for (const { name, content } of files) {
      if (content === null) this.files.delete(name);
      else this.files.set(name, toBytes(content));
    }
    for (const line of lines) this.add(line);
  }

  private add(line: string): void {
    this.lines.push(line);
    const id = decisionOf(line);
    if (id) this.byDecision.set(id, [...(this.byDecision.get(id) ?? []), line]);
  }
}
