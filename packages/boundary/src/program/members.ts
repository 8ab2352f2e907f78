import { type Diagnostic, type Span, suggest } from "@shio/parser";
import { walk } from "../tree/walk.ts";
import { type CheckedProgram, inReadingOrder } from "./check.ts";
import { LEFT_OUT } from "./imports.ts";
import { importOf, type Unit } from "./unit.ts";

interface Use {
  module: string;
  member: string;
  span: Span;
}

/** Finds names that a standard module does not have. Modules load on demand, so this is a step of its own. */
export async function checkMembers(
  program: CheckedProgram,
  membersOf: (module: string) => Promise<readonly string[]>,
): Promise<Diagnostic[]> {
  const diagnostics = [...program.diagnostics];
  const reported = new Set(diagnostics.map(({ file, span }) => `${file.path} ${span.start}`));
  for (const unit of program.units) {
    for (const { module, member, span } of usesIn(unit)) {
      const members = (await membersOf(module)).filter((name) => !LEFT_OUT.has(`${module}.${name}`));
      const instead = LEFT_OUT.get(`${module}.${member}`);
      if (members.includes(member) || reported.has(`${unit.file.path} ${span.start}`)) continue;
      const near = suggest(member, members);
      const hint = instead ?? (near ? `Did you mean '${near}'?` : `It has ${members.join(", ")}.`);
      const message = `Shio's '${module}' has no '${member}'`;
      const { start, end } = span;
      diagnostics.push({ severity: "error", code: "bad-import", file: unit.file, span: { start, end }, message, hint });
    }
  }
  return inReadingOrder(diagnostics);
}

function usesIn(unit: Unit): Use[] {
  const uses: Use[] = [];
  for (const statement of unit.module.body) {
    walk(statement, (node) => {
      if (node.kind === "ImportFrom" && unit.imports.get(node)?.kind === "standard") {
        for (const { imported, name } of node.names) uses.push({ module: node.module, member: imported, span: name });
      }
      if (node.kind !== "Attribute" || node.object.kind !== "Name" || node.name === "__name__") return;
      const imported = importOf(unit, unit.names.references.get(node.object)?.variable);
      if (imported?.statement.kind === "Import" && imported.target.kind === "standard") {
        uses.push({ module: imported.target.name, member: node.name, span: node });
      }
    });
  }
  return uses;
}
