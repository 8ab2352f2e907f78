import { type Name, suggest } from "@shio/parser";
import type { Report } from "../report.ts";
import type { Scope } from "./scope.ts";

const CLOSED = "Shio is a closed language, with no reflection: name the value that you need.";

/** Python's built-ins that Shio leaves out, and what to write. */
const UNAVAILABLE = new Map<string, string>([
  ...["eval", "exec", "compile", "locals", "globals", "vars", "dir", "breakpoint", "__import__", "__builtins__"].map(
    (name): [string, string] => [name, CLOSED],
  ),
  ...["setattr", "delattr", "super", "property", "classmethod", "staticmethod"].map((name): [string, string] => [
    name,
    "Shio has no classes: keep data in a dict, or declare a 'type'.",
  ]),
  ...["bytes", "bytearray", "memoryview", "complex"].map((name): [string, string] => [
    name,
    "Do this work in a TypeScript file and import it.",
  ]),
  ["open", "Outside an agent, write read_file(path) or Source(name, path=path). To write a file, import host code."],
  ["input", "Take the value from argv in main, or as an agent's parameter."],
  ["id", "Compare with 'is', or give each value a key of its own."],
  ["__file__", 'Write beside("name") for a path next to this program.'],
]);

const HABITS = new Map<string, string>([
  ["true", "Write True."],
  ["false", "Write False."],
  ["null", "Write None."],
  ["undefined", "Write None."],
  ["console", "Write print(...)."],
  ["checks", "'checks' exists only inside an agent."],
]);

export function isUnavailable(name: string): boolean {
  return UNAVAILABLE.has(name);
}

export function reportUnknown(name: Name, scope: Scope, globals: Iterable<string>, report: Report): void {
  const instead = UNAVAILABLE.get(name.id);
  if (instead) {
    report("unavailable-name", name, `'${name.id}' is not available in Shio`, instead);
    return;
  }
  const near = suggest(name.id, [...visibleNames(scope), ...globals]);
  const hint = HABITS.get(name.id) ?? (near ? `Did you mean '${near}'?` : "Define or import it before you use it.");
  report("unknown-name", name, `'${name.id}' is not defined`, hint);
}

function visibleNames(scope: Scope | null): string[] {
  return scope ? [...scope.variables.keys(), ...visibleNames(scope.parent)] : [];
}
