import { readdirSync, readFileSync } from "node:fs";
import type { DefaultTheme } from "vitepress";

const DOCS = new URL("..", import.meta.url);

/** In reading order. A page that is not named here is still listed, at the end of "More" or "Reference". */
const SECTIONS = {
  Start: ["tutorial", "guide/developers", "guide/compliance", "guide/auditors", "guide/from-shio-lang"],
  "Writing agents": ["models", "documents", "signoff", "tools", "testing", "replay", "training", "editor"].map(guide),
  "Records and evidence": [
    ...["records", "keys", "postgres", "verifying"].map(guide),
    "verify",
    ...["erasure", "evidence", "monitoring"].map(guide),
  ],
  Compliance: ["policies", "audit", "guarantees", "regulations"].map(guide),
  Reference: ["language", "command", "library", "policy-files", "record-format"].map((name) => `reference/${name}`),
};

export function sidebar(): DefaultTheme.SidebarItem[] {
  const pages = ["", "guide/", "reference/"].flatMap(pagesIn);
  const others = pages.filter((page) => page !== "index" && !Object.values(SECTIONS).flat().includes(page));
  const { Reference, ...guides } = SECTIONS;
  const sections = {
    ...guides,
    More: others.filter((page) => !page.startsWith("reference/")),
    Reference: [...Reference, ...others.filter((page) => page.startsWith("reference/"))],
  };
  return Object.entries(sections)
    .map(([text, listed]) => ({ text, items: listed.filter((page) => pages.includes(page)).map(toItem) }))
    .filter(({ items }) => items.length > 0);
}

function guide(name: string): string {
  return `guide/${name}`;
}

function pagesIn(folder: string): string[] {
  const names = readdirSync(new URL(folder, DOCS)).filter((name) => name.endsWith(".md"));
  return names.map((name) => folder + name.slice(0, -3));
}

function toItem(page: string): DefaultTheme.SidebarItem {
  const title = /^# (.*)/m.exec(readFileSync(new URL(`${page}.md`, DOCS), "utf8"))?.[1] ?? page;
  return { text: title.replaceAll("`", ""), link: `/${page}` };
}
