import { isObject, type Json } from "../json.ts";
import type { CheckItem } from "./body.ts";

const NAMING_KEYS = ["$error", "status", "action", "decision", "outcome"];

/** A word in capitals, which may be followed by more, or one word in small letters. Other text could be about a person. */
const NAME = /^(?:[A-Z][A-Z_-]{1,31}(?=\s|:|$)|[a-z][a-z_-]{1,31}$|[A-Z]\w*Error$|Undecided$)/;

/** The word that an encoded outcome goes by, for counting: that of a string, or of a dict's status or action. */
export function outcomeName(outcome: Json): string {
  if (Array.isArray(outcome)) return "a list";
  if (typeof outcome === "boolean" || outcome === null) return outcome === null ? "None" : outcome ? "True" : "False";
  const word = isObject(outcome)
    ? NAMING_KEYS.map((key) => outcome[key]).find((value) => typeof value === "string")
    : outcome;
  return (typeof word === "string" && NAME.exec(word.trim())?.[0]) || "other";
}

/** The word for what came of a check. */
export function verdictOf({ kind, passed, skipped, undetermined }: CheckItem): string {
  if (skipped) return "skipped";
  if (undetermined) return "undetermined";
  if (kind === "when") return passed ? "true" : "false";
  return passed ? "passed" : "failed";
}
