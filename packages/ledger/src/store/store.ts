/** By name within the store. Null content deletes the file. */
export interface FileChange {
  name: string;
  content: string | Uint8Array | null;
  /** It only adds to what the file held, so a store need not destroy the earlier copy. */
  grows?: boolean;
}

/** Entries, and the files that they vouch for. All of it becomes durable together, or none of it counts. */
export interface Batch {
  /** The last one is signed. */
  lines: string[];
  files: FileChange[];
  /** It replaces or deletes files. When the append resolves, the store holds no copy of what they held. */
  rewrites: boolean;
}

/** What a writer sees while it alone may append. */
export interface Tail {
  last: string | null;
  entriesOf(decision: string): Promise<string[]>;
  has(name: string): Promise<boolean>;
  /** Says what is about to be asked, for a store that can find it all out in one step. */
  expect?(decisions: string[], names: string[]): Promise<void>;
}

/** Enough to verify a ledger. Nothing here writes. An entry is its exact text, without the line end. */
export interface StoreReader {
  /** Streams the chain as it now stands, a chunk at a time. `from` is 0 or at most the count streamed before. */
  entries(from?: number): AsyncIterable<string[]>;
  /** One of the entries that were streamed, by its place in the stream. */
  entryAt(index: number): Promise<string>;
  /** Null where there is no such file. */
  read(names: string[]): Promise<(Uint8Array | null)[]>;
  /** The SHA-256 of each file, more cheaply than by `read`. It may give null for one that `read` would find. Calls may overlap. */
  hashes?(names: string[]): Promise<(string | null)[]>;
  /** Streams the names of the files beside the chain. */
  names(): AsyncIterable<string[]>;
  /** Whether the last stream met a write that was cut off. */
  readonly interrupted: boolean;
  /** Whether this file is as a power cut can leave it, and the next writer will restore it. */
  willRestore?(name: string): boolean;
}

/** Finds decisions without reading the chain. It may use an index, so verifying never relies on it. */
export interface StoreFinder {
  /** Up to `limit` ids of decisions that start with `prefix`. */
  find(prefix: string, limit: number): Promise<string[]>;
  entriesOf(decision: string): Promise<string[]>;
}

export interface Reader extends StoreReader, StoreFinder {
  close(): Promise<void>;
}

/** Keeps exact bytes. Chain, sealing and sign-off logic stay outside it. */
export interface Store extends Reader {
  /** Whether the chain may have been changed by others since this store's last append. Cheap. */
  moved(): Promise<boolean>;
  /**
   * Calls `build` with every other writer kept out, and resolves once its batch, which may be empty, is durable.
   * It may call `build` again, once it knows that the batch before was not stored.
   */
  append(build: (tail: Tail) => Promise<Batch>): Promise<void>;
  /** For a store whose server or thread can work while this one does: resolves once it has been able to attend to that. */
  pause?(): Promise<void>;
}
