import { type SyntaxCode, wordingOf } from "../diagnostics/catalogue.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { SourceFile, Span } from "../diagnostics/source.ts";
import { LIMITS } from "../limits.ts";
import { type Content, type Indent, type Line, measureIndent } from "./line.ts";

export interface Problem {
  code: SyntaxCode;
  span: Span;
  details: string[];
}

/** Thrown to give up on a line. It is no `Error`, as a file may have thousands and none needs a stack trace. */
export class Stop {
  /** `wanted` is set when the grammar knows only what should have come next. */
  constructor(
    readonly problem: Problem,
    readonly wanted?: string,
  ) {}
}

/** A string or prompt that is being read; its span is the opening quote. */
export interface Quoting extends Span {
  /** Empty in a prompt. */
  quote: string;
  raw: boolean;
  formats: boolean;
  bytes: boolean;
}

export interface Bracket {
  mark: "(" | "[" | "{" | "field";
  start: number;
}

type Signature = "plain" | "typed" | "lambda";

/** All that the grammar knows beyond its position. It outlives a failed line, so that parsing can go on. */
export class Progress {
  readonly lines: Line[] = [];
  readonly diagnostics: Diagnostic<SyntaxCode>[] = [];
  /** Where the current line's first word is. */
  lineStart = 0;
  indent: Indent = { width: 0, length: 0 };
  section: "type" | "codes" | null = null;
  brackets: Bracket[] = [];
  quotings: Quoting[] = [];
  prompt: (Span & { margin: number }) | null = null;
  signature: Signature = "plain";
  annotations = 0;
  private lambdas = 0;
  private sectionWidth = 0;

  constructor(readonly file: SourceFile) {}

  get quoting(): Quoting | undefined {
    return this.quotings[this.quotings.length - 1];
  }

  startLine(space: string, offset: number): void {
    this.lineStart = offset + space.length;
    this.indent = measureIndent(space);
    if (this.indent.width <= this.sectionWidth) this.section = null;
  }

  endLine(content: Content): void {
    if (content.end - content.start > LIMITS.expressionDepth && isTooDeep(content)) {
      this.fail("too-deep", content, `this expression is more than ${LIMITS.expressionDepth} operations deep`);
    }
    this.lines.push({ indent: this.indent, content });
    const opens = content.kind === "broken" ? content.word : content.kind;
    if (this.section === null && (opens === "type" || opens === "codes")) {
      this.section = opens;
      this.sectionWidth = this.indent.width;
    }
  }

  /** Forgets whatever a failed line left open. */
  reset(): void {
    this.brackets = [];
    this.quotings = [];
    this.prompt = null;
    this.signature = "plain";
    this.annotations = 0;
    this.lambdas = 0;
  }

  open(mark: Bracket["mark"], start: number): void {
    this.checkNesting(start);
    this.brackets.push({ mark, start });
  }

  close(): void {
    this.brackets.pop();
  }

  enterLambda(start: number): Signature {
    this.checkNesting(start);
    this.lambdas++;
    const outer = this.signature;
    this.signature = "lambda";
    return outer;
  }

  leaveLambda(outer: Signature): void {
    this.lambdas--;
    this.signature = outer;
  }

  report(code: SyntaxCode, { start, end }: Span, ...details: string[]): void {
    const span = { start, end };
    this.diagnostics.push({ severity: "error", code, file: this.file, span, ...wordingOf(code, details) });
  }

  /** Reports something that Shio leaves out, unless it is in an annotation, which is never evaluated. */
  refuse(code: SyntaxCode, span: Span): void {
    if (this.annotations === 0) this.report(code, span);
  }

  fail(code: SyntaxCode, span: Span, ...details: string[]): never {
    throw new Stop({ code, span, details });
  }

  expect(wanted: string, offset: number): never {
    throw new Stop({ code: "unexpected", span: { start: offset, end: offset }, details: [] }, wanted);
  }

  private checkNesting(start: number): void {
    if (this.brackets.length + this.lambdas < LIMITS.brackets) return;
    this.fail("too-deep", { start, end: start + 1 }, `more than ${LIMITS.brackets} brackets or lambdas are open here`);
  }
}

/** Walks without recursion, since the tree may be too deep for that. The line and its statement are two levels. */
function isTooDeep(content: Content): boolean {
  const pending: [object, number][] = [[content, -2]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, above] = next;
    const depth = "kind" in node ? above + 1 : above;
    if (depth > LIMITS.expressionDepth) return true;
    for (const child of Object.values(node)) if (typeof child === "object" && child) pending.push([child, depth]);
  }
  return false;
}
