// A check on a misspelt field fails every time, and the customer is given its reason. So where declarations show that a
// value is of a declared type, only that type's fields can be named.

import { suggest } from "@shio/parser";
import { declaredOf, fieldOf, heldBy, textOf } from "../names/held.ts";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";

const DICT_METHODS = [
  "get",
  "keys",
  "values",
  "items",
  "copy",
  "pop",
  "popitem",
  "clear",
  "update",
  "setdefault",
  "fromkeys",
];

export function checkFields(unit: Unit, report: Report): void {
  let added: Set<string> | undefined;
  const visit = (node: Node): void => {
    if (node.kind !== "Attribute" && node.kind !== "Subscript") return;
    const name = node.kind === "Attribute" ? node.name : textOf(node.index);
    const declared = name === undefined ? undefined : declaredOf(heldBy(unit, node.object));
    if (
      name === undefined ||
      !declared ||
      fieldOf(declared, name) ||
      (node.kind === "Attribute" && name.startsWith("_"))
    )
      return;
    added ??= addedKeys(unit);
    if (added.has(name) || (node.kind === "Attribute" && DICT_METHODS.includes(name))) return;
    const fields = declared.declaration.fields.map((field) => field.name.id);
    const near = suggest(name, fields);
    const hint = near ? `Did you mean '${near}'?` : `It has ${fields.join(", ")}.`;
    report("unknown-field", node, `${declared.declaration.name.id} has no field '${name}'`, hint);
  };
  for (const statement of unit.module.body) walk(statement, visit);
}

/** Such a value is also a dict, which the file may give more keys. */
function addedKeys({ module }: Unit): Set<string> {
  const keys: (string | null | undefined)[] = [];
  const visit = (node: Node): void => {
    for (const target of node.kind === "Assign" ? node.targets : [])
      if (target.kind === "Subscript") keys.push(textOf(target.index));
    if (
      node.kind !== "Call" ||
      node.callee.kind !== "Attribute" ||
      !["update", "setdefault"].includes(node.callee.name)
    )
      return;
    const [first] = node.args;
    keys.push(textOf(first), ...node.keywords.map(({ name }) => name));
    if (first?.kind === "Dict") keys.push(...first.entries.map(({ key }) => textOf(key ?? undefined)));
  };
  for (const statement of module.body) walk(statement, visit);
  return new Set(keys.flatMap((key) => key ?? []));
}
