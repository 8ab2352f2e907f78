import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { walk } from "@shio/boundary";
import { parseModule, parsePolicyLines, SourceFile } from "@shio/parser";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { blocksOf, filesEnding } from "../../../test/pages.ts";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async (scope) => JSON.parse(read(`syntaxes/${scope.replace("source.", "")}.tmLanguage.json`)),
});
const [shio, policy] = await Promise.all(
  ["source.shio", "source.shio-policy"].map((name) => registry.loadGrammar(name)),
);

/** The innermost scope of each character, and whether anything is left open at the end. */
function tokenise(grammar, text) {
  const scopes = [];
  let stack = textmate.INITIAL;
  for (const line of `${text}\npass`.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    const start = scopes.length;
    scopes.length += line.length + 1;
    for (const token of tokens) scopes.fill(token.scopes.at(-1), start + token.startIndex, start + token.endIndex);
    stack = ruleStack;
  }
  return { scopes, isOpen: stack.depth > 1 };
}

const pages = filesEnding(".md").flatMap(([path, page]) =>
  blocksOf(page).flatMap(({ language, text, line }) => (language === "shio" ? [[`${path}:${line}`, text]] : [])),
);
const FORM = /^(keyword|storage)/;

test.each([...filesEnding(".shio"), ...pages])("%s is coloured as the parser reads it", (path, written) => {
  const file = new SourceFile(path, written);
  const { scopes, isOpen } = tokenise(shio, file.text);
  const wrong = [];
  const want = (offset, scope) => {
    if (!scope.test(scopes[offset]))
      wrong.push(`${file.line(file.locate(offset).line)} @${file.locate(offset).column}: ${scopes[offset]}`);
  };
  const { module, diagnostics } = parseModule(file);
  for (const statement of module.body) {
    walk(statement, (node) => {
      const isForm = /^(Agent|Type|Codes|Read|Check|When|Rule|Signoff|Settle|Main|Model|Train|Tool|Guard|Regulated)$/;
      if (isForm.test(node.kind)) want(node.start, FORM);
      if (node.kind === "Name") want(node.start, /^(?!keyword|storage|string|comment)/);
      if (node.kind === "Constant" && typeof node.value === "string") want(node.end - 1, /^string/);
      if (node.kind === "Read" && !file.slice(node.prompt).endsWith("}")) want(node.prompt.end - 1, /prompt/);
      for (const { description, end } of node.kind === "Type" ? node.fields : []) {
        if (description) want(file.text.indexOf(description, end), /description/);
      }
    });
  }
  expect(wrong).toEqual([]);
  if (diagnostics.length === 0) expect(isOpen).toBe(false);
});

test.each(filesEnding(".policy"))("%s has its headers and keys coloured", (path, text) => {
  const file = new SourceFile(path, text);
  const { scopes } = tokenise(policy, file.text);
  for (const line of parsePolicyLines(file))
    expect(scopes[line.start], file.slice(line)).toMatch(/^(storage|keyword|variable|string)/);
});

test.each([
  ["read a: T by m:\n    It's # no comment, if {x} ‸ends", "string.unquoted.prompt"],
  ["read a: T by m:\n    one\n\n    ‸check two: 1", "string.unquoted.prompt"],
  ["read a: T by m:  # note\n    Pay {‸total:,.2f}", "meta.embedded.interpolation"],
  ["read a: T by m:\n    Pay {total:‸,.2f}", "storage.type.format"],
  ["read a: T by m:\n    Give ‸{{a}}", "constant.character.escape"],
  ["read a: T from s by m ‸seeing b:\n    Hi", "keyword.control"],
  ['check a: f(1, "{‸x}"), "{y}"', "string.quoted"],
  ['check a: f(1, "{x}"), "{‸y}"', "meta.embedded.interpolation"],
  ["check a as ‸LATE after b: 1", "constant.other.code"],
  ["type T:\n    a: str ‸pii  # who", "storage.modifier"],
  ['type T:\n    a: "#‸1" | "b"  # which', "string.quoted"],
  ["‸read = model + check", "source"],
])("in %j the marked place is %s", (text, scope) => {
  expect(tokenise(shio, text.replace("‸", "")).scopes[text.indexOf("‸")]).toBe(`${scope}.shio`);
});

test("each snippet parses as it is inserted", () => {
  const bodies = (name) =>
    Object.values(JSON.parse(read(`snippets/${name}.json`))).map(
      ({ body }) => new SourceFile("", body.join("\n").replace(/\$\{\d:(.*?)\}/g, "$1")),
    );
  expect(bodies("shio").flatMap((file) => parseModule(file).diagnostics)).toEqual([]);
  expect(
    new Set(
      bodies("shio-policy")
        .flatMap(parsePolicyLines)
        .map(({ kind }) => kind),
    ),
  ).toEqual(new Set(["Header", "Entry"]));
});
