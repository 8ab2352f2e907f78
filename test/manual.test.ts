import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { allErrors, checkSources } from "@shio/loader";
import { renderDiagnostic } from "@shio/parser";
import { parsePolicies } from "@shio/policy";
import { describe, expect, test } from "vitest";
import { blocksOf, filesEnding } from "./pages.ts";
import { project, ROOT } from "./project.ts";

const PAGES = filesEnding(".md");
const read = (path) => readFileSync(join(ROOT, path), "utf8");

describe.each(PAGES)("%s", (path, page) => {
  const blocks = blocksOf(page);
  const files = new Map(blocks.map(({ file, text }) => [file, text]));

  test.each(blocks.filter(({ language }) => language === "shio"))(
    "the block at line $line compiles",
    async ({ file, text, mark }) => {
      const errors = file ? await errorsIn(text, files) : await errorsInFragment(text, files);
      if (mark === "error") expect(errors).not.toEqual([]);
      else expect(errors.map(renderDiagnostic)).toEqual([]);
    },
  );

  test.each(blocks.filter(({ language }) => language === "policy"))("the policy at line $line is read", ({ text }) => {
    expect(parsePolicies({ "a.policy": text }).versions).not.toEqual([]);
  });

  test("has no dead link", () => {
    const links = Array.from(
      proseOf(page)
        .replace(/`.*?`/g, "")
        .matchAll(/\]\((?!\w+:)([^)\s]*)\)/g),
      ([, link]) => link,
    );
    const dead = links.filter((link) => {
      const [file, anchor] = link.split("#");
      const target = file ? join(dirname(path), file) : path;
      return (
        !existsSync(join(ROOT, target)) ||
        (anchor && target.endsWith(".md") && !anchorsOf(read(target)).includes(anchor))
      );
    });
    expect(dead).toEqual([]);
  });
});

test("the tutorial's commands give what it shows", () => {
  const files = blocksOf(read("apps/docs/tutorial.md")).flatMap(({ file, text }) => (file ? [[file, text]] : []));
  expect(project(Object.fromEntries(files)).follow(join(ROOT, "apps/docs/tutorial.md"))).toBe(12);
});

test("the developers' guide refunds through its service", () => {
  const folder = project();
  folder.install("shio", ROOT);
  folder.follow(join(ROOT, "apps/docs/guide/developers.md"));
  expect(folder.shio("check", "refund.shio", "--strict").status).toBe(0);
  const printed = execFileSync(process.execPath, ["service.mjs"], {
    cwd: folder.folder,
    env: folder.env,
    encoding: "utf8",
  });
  expect(printed).toBe("refunding 25 on A-17\nREFUNDED\n");
});

test("a fragment is given only what it leaves out", async () => {
  const codes = async (text) => (await errorsInFragment(text, new Map())).map(({ code }) => code);
  expect(await codes("read n: Count by llm:\n    How many in {box}?\ncheck few: n.size < 3\n")).toEqual([]);
  expect(await codes("read n: int by llm:\n    How many?\nbank.pay(n)\n")).toEqual(["reading-in-plain-code"]);
  expect(await codes("check few n < 3\n")).not.toEqual([]);
});

function errorsIn(text, files, hasHosts = false) {
  const read = (path) => (path === "block.shio" ? text : files.get(path));
  return allErrors(checkSources({ entry: "block.shio", read, exists: (path) => hasHosts || files.has(path) }));
}

/** A fragment may leave out the agent around it, host files, what it names and, with `...`, some lines. */
async function errorsInFragment(fragment, files) {
  const filled = fragment.replace(/^( *)\.\.\.$/gm, "$1pass");
  const isInner = /^(read|check|when|rule|signoff|guard|call) /m.test(filled);
  const text = isInner ? `agent around():\n${filled.replace(/^/gm, "    ")}` : filled;
  const trained = /^train (\w+)/m.exec(text)?.[1];
  const fields = [...new Set(["value", ...(text.match(/(?<=\w\.)[a-z]\w*/g) ?? [])])];
  const missing = (await errorsIn(text, files, true)).map(({ code, file, span }) => {
    const name = file.slice(span);
    if (code === "bad-type" && /^[A-Z]\w*$/.test(name))
      return `type ${name}:\n${fields.map((field) => `    ${field}: str\n`).join("")}`;
    if (code !== "unknown-name") return "";
    return name === trained ? `agent ${name}():\n    pass\n` : `from host import ${name}\n`;
  });
  return errorsIn([...new Set(missing), text].join(""), files, true);
}

function proseOf(page) {
  return page.replace(/^```.*?^```/gms, "");
}

function anchorsOf(page) {
  return Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}
