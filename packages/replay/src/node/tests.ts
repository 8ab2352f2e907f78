import { statSync } from "node:fs";
import type { CheckedProgram } from "@shio/boundary";
import { compileSources, toImage } from "@shio/loader";
import { findPrograms, folderOf, hostsOf, type LoadOptions, sourcesAt, toPlatform } from "@shio/loader/node";
import { Stage } from "@shio/runtime";
import { runCases, type TestOptions, type TestReport } from "../cases/run.ts";

const ENDING = ".test.shio";

/** The test files in a folder and below it, the one beside a program, or the file itself. */
export function findTests(path: string): string[] {
  if (statSync(path).isDirectory()) return findPrograms(path).filter((file) => file.endsWith(ENDING));
  return [path.endsWith(ENDING) ? path : path.replace(/\.shio$/, ENDING)];
}

export async function testFile(
  path: string,
  options: TestOptions & Pick<LoadOptions, "print" | "warn">,
): Promise<TestReport> {
  const { stage, program } = await openStage(path, options);
  return runCases(stage, program, options);
}

/** Loads a program with its real host code, for rehearsals. */
export async function openStage(
  path: string,
  options: Pick<LoadOptions, "print" | "warn">,
): Promise<{ stage: Stage; program: CheckedProgram }> {
  const compiled = compileSources(sourcesAt(path));
  const image = toImage(compiled, await hostsOf(folderOf(path), compiled.hostModules));
  return { stage: await Stage.open(image, toPlatform(folderOf(path), options)), program: compiled.checked };
}
