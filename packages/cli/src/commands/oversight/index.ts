import type { Commands } from "../../command.ts";

export const oversightCommands: Commands = {
  signoff: () => import("./signoff.ts"),
  settle: () => import("./settle.ts"),
  reasons: () => import("./reasons.ts"),
};
