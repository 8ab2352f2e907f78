import type { ImportFrom, Module } from "@shio/parser";
import type { Report } from "../report.ts";
import { statementsIn, walk } from "../tree/walk.ts";

/** Rewrites each `from module import *` as an import of those of the module's names that the file mentions. */
export function expandStars(
  module: Module,
  starNames: (module: string) => readonly string[] | undefined,
  report: Report,
): void {
  const stars: ImportFrom[] = [];
  const mentioned = new Set<string>();
  for (const statement of module.body) {
    walk(statement, (node) => {
      if (node.kind === "Name") mentioned.add(node.id);
      if (node.kind === "ImportFrom" && node.star) stars.push(node);
    });
  }
  const topLevel = new Set(stars.length > 0 ? statementsIn(module.body) : []);
  for (const star of stars) {
    const names = starNames(star.module);
    const hint = `List the names: from ${star.module} import a, b.`;
    if (!names) report("bad-import", star, "'import *' takes only one of Python's standard modules", hint);
    else if (!topLevel.has(star)) report("bad-import", star, "'import *' belongs at the top level of a file", hint);
    const span = { start: star.end - 1, end: star.end };
    const used = names?.filter((id) => mentioned.has(id)) ?? [];
    star.names = used.map((id) => ({ imported: id, name: { kind: "Name", id, ...span } }));
  }
}
