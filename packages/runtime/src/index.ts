export type { Decision, HostAgent } from "./host/agent-function.ts";
export { ShioError } from "./host/error.ts";
export { lookup, type ReplayRequest, replay } from "./host/marks.ts";
export type { ModuleBody, ProgramImage } from "./image.ts";
export { sourceFromFile } from "./library/files.ts";
export { GLOBAL_NAMES, MODULE_NAMES } from "./library/globals.ts";
export type { Files, Platform, Settings } from "./platform.ts";
export { type Ending, runProgram, startProgram, startSettler } from "./program.ts";
export { Source } from "./reads/source.ts";
