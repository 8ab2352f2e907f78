export type { DeskOptions } from "./desk.ts";
export { type Console, startConsole } from "./server.ts";
