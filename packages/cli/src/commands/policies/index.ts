import type { Commands } from "../../command.ts";

export const policyCommands: Commands = {
  policy: () => import("./policy.ts"),
  audit: () => import("./audit.ts"),
  migrate: () => import("./migrate.ts"),
  retention: () => import("./retention.ts"),
};
