import { relative } from "node:path";
import { toDeclarations, toEsModule } from "@shio/compiler";
import { compileWithModules } from "../sources.ts";
import { hostFilesOf, isLocal, toSlashes } from "./hosts.ts";
import { folderOf, sourcesAt } from "./program-files.ts";

export interface Built {
  code: string;
  map: string;
  declarations: string;
  /** The `.shio` files that went into it, from the program's folder. */
  files: string[];
}

/** The program at `path`, as an ES module that is to be saved at `destination`. */
export async function build(path: string, destination: string): Promise<Built> {
  const program = await compileWithModules(sourcesAt(path));
  const folder = toSlashes(relative(folderOf(destination), folderOf(path)))
    .replace(/^(?!\.\.(\/|$))/, "./")
    .replace(/\/$/, "");
  const { code, map } = toEsModule(program, {
    runtime: "shio",
    folder,
    hostFiles: await hostFilesOf(folderOf(path), program.hostModules),
    hostSpecifier: (specifier) => (isLocal(specifier) ? `${folder}/${specifier.replace(/^\.\//, "")}` : specifier),
  });
  return {
    code,
    map,
    declarations: toDeclarations(program.checked, "shio"),
    files: program.modules.map(({ file }) => file.path),
  };
}
