// The boundary itself: a reading is named only in a check, a `when`, a rule, a `seeing` clause or the head of a `for`.
// Names are already resolved, so a closure cannot hide a use and a shadowing name is not taken for one.

import type { Name, Read } from "@shio/parser";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";
import { type Node, toPath, walk } from "../tree/walk.ts";

const WHERE =
  "A reading can only be looked at in a check, a when, a rule, or a later read's 'seeing' clause; " +
  "write a check or a rule that decides from it.";

const IN_SIGNOFF = "A sign-off is judged on what was decided: have the rule return the value, and name that field.";

export function checkReadings(unit: Unit, report: Report): void {
  const seen = new Set<Name>();
  for (const statement of unit.module.body) {
    walk(statement, (node) => {
      if (node.kind === "Read") for (const name of checkSeeing(node, report)) seen.add(name);
      if (node.kind === "For" && unit.names.heads.has(node)) checkLoopTarget(node.target, report);
      if (node.kind !== "Name" || seen.has(node)) return;
      const reference = unit.names.references.get(node);
      if (reference?.variable.role !== "reading" || reference.binds || reference.scope.seesReadings) return;
      const [where, hint] =
        reference.scope.nearest("function")?.node?.kind === "Signoff"
          ? ["a signoff", IN_SIGNOFF]
          : ["plain code", WHERE];
      report("reading-in-plain-code", node, `'${node.id}' is a model reading and cannot be used in ${where}`, hint);
    });
  }
}

/** Gives the names that the clause shows to the model. */
function checkSeeing(read: Read, report: Report): Name[] {
  if (read.blind && read.seeing.length > 0) {
    report("bad-read", read.name, "a blind read cannot also be 'seeing'", "Keep one of the two.");
  }
  return read.seeing.flatMap((expression) => {
    const path = toPath(expression);
    if (!path)
      report("bad-read", expression, "'seeing' takes names and their fields", "Work this out in a rule first.");
    return path?.root ?? [];
  });
}

function checkLoopTarget(target: Node, report: Report): void {
  walk(target, (node) => {
    if (node.kind !== "Subscript") return true;
    report("reading-in-plain-code", node, "an item of a reading cannot be stored in plain data", "Loop with a name.");
    return false;
  });
}
