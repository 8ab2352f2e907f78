import { toObject } from "../json.ts";

/** Whether text after the last line end is part of an entry, and not a whole entry that only lacks its line end. */
export function isCutOff(rest: string): boolean {
  return rest !== "" && toObject(rest) === undefined;
}

/** The decision that an entry is about. */
export function decisionOf(line: string): string | undefined {
  // Inside a JSON string the quotes would be escaped, so only the field matches.
  return /"decision"\s*:\s*"([0-9a-f]{32})"/.exec(line)?.[1];
}
