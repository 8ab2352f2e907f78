export { type Platform, runProgram, type Settings, startProgram } from "@shio/runtime";
export { allErrors, CompileError, checkSources, compileSources, type Hosts, type Sources, toImage } from "./sources.ts";
