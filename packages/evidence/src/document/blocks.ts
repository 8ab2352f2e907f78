// A report is built once, as blocks, and written out as Markdown or as HTML. All of its text is data until then.

export type Inline = string | { code: string } | { strong: string };

export type Text = Inline | readonly Inline[];

export type Block =
  | { kind: "heading"; level: 1 | 2 | 3; text: Text }
  | { kind: "paragraph"; text: Text; tone?: "good" | "bad" }
  | { kind: "list"; items: readonly Text[] }
  | { kind: "table"; columns: readonly string[]; rows: readonly (readonly Text[])[] }
  | { kind: "code"; text: string }
  | { kind: "diagram"; graph: Graph }
  /** Only a page shows one, so a table always gives the same figures. */
  | { kind: "chart"; title: string; bars: readonly Bar[]; most: number };

export interface Bar {
  label: string;
  value: number;
  caption: string;
  isFlagged: boolean;
}

/** Boxes in columns, and lines from a box to one in a later column. */
export interface Graph {
  columns: readonly { title: string; boxes: readonly Box[] }[];
  edges: readonly (readonly [Box, Box])[];
}

export interface Box {
  label: string;
}

export interface Document {
  title: string;
  blocks: readonly Block[];
}

export function heading(level: 1 | 2 | 3, ...text: Inline[]): Block {
  return { kind: "heading", level, text };
}

export function paragraph(...text: Inline[]): Block {
  return { kind: "paragraph", text };
}

/** With no rows it says `empty` instead, or nothing. */
export function table(columns: readonly string[], rows: readonly (readonly Text[])[], empty?: string): Block[] {
  if (rows.length > 0) return [{ kind: "table", columns, rows }];
  return empty === undefined ? [] : [paragraph(empty)];
}

export function code(text: string): Inline {
  return { code: text };
}

/** Each as code, with commas between. */
export function codes(texts: Iterable<string>, between = ", "): Inline[] {
  return [...texts].flatMap((text, index) => (index > 0 ? [between, code(text)] : [code(text)]));
}

export function inlinesOf(text: Text): readonly Inline[] {
  return [text].flat();
}
