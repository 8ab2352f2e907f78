export { LedgerError } from "@shio/ledger";
export { type Decision, lookup, type ReplayRequest, replay, ShioError } from "@shio/runtime";
export { CompileError } from "../sources.ts";
export { type Built, build } from "./build.ts";
export {
  type Decisions,
  type DecisionsOptions,
  openDecisions,
  type Settled,
  type SignoffOptions,
  type Standing,
} from "./decisions.ts";
export { isFile } from "./files.ts";
export { findPrograms } from "./folders.ts";
export { hostsOf } from "./hosts.ts";
export { findProgram, keptSources } from "./kept.ts";
export { type AgentFunction, link, load, readSource, run, type SourceInput } from "./load.ts";
export { anthropic, fromAiSdk, ollama, openaiCompat } from "./models.ts";
export type { CallOptions, LoadOptions } from "./options.ts";
export { toPlatform } from "./options.ts";
export { folderOf, gateSources, sourcesAt } from "./program-files.ts";
