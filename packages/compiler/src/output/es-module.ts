import { addMapping, GenMapping, setSourceContent, toEncodedMap } from "@jridgewell/gen-mapping";
import type { CompiledModule, CompiledProgram } from "../compile.ts";
import { literal } from "../emit/context.ts";
import { agentsOf } from "./declarations.ts";

export interface ModuleOptions {
  /** What the module imports `link` from. */
  runtime: string;
  /** The program's folder, as an import path from where the module will lie, without a final `/`. */
  folder: string;
  /** The host files that the program imports, as its records will name them. */
  hostFiles: readonly { file: string; sha256: string }[];
  /** How the module should import a host module. */
  hostSpecifier(specifier: string): string;
}

/** An ES module that exports the program's agents, and as its default the program itself. */
export function toEsModule(program: CompiledProgram, options: ModuleOptions): { code: string; map: string } {
  const map = new GenMapping();
  const code = [
    `import { link } from ${literal(options.runtime)};`,
    "",
    `const program = await link(new URL(${literal(`${options.folder}/`)}, import.meta.url), {`,
    `  regulated: ${program.checked.regulated},`,
    `  standardModules: ${literal(program.standardModules)},`,
    `  hostFiles: ${literal(options.hostFiles)},`,
    "  hostModules: [",
    ...program.hostModules.map(
      (name) => `    [${literal(name)}, () => import(${literal(options.hostSpecifier(name))})],`,
    ),
    "  ],",
    "  modules: [",
  ];
  for (const module of program.modules) appendModule(code, map, module, `${options.folder}/${module.file.path}`);
  code.push("  ],", "});", "", "export default program;");
  for (const [index, { name }] of agentsOf(program.checked.entry).entries()) {
    code.push(`const agent${index} = program[${literal(name.id)}];`, `export { agent${index} as ${name.id} };`);
  }
  return { code: `${code.join("\n")}\n`, map: JSON.stringify(toEncodedMap(map)) };
}

function appendModule(code: string[], map: GenMapping, { file, lines }: CompiledModule, source: string): void {
  setSourceContent(map, source, file.text);
  code.push(`    { file: ${literal(file.path)}, text: ${literal(file.text)}, body:`);
  for (const { text, origin } of lines) {
    code.push(`      ${text}`);
    if (origin === null) continue;
    const { line, column } = file.locate(origin);
    addMapping(map, { generated: { line: code.length, column: 0 }, source, original: { line, column: column - 1 } });
  }
  code.push("    },");
}
