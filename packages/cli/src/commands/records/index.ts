import type { Commands } from "../../command.ts";

export const recordCommands: Commands = {
  keygen: () => import("./keygen.ts"),
  vaultkey: () => import("./vaultkey.ts"),
  verify: () => import("./verify.ts"),
  anchor: () => import("./anchor.ts"),
  prove: () => import("./prove.ts"),
  rotate: () => import("./rotate.ts"),
  erase: () => import("./erase.ts"),
  hold: () => import("./hold.ts"),
  export: () => import("./export.ts"),
  schema: () => import("./schema.ts"),
};
