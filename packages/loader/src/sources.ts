import { type CheckedProgram, checkMembers, checkProgram } from "@shio/boundary";
import { type CompiledProgram, compileProgram } from "@shio/compiler";
import { type Diagnostic, renderDiagnostic, SourceFile } from "@shio/parser";
import {
  DICT_METHODS,
  GLOBAL_NAMES,
  loadModule,
  MODULE_NAMES,
  type ModuleBody,
  type ProgramImage,
  SENSITIVE_KINDS,
} from "@shio/runtime";
import { starNames } from "@shio/values";

/** A program's files. Paths are relative to the entry's folder, with `/` between their parts. */
export interface Sources {
  entry: string;
  /** Undefined when there is no such file. */
  read(path: string): string | undefined;
  exists?(path: string): boolean;
  hasPackage?(name: string): boolean;
}

/** The host code that a compiled program imports. */
export type Hosts = Pick<ProgramImage, "hostFiles" | "hostModules">;

export class CompileError extends Error {
  override readonly name = "CompileError";

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(renderDiagnostic).join("\n"));
  }
}

/** Checks a program, and runs nothing. */
export function checkSources(sources: Sources): CheckedProgram {
  const source = (path: string): SourceFile | undefined => {
    const text = sources.read(path);
    return text === undefined ? undefined : new SourceFile(path, text);
  };
  const entry = source(sources.entry);
  if (!entry) throw new Error(`there is no file ${sources.entry}`);
  return checkProgram(entry, {
    globals: GLOBAL_NAMES,
    standardModules: MODULE_NAMES,
    dictMethods: DICT_METHODS,
    sensitiveKinds: SENSITIVE_KINDS,
    starNames,
    source,
    exists: (path) => sources.exists?.(path) ?? false,
    hasPackage: (name) => sources.hasPackage?.(name) ?? false,
  });
}

/** A checked program's errors, with those that only the standard modules, once loaded, can show. */
export function allErrors(program: CheckedProgram): Promise<Diagnostic[]> {
  return checkMembers(program, async (name) => [...(await loadModule(name)).members.keys()]);
}

/** Throws a `CompileError` that holds every error. */
export function compileSources(sources: Sources): CompiledProgram {
  const checked = checkSources(sources);
  if (checked.diagnostics.length > 0) throw new CompileError(checked.diagnostics);
  return compileProgram(checked);
}

/** As `compileSources`, and also refuses a name that a standard module does not have. */
export async function compileWithModules(sources: Sources): Promise<CompiledProgram> {
  const checked = checkSources(sources);
  const errors = await allErrors(checked);
  if (errors.length > 0) throw new CompileError(errors);
  return compileProgram(checked);
}

export function toImage(program: CompiledProgram, hosts: Hosts = { hostFiles: [], hostModules: [] }): ProgramImage {
  const modules = program.modules.map(({ file, lines }) => {
    const code = lines.map(({ text }) => text).join("\n");
    const body: ModuleBody = new Function(`"use strict"; return (${code});`)();
    return { file: file.path, text: file.text, body };
  });
  return { regulated: program.checked.regulated, modules, standardModules: program.standardModules, ...hosts };
}
