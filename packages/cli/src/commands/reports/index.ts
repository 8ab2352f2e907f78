import type { Commands } from "../../command.ts";

export const reportCommands: Commands = {
  explain: () => import("./explain.ts"),
  evidence: () => import("./evidence.ts"),
  monitor: () => import("./monitor.ts"),
  console: () => import("./console.ts"),
};
