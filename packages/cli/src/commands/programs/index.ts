import type { Commands } from "../../command.ts";

export const programCommands: Commands = {};
