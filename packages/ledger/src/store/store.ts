/** A line of the chain, as its exact bytes without the line end. */
export interface StoredEntry {
  position: number;
  line: Uint8Array;
}

/** Entries, and the files that they vouch for. All of it becomes durable together, or none of it counts. */
export interface Batch {
  lines: string[];
  /** By name within the store. Null content deletes the file. */
  files: { name: string; content: string | null }[];
}

/** What a writer sees while it alone may append. */
export interface Tail {
  last: StoredEntry | null;
  entriesOf(decision: string): Promise<StoredEntry[]>;
}

/** Enough to verify a ledger. Nothing here writes. */
export interface StoreReader {
  /** Streams the chain from its start, a chunk at a time. */
  entries(): AsyncIterable<StoredEntry[]>;
  /** Null when there is no such file. */
  read(name: string): Promise<Uint8Array | null>;
  names(): AsyncIterable<string[]>;
}

/** Keeps exact bytes. Chain, sealing and sign-off logic stay outside it. */
export interface Store extends StoreReader {
  /** The ids of the decisions that start with `prefix`. */
  find(prefix: string): Promise<string[]>;
  entriesOf(decision: string): Promise<StoredEntry[]>;
  /** Calls `build` with every other writer kept out, and resolves once its batch is durable. */
  append(build: (tail: Tail) => Promise<Batch>): Promise<void>;
  close(): Promise<void>;
}
