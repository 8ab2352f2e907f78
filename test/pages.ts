import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.ts";

const NOT_OURS = /^(\.|(node_modules|dist|generated|records|shio-traces|shio-train)$)/;

/** The repository's files with this ending, as `[path, text]`. */
export function filesEnding(ending, folder = "") {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder + entry.name;
    if (entry.isDirectory()) return NOT_OURS.test(entry.name) ? [] : filesEnding(ending, `${path}/`);
    return path.endsWith(ending) ? [[path, readFileSync(join(ROOT, path), "utf8")]] : [];
  });
}

/** A page's fenced blocks. One has a `file` if the line before it is that name in backticks and a colon. */
export function blocksOf(page) {
  return Array.from(page.matchAll(/(?:^`([\w./-]+)`:\n\n)?^```([\w-]*) ?(\w*)\n(.*?)^```/gms), (match) => {
    const [, file, language, mark, text] = match;
    return { file, language, mark, text, line: page.slice(0, match.index).split("\n").length };
  });
}
