export { type CompiledModule, type CompiledProgram, compileProgram } from "./compile.ts";
export { toDeclarations } from "./output/declarations.ts";
export { type ModuleOptions, toEsModule } from "./output/es-module.ts";
