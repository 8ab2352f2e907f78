import type { Steps, Value } from "@shio/values";
import type { SettleBlock } from "./oversight/settlement.ts";

/** A compiled program, ready to start. */
export interface ProgramImage {
  regulated: boolean;
  /** In the order that they load; the entry is last. */
  modules: readonly { file: string; text: string; body: ModuleBody }[];
  standardModules: readonly string[];
  hostModules: readonly (readonly [specifier: string, load: () => Promise<object>])[];
  /** Every local file behind the host modules. */
  hostFiles: readonly { file: string; sha256: string }[];
}

/** One file, as the compiler writes it. */
export type ModuleBody = (kernel: object, link: Link) => Steps<LoadedModule>;

export interface Link {
  global(name: string): Value;
  module(kind: "standard" | "shio" | "host", name: string): Value;
  settle(block: SettleBlock): void;
}

export interface LoadedModule {
  names: [name: string, value: Value | undefined][];
  main: (() => Steps) | null;
}
