import type { Commands } from "../../command.ts";

export const replayCommands: Commands = {
  replay: () => import("./replay.ts"),
  test: () => import("./test.ts"),
  train: () => import("./train.ts"),
  label: () => import("./label.ts"),
};
