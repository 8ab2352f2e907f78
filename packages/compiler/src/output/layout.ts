/** A line of JavaScript, and the offset of the Shio statement that it begins. */
export interface Line {
  text: string;
  origin: number | null;
}

/** Marks the line that it stands in as coming from this offset. A literal never holds a raw NUL. */
export function mark(offset: number): string {
  return `\0${offset}\0`;
}

/** Indents generated code by its brackets, and takes the marks out. */
export function layOut(code: string): Line[] {
  let depth = 0;
  return code.split("\n").map((raw) => {
    const [, origin, marked] = raw.startsWith("\0") ? raw.split("\0") : [];
    const text = marked ?? raw;
    if (/^[}\]]/.test(text)) depth--;
    const line = { text: "  ".repeat(Math.max(depth, 0)) + text, origin: origin ? Number(origin) : null };
    if (text.endsWith("{") || text.endsWith("[")) depth++;
    return line;
  });
}
