import type { Import, ImportFrom, Module, SourceFile } from "@shio/parser";
import type { Names, Variable } from "../names/scope.ts";
import type { Node } from "../tree/walk.ts";

/** One `.shio` file with its names resolved. */
export interface Unit {
  readonly file: SourceFile;
  readonly module: Module;
  readonly names: Names;
  /** An import that could not be found has no entry. */
  readonly imports: Map<Import | ImportFrom, Imported>;
  /** As its surroundings give them. */
  readonly sensitiveKinds: readonly string[];
}

export type Imported =
  | { kind: "standard"; name: string }
  | { kind: "shio"; unit: Unit }
  /** `specifier` is a path from the program's folder, starting with `./` or `../`, or else an npm package's name. */
  | { kind: "host"; specifier: string };

/** A variable, and the file that declares it. */
interface Definition {
  unit: Unit;
  variable: Variable;
}

/** What `name` or `module.name` stands for, following imports of `.shio` files to where it is declared. */
export function definitionOf(unit: Unit, node: Node): Definition | undefined {
  if (node.kind === "Name") return follow(unit, unit.names.references.get(node)?.variable);
  if (node.kind !== "Attribute" || node.object.kind !== "Name") return undefined;
  const imported = importOf(unit, unit.names.references.get(node.object)?.variable);
  if (imported?.statement.kind !== "Import" || imported.target.kind !== "shio") return undefined;
  return follow(imported.target.unit, imported.target.unit.names.top.variables.get(node.name));
}

/** The import that alone binds a variable, if one does. */
export function importOf(
  unit: Unit,
  variable: Variable | undefined,
): { statement: Import | ImportFrom; target: Imported } | undefined {
  const statement = variable?.bindings.length === 1 ? variable.bindings[0] : undefined;
  if (!statement || !("kind" in statement)) return undefined;
  if (statement.kind !== "Import" && statement.kind !== "ImportFrom") return undefined;
  const target = unit.imports.get(statement);
  return target && { statement, target };
}

function follow(unit: Unit, variable: Variable | undefined): Definition | undefined {
  const imported = importOf(unit, variable);
  if (imported?.statement.kind !== "ImportFrom" || imported.target.kind !== "shio") {
    return variable && { unit, variable };
  }
  const original = imported.statement.names.find((entry) => entry.name.id === variable?.name)?.imported ?? "";
  return follow(imported.target.unit, imported.target.unit.names.top.variables.get(original));
}
