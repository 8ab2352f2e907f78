import { type Block, type Document, type Graph, type Inline, inlinesOf, type Text } from "./blocks.ts";

export function toMarkdown({ blocks }: Document): string {
  return `${blocks.flatMap(block).join("\n\n")}\n`;
}

function block(node: Block): string[] {
  switch (node.kind) {
    case "heading":
      return [`${"#".repeat(node.level)} ${line(node.text)}`];
    case "paragraph":
      return [line(node.text)];
    case "list":
      return [node.items.map((item) => `- ${line(item)}`).join("\n")];
    case "table":
      return [[row(node.columns), `|${" --- |".repeat(node.columns.length)}`, ...node.rows.map(row)].join("\n")];
    case "code":
      return [fenced(node.text, "text")];
    case "diagram":
      return [fenced(mermaid(node.graph), "mermaid")];
    case "chart":
      return [];
  }
}

function row(cells: readonly Text[]): string {
  return `| ${cells.map((cell) => line(cell).replaceAll("|", "\\|")).join(" | ")} |`;
}

function line(text: Text): string {
  return inlinesOf(text)
    .map(inline)
    .join("")
    .replace(/[\s\p{Cc}]+/gu, " ");
}

function inline(part: Inline): string {
  if (typeof part === "string") return escaped(part);
  if ("strong" in part) return `**${escaped(part.strong)}**`;
  const ticks = "`".repeat(longestTicks(part.code) + 1);
  return ticks.length > 1 ? `${ticks} ${part.code} ${ticks}` : `\`${part.code || " "}\``;
}

/** An underscore inside a word means nothing, and is common in names. */
function escaped(text: string): string {
  return text.replace(/[\\`*[\]<>&#~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&");
}

function fenced(text: string, language: string): string {
  const fence = "`".repeat(Math.max(3, longestTicks(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, ticks) => Math.max(longest, ticks.length), 0);
}

function mermaid({ columns, edges }: Graph): string {
  const ids = new Map(columns.flatMap(({ boxes }) => boxes).map((box, index) => [box, `n${index}`]));
  const quoted = (label: string): string =>
    `"${label.replace(/[^\p{L}\p{N} _.,:-]/gu, (mark) => `#${mark.codePointAt(0)};`)}"`;
  const groups = columns.flatMap(({ title, boxes }) => [
    `  subgraph ${title}`,
    ...boxes.map((box) => `    ${ids.get(box)}[${quoted(box.label)}]`),
    "  end",
  ]);
  return ["flowchart LR", ...groups, ...edges.map(([from, to]) => `  ${ids.get(from)} --> ${ids.get(to)}`)].join("\n");
}
