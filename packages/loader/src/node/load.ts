import { fileURLToPath } from "node:url";
import {
  type Ending,
  type HostAgent,
  type ProgramImage,
  runProgram,
  type Source,
  sourceFromFile,
  startProgram,
} from "@shio/runtime";
import { compileWithModules, toImage } from "../sources.ts";
import { nodeFiles } from "./files.ts";
import { hostsOf, registerHooks } from "./hosts.ts";
import { type CallOptions, type LoadOptions, settingsFrom, toPlatform } from "./options.ts";
import { folderOf, sourcesAt } from "./program-files.ts";

export type AgentFunction<Inputs = Record<string, unknown>> = HostAgent<Inputs, CallOptions>;

/** What a host may pass for a `Source` parameter. */
export type SourceInput = Source | { name: string; text: string };

/**
 * Compiles a program, runs its top level (not its `main`) and gives its agents.
 *
 *     const { handle } = await load<"handle">("inbox.shio");
 *     await handle({ email: { name: "mail", text }, llm: ollama("qwen3:8b") });
 */
export async function load<Name extends string = string>(
  file: string | URL,
  options: LoadOptions = {},
): Promise<Record<Name, AgentFunction>> {
  const path = toPath(file);
  return startProgram(await imageAt(path), toPlatform(folderOf(path), options), settingsFrom(options));
}

/** What `shio run` does. */
export async function run(file: string | URL, options: LoadOptions = {}): Promise<Ending> {
  const path = toPath(file);
  return runProgram(await imageAt(path), toPlatform(folderOf(path), options), settingsFrom(options)());
}

/** Starts a module that `shio build` wrote. */
export function link(
  folder: URL,
  image: ProgramImage,
  options: LoadOptions = {},
): Promise<Record<string, AgentFunction>> {
  if (image.hostFiles.length > 0) registerHooks();
  return startProgram(image, toPlatform(fileURLToPath(folder), options), settingsFrom(options));
}

/** A text file, a PDF or an image, by the ending of its name. */
export function readSource(file: string | URL, name?: string): Promise<Source> {
  return sourceFromFile(nodeFiles("."), toPath(file), name);
}

async function imageAt(path: string): Promise<ProgramImage> {
  const program = await compileWithModules(sourcesAt(path));
  return toImage(program, await hostsOf(folderOf(path), program.hostModules));
}

function toPath(file: string | URL): string {
  return typeof file === "string" ? file : fileURLToPath(file);
}
