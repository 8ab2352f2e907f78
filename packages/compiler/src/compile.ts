import { type CheckedProgram, findAdvisers, findWaiting, type Unit, walk } from "@shio/boundary";
import type { SourceFile } from "@shio/parser";
import { Context } from "./emit/context.ts";
import { moduleFunction } from "./emit/module.ts";
import { type Line, layOut } from "./output/layout.ts";

export interface CompiledProgram {
  readonly checked: CheckedProgram;
  /** In the order that they load; the entry is last. */
  readonly modules: readonly CompiledModule[];
  readonly standardModules: readonly string[];
  readonly hostModules: readonly string[];
}

export interface CompiledModule {
  readonly file: SourceFile;
  /** A JavaScript expression, for the runtime's `ModuleBody`. */
  readonly lines: readonly Line[];
}

/** Turns a program that has no errors into JavaScript. */
export function compileProgram(checked: CheckedProgram): CompiledProgram {
  if (checked.diagnostics.length > 0) throw new Error("a program with errors cannot be compiled");
  const waiting = findWaiting(checked.units);
  const advisers = findAdvisers(checked.units);
  const reraises = checked.units.some(hasBareRaise);
  const compile = (unit: Unit): Line[] =>
    layOut(moduleFunction(new Context(checked, unit, waiting, advisers, reraises)));
  const imports = checked.units.flatMap((unit) => [...unit.imports.values()]);
  return {
    checked,
    modules: checked.units.map((unit) => ({ file: unit.file, lines: compile(unit) })),
    standardModules: [...new Set(imports.flatMap((target) => (target.kind === "standard" ? target.name : [])))],
    hostModules: [...new Set(imports.flatMap((target) => (target.kind === "host" ? target.specifier : [])))],
  };
}

function hasBareRaise({ module }: Unit): boolean {
  let found = false;
  for (const statement of module.body) {
    walk(statement, (node) => {
      found ||= node.kind === "Raise" && node.exception === null;
    });
  }
  return found;
}
