/** Offsets into `SourceFile.text`, in UTF-16 units; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

/** A file's text with no BOM and with LF line ends, so that it parses and hashes alike however it was saved. */
export class SourceFile {
  readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(
    readonly path: string,
    text: string,
  ) {
    this.text = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  }

  locate(offset: number): Position {
    const starts = this.starts();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  }

  line(number: number): string {
    const starts = this.starts();
    return this.text.slice(starts[number - 1], (starts[number] ?? this.text.length + 1) - 1);
  }

  /** A line without its indentation. */
  spanOfLine(number: number): Span {
    const start = this.starts()[number - 1] ?? this.text.length;
    const line = this.line(number);
    return { start: start + line.length - line.trimStart().length, end: start + line.length };
  }

  slice(span: Span): string {
    return this.text.slice(span.start, span.end);
  }

  private starts(): number[] {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    return this.lineStarts;
  }
}
