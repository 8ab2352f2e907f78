import { pathToFileURL } from "node:url";
import { compileSources, toImage } from "@shio/loader";
import { type AgentFunction, gateSources, type LoadOptions, link } from "@shio/loader/node";
import type { ProgramImage } from "@shio/runtime";

export type GateAgents = Record<"plan_request" | "judge_call", AgentFunction>;

let image: ProgramImage | undefined;

/** The agents of gate.shio, which is compiled once. */
export function startGateProgram(options: LoadOptions): Promise<GateAgents> {
  image ??= toImage(compileSources(gateSources()));
  return link(pathToFileURL("."), image, options) as Promise<GateAgents>; // As gate.shio defines them.
}
