import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { project, ROOT } from "./project.ts";

export const HOME = join(ROOT, "examples", "usecases");
const FIELDS = ["customers", "engineering", "finance", "insurance", "legal", "supply", "workflows"];
export const NAMES = FIELDS.flatMap((field) =>
  readdirSync(join(HOME, field)).flatMap((file) =>
    /(?<!\.test)\.shio$/.test(file) ? `${field}/${file.slice(0, -5)}` : [],
  ),
);
export const sourceOf = (name) => readFileSync(join(HOME, `${name}.shio`), "utf8");

/** A folder with a file whose `ALL` holds each use case's cases, by its name. */
export function withAllCases(file, rest) {
  const imports = NAMES.map((name, index) => `from "./usecases/${name}.test" import cases as cases${index}\n`);
  const all = NAMES.map((name, index) => `"${name}": cases${index}`);
  const folder = project({ [file]: `${imports.join("")}ALL = {${all.join(", ")}}\n${rest}` });
  symlinkSync(HOME, folder.path("usecases"), "junction");
  return folder;
}
