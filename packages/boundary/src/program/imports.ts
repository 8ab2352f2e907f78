import { type Import, type ImportFrom, type SourceFile, suggest } from "@shio/parser";
import type { Report } from "../report.ts";
import type { Imported, Unit } from "./unit.ts";

/** What a program can reach. Paths are relative to the program's folder, with `/` between their parts. */
export interface Surroundings {
  globals: ReadonlySet<string>;
  standardModules: readonly string[];
  /** What a value of a declared type has besides its fields. */
  dictMethods: ReadonlySet<string>;
  /** The kinds of a tool's parameter whose values the gate traces to the request or a trusted tool. */
  sensitiveKinds: readonly string[];
  /** What `import *` brings from a module; undefined unless it is one of Python's standard modules. */
  starNames(module: string): readonly string[] | undefined;
  /** Undefined when there is no such file. */
  source(path: string): SourceFile | undefined;
  exists(path: string): boolean;
  hasPackage(name: string): boolean;
}

type Found = Exclude<Imported, { kind: "shio" }> | { kind: "shio"; file: SourceFile };

const HOST_ENDINGS = [".ts", ".mts", ".js", ".mjs"];
const FILES = "Outside an agent, use read_file(path), list_files(folder) or Source(name, path=path).";
const HOST = "Do this in a TypeScript file beside the program, and import that.";

/** Python's modules that Shio leaves out. An npm package of the same name is never taken for one. */
const THE_SHIO_WAY = new Map<string, string>([
  ...["pathlib", "glob", "shutil", "tempfile"].map((name): [string, string] => [name, FILES]),
  ["os", `In main, env("NAME") reads the environment. ${FILES}`],
  ["sys", "The arguments are in argv, and exit(status) ends main."],
  ["argparse", "The arguments are in argv."],
  ["time", "Use datetime.datetime.now(), which is journalled."],
  ["dataclasses", "Declare a 'type'."],
  ["pydantic", "Declare a 'type'."],
  ["enum", 'Declare a choice in a type: kind: "a" | "b".'],
  ["abc", "Declare a 'type'."],
  ["fractions", "Use decimal.Decimal, or keep the numerator and denominator as ints."],
  ["calendar", "Use datetime."],
  ["contextlib", "Write try and finally."],
  ...["logging", "pprint", "warnings", "traceback"].map((name): [string, string] => [name, "Use print(...)."]),
  ...["asyncio", "threading", "concurrent", "multiprocessing"].map((name): [string, string] => [
    name,
    "Host promises are awaited for you. Outside an agent, parallel(fn, items) runs a batch.",
  ]),
  ...["random", "uuid", "secrets"].map((name): [string, string] => [
    name,
    "Draw the value in a TypeScript function marked lookup(fn), so that it is journalled.",
  ]),
  ...["requests", "urllib", "http", "socket", "subprocess", "sqlite3", "hashlib", "base64", "email", "pickle"].map(
    (name): [string, string] => [name, HOST],
  ),
  ...["inspect", "importlib", "builtins", "ctypes", "gc", "types"].map((name): [string, string] => [
    name,
    "Shio is a closed language, with no reflection.",
  ]),
]);

/** What people often import from a standard module, and Shio leaves out. */
export const LEFT_OUT = new Map<string, string>([
  ...["getcontext", "setcontext", "localcontext", "Context"].map((name): [string, string] => [
    `decimal.${name}`,
    'Arithmetic always keeps 28 digits. Round with amount.quantize(Decimal("0.01"), rounding=ROUND_HALF_UP).',
  ]),
  ...["cache", "lru_cache"].map((name): [string, string] => [`functools.${name}`, "Keep the results in a dict."]),
  ...["wrap", "fill", "shorten"].map((name): [string, string] => [`textwrap.${name}`, HOST]),
]);

/** Looks in this order: a standard module, a `.shio` file, a host file, an npm package. */
export function findImport(
  statement: Import | ImportFrom,
  importer: SourceFile,
  around: Surroundings,
  report: Report,
): Found | undefined {
  const { module } = statement;
  if (around.standardModules.includes(module)) return { kind: "standard", name: module };
  const isPath = /^\.\.?\//.test(module);
  const stem = joinPath(importer.path, isPath ? module : module.replaceAll(".", "/"));
  const file = around.source(stem.endsWith(".shio") ? stem : `${stem}.shio`);
  if (file) return { kind: "shio", file };
  const endings = HOST_ENDINGS.some((ending) => stem.endsWith(ending)) ? [""] : HOST_ENDINGS;
  const host = endings.map((ending) => stem + ending).find((path) => around.exists(path));
  if (host) return { kind: "host", specifier: host.startsWith("../") ? host : `./${host}` };
  const instead = THE_SHIO_WAY.get(module.split(".")[0] ?? "");
  if (!isPath && !instead && around.hasPackage(module)) return { kind: "host", specifier: module };
  if (instead) report("bad-import", statement, `Python's '${module}' is not available in Shio`, instead);
  else reportMissing(statement, stem, around, report);
  return undefined;
}

export function checkImportedNames(statement: Import | ImportFrom, target: Imported, report: Report): void {
  if (statement.kind === "Import") {
    if (statement.module.startsWith(`${statement.name.id}.`)) {
      const hint = `Write 'import ${statement.module} as name', or 'from ${statement.module} import name'.`;
      report("bad-import", statement, "a dotted import needs a name", hint);
    }
    return;
  }
  if (target.kind === "shio") checkExports(statement, target.unit, report);
  for (const { imported, name } of target.kind === "standard" ? statement.names : []) {
    const instead = LEFT_OUT.get(`${statement.module}.${imported}`);
    if (instead) report("bad-import", name, `'${statement.module}.${imported}' is not available in Shio`, instead);
  }
}

function checkExports(statement: ImportFrom, from: Unit, report: Report): void {
  const exported = from.names.top.variables;
  for (const { imported, name } of statement.names) {
    if (exported.has(imported)) continue;
    const near = suggest(imported, [...exported.keys()]);
    const hint = near ? `Did you mean '${near}'?` : "Only top-level names can be imported.";
    report("bad-import", name, `${from.file.path} has no '${imported}'`, hint);
  }
}

function reportMissing(statement: Import | ImportFrom, stem: string, around: Surroundings, report: Report): void {
  if (around.exists(stem.endsWith(".py") ? stem : `${stem}.py`)) {
    const hint = "Rename it to .shio if it is plain logic, or write it in TypeScript if it reaches the outside.";
    report("bad-import", statement, `'${statement.module}' is a Python file, which Shio cannot import`, hint);
    return;
  }
  const near = suggest(statement.module, around.standardModules);
  const hint = near
    ? `Did you mean '${near}'?`
    : "Put a .shio, .ts or .js file of that name here, or install the package.";
  report("bad-import", statement, `there is no module '${statement.module}'`, hint);
}

/** `relative`, taken from the folder that holds the file `from`. */
function joinPath(from: string, relative: string): string {
  const parts = from.split("/").slice(0, -1);
  for (const part of relative.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}
