import type { Cryptography, RandomHex, Recorder } from "@shio/ledger";
import type { Network } from "@shio/models";
import type { Policies } from "@shio/policy";
import type { Understudy } from "./rehearsal/understudy.ts";

/** All that a program takes from the machine that it runs on. */
export interface Platform {
  crypto: Cryptography;
  randomHex: RandomHex;
  /** Also the clock and the environment. */
  network: Network;
  files: Files;
  /** Where the program lies, for its records to say. */
  folder?: string;
  argv: readonly string[];
  /** Takes what the program prints, line ends included. */
  print(text: string): void;
  /** Takes one line that says why a model gave no answer. */
  warn(message: string): void;
  /** Calls `action` if nothing is left that could settle a promise, unless the returned function is called first. */
  onStall?(action: () => void): () => void;
  /** The host's tracer, if it has one now. */
  tracer?(): Tracer | undefined;
}

/** Starts the span of a run, within whatever the host is doing. Undefined if the run is not to be traced. */
export type Tracer = (name: string, attributes: Attributes) => Span | undefined;

export interface Span {
  child(name: string, kind: "internal" | "client", attributes: Attributes): Span | undefined;
  /** With an `error.type`, the span has failed. */
  end(attributes: Attributes): void;
}

export type Attributes = Record<string, string | number | boolean | undefined>;

/** Each throws an Error that says what is wrong. Its `code`, such as `ENOENT`, picks the exception that programs see. */
export interface Files {
  readText(path: string): string;
  readBase64(path: string): { base64: string; sha256: string };
  readPdf(path: string): Promise<{ text: string; visibleText: string; hiddenText: string; sha256: string }>;
  /** The paths of the files directly in a folder, sorted. */
  list(folder: string): string[];
  /** A path, taken from the folder of the program. */
  beside(path: string): string;
}

/** What belongs to a run, never to the process. */
export interface Settings {
  /** Null turns recording off. */
  recorder: Recorder | null;
  actor: string | null;
  jurisdiction: string | null;
  /** Without them, every class goes to the vault and there are no tables. */
  policies: Policies | null;
  /** Keeps free text in a vault even for a plain trace. */
  vault: boolean;
  signal: AbortSignal | undefined;
  /** Names the request, so that a retry gets its first decision back. */
  idempotencyKey?: string | undefined;
  /** Present in a rehearsal. */
  understudy?: Understudy | undefined;
}
