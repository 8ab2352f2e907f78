// What the site makes of plain Markdown: examples that run, links that leave the manual, and braces that stay text.

import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { MarkdownRenderer } from "vitepress";

type Token = ReturnType<MarkdownRenderer["parse"]>[number];

const DOCS = fileURLToPath(new URL("..", import.meta.url));

/** A file on a page is a paragraph that holds only its name, which is three tokens, and then a fence. */
const FILE_TOKENS = 4;

export function manualMarkdown(markdown: MarkdownRenderer): void {
  markdown.core.ruler.push("shio", ({ tokens, env, Token }) => {
    const html = (content: string): Token => Object.assign(new Token("html_block", "", 0), { content });
    wrapExamples(tokens, html);
    for (const token of tokens) unlinkRepository(token.children ?? [], env.path);
  });
  for (const name of ["text", "code_inline"]) {
    const render = markdown.renderer.rules[name];
    if (render) markdown.renderer.rules[name] = (...args) => render(...args).replaceAll("{{", "&#123;&#123;");
  }
}

/** An example is a file marked `shio run`, with the files that directly follow it. */
function wrapExamples(tokens: Token[], html: (content: string) => Token): void {
  for (let start = tokens.length - FILE_TOKENS; start >= 0; start--) {
    const fence = tokens[start + FILE_TOKENS - 1];
    if (fence?.info !== "shio run") continue;
    fence.info = "shio";
    const files: [string, string][] = [];
    for (let file = fileAt(tokens, start); file; file = fileAt(tokens, start + files.length * FILE_TOKENS))
      files.push(file);
    tokens.splice(start + files.length * FILE_TOKENS, 0, html("</ShioExample>"));
    tokens.splice(start, 0, html(`<ShioExample files="${encodeURIComponent(JSON.stringify(files))}">`));
  }
}

function fileAt(tokens: Token[], start: number): [name: string, text: string] | undefined {
  const [, label, , fence] = tokens.slice(start, start + FILE_TOKENS);
  const name = /^`([\w./-]+)`:$/.exec(label?.content ?? "")?.[1];
  return name && fence?.type === "fence" ? [name, fence.content] : undefined;
}

/** The site holds only the manual, so a link to another file of the repository becomes that file's path. */
function unlinkRepository(inline: Token[], page: string | undefined): void {
  for (const [index, token] of inline.entries()) {
    const href = token.type === "link_open" ? token.attrGet("href") : null;
    if (!page || !href?.startsWith("../")) continue;
    const target = resolve(dirname(page), href.replace(/#.*/, ""));
    const close = inline.slice(index).find(({ type }) => type === "link_close");
    if (target.startsWith(DOCS) || !close) continue;
    if (!existsSync(target)) throw new Error(`${page} links to ${href}, which does not exist`);
    const note = ` (<code>${relative(resolve(DOCS, "../.."), target)}</code> in the repository)`;
    Object.assign(token, { type: "html_inline", content: "" });
    Object.assign(close, { type: "html_inline", content: note });
  }
}
