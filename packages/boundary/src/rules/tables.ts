// `in_force` answers for the date of a decision, so it has no place outside one. A regulated program spells out each
// table's name, so that all it depends on can be seen without running it.

import type { Name } from "@shio/parser";
import { textOf } from "../names/held.ts";
import { isGlobal } from "../names/scope.ts";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, walk } from "../tree/walk.ts";

export interface TableUse {
  /** Null when it is not a literal. */
  table: string | null;
  /** The names that are read from it, as far as the source shows. */
  keys: string[];
  /** It is also handed on, or indexed by a variable, so that more may be read. */
  isOpen: boolean;
  at: Name;
}

export function checkTables(unit: Unit, regulated: boolean, report: Report): void {
  for (const { table, at } of tableUses(unit)) {
    const owner = unit.names.references.get(at)?.scope.nearest("agent", "function", "main", "module")?.kind;
    if (owner === "module" || owner === "main") {
      const message = "in_force() goes by the date of a decision, and here there is none";
      report("misplaced", at, message, "Call it inside the agent.");
    } else if (regulated && table === null) {
      const message = "a regulated program names its tables with plain strings";
      report("bad-table", at, message, 'Write in_force("Name of the table").');
    }
  }
}

export function tableUses(unit: Unit): TableUse[] {
  const { references } = unit.names;
  const mentions = [...references.keys()].filter((name) => isGlobal(unit.names, name, "in_force"));
  if (mentions.length === 0) return [];
  const parents = new Map<Node, Node | null>();
  for (const statement of unit.module.body) walk(statement, (node, parent) => parents.set(node, parent));
  return mentions.map((at) => {
    const call = parents.get(at);
    if (call?.kind !== "Call" || call.callee !== at) return { table: null, keys: [], isOpen: true, at };
    const holder = parents.get(call);
    const target = holder?.kind === "Assign" ? holder.targets[0] : undefined;
    const variable = target?.kind === "Name" ? references.get(target)?.variable : undefined;
    const isAlias = variable?.bindings.length === 1;
    const uses = isAlias ? [...references].filter(([, use]) => use.variable === variable && !use.binds) : [[call]];
    const keys = uses.map(([node]) => keyOf(node && parents.get(node)));
    const known = [...new Set(keys.filter((key) => key !== null))];
    return { table: textOf(call.args[0]) ?? null, keys: known, isOpen: keys.includes(null), at };
  });
}

function keyOf(node: Node | null | undefined): string | null {
  if (node?.kind === "Attribute") return node.name;
  return node?.kind === "Subscript" ? (textOf(node.index) ?? null) : null;
}
