// A check on a misspelt field fails every time, and the customer is given its reason. So where declarations show that a
// value is of a declared type, only that type's fields can be named.

import { suggest } from "@shio/parser";
import { declaredOf, fieldOf, heldBy, textOf } from "../names/held.ts";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";

export function checkFields(unit: Unit, dictMethods: ReadonlySet<string>, report: Report): void {
  let added: Set<string> | undefined;
  const visit = (node: Node): void => {
    if (node.kind !== "Attribute" && node.kind !== "Subscript") return;
    const name = node.kind === "Attribute" ? node.name : textOf(node.index);
    if (name === undefined) return;
    // A private attribute has an error of its own.
    if (node.kind === "Attribute" && (name.startsWith("_") || dictMethods.has(name))) return;
    const declared = declaredOf(heldBy(unit, node.object));
    if (!declared || fieldOf(declared, name)) return;
    added ??= addedKeys(unit);
    if (added.has(name)) return;
    const fields = declared.declaration.fields.map((field) => field.name.id);
    const near = suggest(name, fields);
    const hint = near ? `Did you mean '${near}'?` : `It has ${fields.join(", ")}.`;
    report("unknown-field", node, `${declared.declaration.name.id} has no field '${name}'`, hint);
  };
  for (const statement of unit.module.body) walk(statement, visit);
}

/** Such a value is also a dict, which the file may give more keys. */
function addedKeys({ module }: Unit): Set<string> {
  const keys = new Set<string>();
  const visit = (node: Node): void => {
    for (const key of keysAddedBy(node)) if (typeof key === "string") keys.add(key);
  };
  for (const statement of module.body) walk(statement, visit);
  return keys;
}

function keysAddedBy(node: Node): (string | null | undefined)[] {
  if (node.kind === "Assign") {
    return node.targets.filter((target) => target.kind === "Subscript").map(({ index }) => textOf(index));
  }
  if (node.kind !== "Call" || node.callee.kind !== "Attribute") return [];
  if (node.callee.name !== "update" && node.callee.name !== "setdefault") return [];
  const [first] = node.args;
  const entries = first?.kind === "Dict" ? first.entries : [];
  return [
    textOf(first),
    ...node.keywords.map(({ name }) => name),
    ...entries.map(({ key }) => textOf(key ?? undefined)),
  ];
}
