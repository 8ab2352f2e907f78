import type { Commands } from "../../command.ts";

export const programCommands: Commands = {
  new: () => import("./new.ts"),
  run: () => import("./run.ts"),
  check: () => import("./check.ts"),
  build: () => import("./build.ts"),
  show: () => import("./show.ts"),
  lsp: () => import("./lsp.ts"),
};
