export type { Kind, ToolDeclaration } from "@shio/runtime";
export { GateDenied, GateHeld, type Held } from "./errors.ts";
export { type Gate, type GateOptions, openGate } from "./gate.ts";
export { type McpOptions, relayMcp } from "./mcp/relay.ts";
