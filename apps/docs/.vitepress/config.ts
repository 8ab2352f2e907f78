import { readFileSync } from "node:fs";
import { defineConfig } from "vitepress";
import { browserBundles, writeVerifier } from "./bundles.ts";
import { manualMarkdown } from "./markdown.ts";
import { sidebar } from "./sidebar.ts";

const grammar = (name: string) =>
  JSON.parse(
    readFileSync(new URL(`../../../editors/vscode/syntaxes/${name}.tmLanguage.json`, import.meta.url), "utf8"),
  );

await writeVerifier();

export default defineConfig({
  title: "Shio",
  description: "A model proposes, checks test, a rule decides, and every decision is a signed record",
  head: [["link", { rel: "icon", href: "data:," }]],
  markdown: {
    // The pages are plain Markdown, so that they read the same in the repository.
    html: false,
    attrs: { disable: true },
    languages: [grammar("shio"), { ...grammar("shio-policy"), aliases: ["policy"] }],
    config: manualMarkdown,
  },
  vite: { plugins: [browserBundles()], build: { chunkSizeWarningLimit: 1500 } },
  themeConfig: {
    nav: [
      { text: "Tutorial", link: "/tutorial" },
      { text: "Language", link: "/reference/language" },
      { text: "Verify records", link: "/verify" },
    ],
    sidebar: sidebar(),
    search: { provider: "local" },
  },
});
