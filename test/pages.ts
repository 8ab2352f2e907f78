import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./project.ts";

/** The repository's files with one of these endings, committed or not, as `[path, text]`. */
export function filesEnding(...endings) {
  const args = [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    ...endings.map((ending) => `*${ending}`),
  ];
  const paths = execFileSync("git", args, { cwd: ROOT, encoding: "utf8" }).split("\0").filter(Boolean);
  return paths
    .filter((path) => existsSync(join(ROOT, path)))
    .map((path) => [path, readFileSync(join(ROOT, path), "utf8")]);
}

/** A page's fenced blocks. One has a `file` if the line before it is that name in backticks and a colon. */
export function blocksOf(page) {
  return Array.from(page.matchAll(/(?:^`([\w./-]+)`:\n\n)?^```([\w-]*) ?(\w*)\n(.*?)^```/gms), (match) => {
    const [, file, language, mark, text] = match;
    return { file, language, mark, text, line: page.slice(0, match.index).split("\n").length };
  });
}
