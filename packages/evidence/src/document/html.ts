import { type Block, type Document, inlinesOf, type Text } from "./blocks.ts";
import { barChart, diagram, escapeHtml } from "./svg.ts";

const STYLE = `
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2530; max-width: 60rem; margin: 2rem auto; padding: 0 1.5rem; }
h1 { font-size: 1.7rem; } h2 { margin-top: 2.2rem; padding-bottom: .2rem; border-bottom: 2px solid #1d2530; } h3 { margin: 1.5rem 0 .4rem; font-size: 1.05rem; }
table { border-collapse: collapse; width: 100%; margin: .6rem 0; font-size: .92rem; }
th, td { text-align: left; vertical-align: top; padding: .35rem .7rem .35rem 0; border-bottom: 1px solid #d8dde3; }
th { color: #566170; font-weight: 600; }
code, pre { font: .88em ui-monospace, monospace; background: #f2f4f7; border-radius: 3px; overflow-wrap: break-word; }
code { padding: 0 .2em; } pre { padding: .7rem; white-space: pre-wrap; }
.good, .bad { padding: .7rem 1rem; border-left: 5px solid; } .good { background: #e9f6ee; border-color: #1c7c43; } .bad { background: #fdeceb; border-color: #b3261e; }
svg { max-width: 100%; height: auto; font: 12px system-ui, sans-serif; } figure { margin: 1rem 0; } figcaption { color: #566170; font-weight: 600; }
@media print { body { max-width: none; margin: 0; font-size: 11pt; } h2, h3 { break-after: avoid; } tr, figure, pre { break-inside: avoid; } * { print-color-adjust: exact; } }
`;

/** One page that loads nothing and runs nothing. */
export function toHtml({ title, blocks }: Document): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
${blocks.map(block).join("\n")}
</html>
`;
}

function block(node: Block): string {
  switch (node.kind) {
    case "heading":
      return `<h${node.level}>${line(node.text)}</h${node.level}>`;
    case "paragraph":
      return `<p${node.tone ? ` class="${node.tone}"` : ""}>${line(node.text)}</p>`;
    case "list":
      return `<ul>${each("li", node.items)}</ul>`;
    case "table":
      return `<table><thead><tr>${each("th", node.columns)}</tr></thead>\n${node.rows.map((cells) => `<tr>${each("td", cells)}</tr>`).join("\n")}</table>`;
    case "code":
      return `<pre>${escapeHtml(node.text)}</pre>`;
    case "diagram":
      return `<figure>${diagram(node.graph)}</figure>`;
    case "chart":
      return `<figure><figcaption>${escapeHtml(node.title)}</figcaption>${barChart(node.bars, node.most)}</figure>`;
  }
}

function each(tag: string, texts: readonly Text[]): string {
  return texts.map((text) => `<${tag}>${line(text)}</${tag}>`).join("");
}

function line(text: Text): string {
  const parts = inlinesOf(text).map((part) => {
    if (typeof part === "string") return escapeHtml(part);
    return "code" in part ? `<code>${escapeHtml(part.code)}</code>` : `<strong>${escapeHtml(part.strong)}</strong>`;
  });
  return parts.join("");
}
