import type { Commands } from "../../command.ts";

export const recordCommands: Commands = {};
