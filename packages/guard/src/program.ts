import { pathToFileURL } from "node:url";
import { GATE } from "@shio/boundary";
import { compileSources, toImage } from "@shio/loader";
import { type AgentFunction, link } from "@shio/loader/node";
import type { ProgramImage } from "@shio/runtime";

export type GateAgents = Record<"plan_request" | "judge_call", AgentFunction>;

let image: ProgramImage | undefined;

/** The agents of gate.shio, which is compiled once. */
export function startGateProgram(): Promise<GateAgents> {
  image ??= toImage(compileSources({ entry: GATE.path, read: (path) => (path === GATE.path ? GATE.text : undefined) }));
  return link(pathToFileURL("."), image) as Promise<GateAgents>; // As gate.shio defines them.
}
