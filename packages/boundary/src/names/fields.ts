import type { Module, Name, Signoff } from "@shio/parser";
import { walk } from "../tree/walk.ts";
import type { Scope } from "./scope.ts";

/** The names that a file gives to the keys of its dicts and the fields of its types. */
export function writtenKeys(module: Module): Set<string> {
  const keys = new Set<unknown>();
  for (const statement of module.body) {
    walk(statement, (node) => {
      if (node.kind === "Dict") for (const { key } of node.entries) keys.add(key?.kind === "Constant" && key.value);
      if (node.kind === "Subscript") keys.add(node.index.kind === "Constant" && node.index.value);
      if (node.kind === "Type") for (const { name } of node.fields) keys.add(name.id);
      const isDict = node.kind === "Call" && node.callee.kind === "Name" && node.callee.id === "dict";
      if (isDict) for (const { name } of node.keywords) keys.add(name);
    });
  }
  return new Set([...keys].filter((key) => typeof key === "string"));
}

/**
 * The names in a sign-off's condition that stand for fields of the outcome. A field hides a variable only if the program
 * itself writes that key, so a key that a model made up cannot stand in for a limit. It never hides a reading.
 */
export function fieldsNamedIn(
  { condition }: Signoff,
  around: Scope,
  keys: ReadonlySet<string>,
  globals: ReadonlySet<string>,
): Name[] {
  const fields: Name[] = [];
  if (!condition) return fields;
  const called = new Set<string>();
  walk(condition, (node, parent) => {
    if (node.kind !== "Name") return;
    if (parent?.kind === "Call" && parent.callee === node) called.add(node.id);
    const role = around.find(node.id)?.role ?? (globals.has(node.id) ? "global" : undefined);
    if (role === undefined || (role !== "reading" && keys.has(node.id))) fields.push(node);
  });
  return fields.filter(({ id }) => !called.has(id));
}
