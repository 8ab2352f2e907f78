import type { Span } from "../diagnostics/source.ts";
import type { Template } from "../syntax/expressions.ts";
import { indentedRegion } from "./line.ts";
import { type Part, toTemplate } from "./literals.ts";
import type { Progress } from "./progress.ts";

/** A prompt is every line below its read that is indented further. `offset` is the end of the read's own line. */
export function startPrompt(p: Progress, offset: number): void {
  const { end, margin } = indentedRegion(p.file.text, offset + 1, p.indent.width);
  if (margin === Infinity) p.fail("missing-prompt", { start: p.lineStart, end: offset });
  p.prompt = { start: offset + 1, end, margin };
  p.quotings.push({ quote: "", raw: true, formats: true, bytes: false, start: offset, end: offset });
}

/** Text within one line, with the line end before it if it starts the line. Space at a line's end is invisible, so it goes. */
export function toPromptText(p: Progress, span: Span): string {
  const written = p.file.slice(span);
  const text = written.startsWith("\n") ? dedent(written.slice(1), p.prompt?.margin ?? 0) : written;
  const trimmed = (p.file.text[span.end] ?? "\n") === "\n" ? text.trimEnd() : text;
  return written.startsWith("\n") ? `\n${trimmed}` : trimmed;
}

export function finishPrompt(p: Progress, parts: Part[], end: number): Template {
  const prompt = p.prompt ?? { start: end, end };
  const template = toTemplate(parts, prompt);
  const [first] = template.parts;
  const last = template.parts.at(-1);
  if (end > prompt.end && typeof last === "object") p.fail("stray-brace", { start: last.start, end: last.start + 1 });
  p.reset();
  if (typeof first === "string") template.parts[0] = first.replace(/^\n+/, "");
  return toTemplate(template.parts, template);
}

function dedent(line: string, margin: number): string {
  let index = 0;
  for (let width = 0; width < margin && /[ \t\f]/.test(line.charAt(index)); index++) {
    width = line[index] === "\t" ? width + 8 - (width % 8) : width + 1;
  }
  return line.slice(index);
}
