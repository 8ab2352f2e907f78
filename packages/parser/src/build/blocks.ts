/**
 * Nests logical lines by indentation. A block takes lines while they are indented past its header; a compound statement
 * then takes the clauses (`elif`, `except`...) that line up with it. Whatever lies under a broken line is still read,
 * for its errors and its names, and the whole becomes one invalid statement.
 */
import type { Span } from "../diagnostics/source.ts";
import { LIMITS } from "../limits.ts";
import type { Name } from "../syntax/expressions.ts";
import type { Codes, TypeDeclaration } from "../syntax/forms.ts";
import type { For, If, Statement, Try, While } from "../syntax/statements.ts";
import { bindingsOf } from "./bindings.ts";
import type { Content, Header, Indent, Line } from "./line.ts";
import type { Progress } from "./progress.ts";

type Of<Kind extends Content["kind"]> = Extract<Content, { kind: Kind }>;

const CLAUSE_WORDS = new Set(["elif", "else", "except", "finally", "catch", "elseif", "elsif", "}"]);
const SCOPE_WORDS = new Set(["def", "agent", "async", "function", "main", "settle"]);
const OWNERS = {
  elif: "line it up with its 'if', before any 'else'",
  else: "line it up with its 'if', 'for' or 'while', or put it after the last 'except'",
  except: "line it up with its 'try', before any bare 'except:', 'else' or 'finally'",
  finally: "line it up with its 'try'",
};

export function nestLines(p: Progress): Statement[] {
  return new Nesting(p).block({ width: -1, length: -1 }, { width: 0, length: 0 });
}

class Nesting {
  private index = 0;
  private blocks = 0;
  private branches = 0;

  constructor(private readonly p: Progress) {}

  /** The statements indented past `outer`, which should all be at `level`. */
  block(outer: Indent, level: Indent): Statement[] {
    const body: Statement[] = [];
    let expected = level;
    for (let line = this.under(outer); line; line = this.under(outer)) {
      const { indent } = line;
      if (indent.width !== level.width && indent.width !== expected.width) this.reportIndent(line, expected);
      else if (indent.length !== (indent.width === level.width ? level : expected).length) this.reportMixed(line);
      expected = indent;
      this.index++;
      for (const statement of this.statements(line)) body.push(statement);
    }
    return body;
  }

  private statements(line: Line): Statement[] {
    const { content, indent } = line;
    switch (content.kind) {
      case "statements":
        return content.statements;
      case "compound":
        return [this.compound(content, indent)];
      case "type":
      case "codes":
        return [this.section(content.header, indent)];
      case "clause":
        this.p.report("orphan-clause", content, content.clause.word, OWNERS[content.clause.word]);
        return [this.invalid(content, indent, bindingsOf(this.suite(content, indent)))];
      case "broken":
        return [this.invalid(content, indent, this.brokenBindings(content, indent))];
      default:
        return [];
    }
  }

  private compound(content: Of<"compound">, indent: Indent): Statement {
    const node: Header = Object.assign(content.header, { start: content.start, end: content.end });
    node.body = this.suite(content, indent);
    if (node.kind === "If") this.elifs(node, indent);
    else if (node.kind === "For" || node.kind === "While") this.otherwise(node, indent);
    else if (node.kind === "Try") this.handlers(node, indent);
    node.end = this.end();
    const next = this.beside(indent)?.content;
    if (next?.kind === "broken" && CLAUSE_WORDS.has(next.word)) return this.invalid(node, indent, bindingsOf([node]));
    if (node.kind === "Try" && node.handlers.length + node.finalizer.length === 0) {
      this.p.report("missing-handler", content);
    }
    return node;
  }

  private elifs(first: If, indent: Indent): void {
    const chain = [first];
    const outside = this.branches;
    let last = first;
    for (let next = this.clause("elif", indent); next?.clause.word === "elif"; next = this.clause("elif", indent)) {
      if (++this.branches + this.blocks > LIMITS.branches) {
        this.p.report(
          "too-deep",
          next,
          `this 'if' has more than ${LIMITS.branches} branches, counting those around it`,
        );
        while (this.under(indent) || this.beside(indent)?.content.kind === "clause") this.index++;
        break;
      }
      const { start, end } = next;
      const node: If = {
        kind: "If",
        test: next.clause.test,
        body: this.suite(next, indent),
        otherwise: [],
        start,
        end,
      };
      last.otherwise = [node];
      last = node;
      chain.push(node);
    }
    this.otherwise(last, indent);
    this.branches = outside;
    for (const node of chain) node.end = this.end();
  }

  private otherwise(node: If | For | While | Try, indent: Indent): void {
    const clause = this.clause("else", indent);
    if (clause) node.otherwise = this.suite(clause, indent);
  }

  private handlers(node: Try, indent: Indent): void {
    while (node.handlers.at(-1)?.type !== null) {
      const next = this.clause("except", indent);
      if (next?.clause.word !== "except") break;
      const { type, name } = next.clause;
      node.handlers.push({ type, name, body: this.suite(next, indent), start: next.start, end: this.end() });
    }
    if (node.handlers.length > 0) this.otherwise(node, indent);
    const finalizer = this.clause("finally", indent);
    if (finalizer) node.finalizer = this.suite(finalizer, indent);
  }

  private suite(header: Of<"compound" | "clause">, indent: Indent): Statement[] {
    if (header.inline) return header.inline;
    if (this.under(indent)) return this.indented(indent);
    this.p.report("missing-block", header, "indent the lines that belong to it, or write 'pass'");
    return [{ kind: "InvalidStatement", binds: [], start: header.end, end: header.end }];
  }

  private indented(outer: Indent): Statement[] {
    const first = this.under(outer);
    if (!first) return [];
    if (this.blocks >= LIMITS.blocks) {
      this.p.report("too-deep", first.content, `more than ${LIMITS.blocks} blocks are open here`);
      while (this.under(outer)) this.index++;
      return [{ kind: "InvalidStatement", binds: [], start: first.content.start, end: this.end() }];
    }
    if (first.indent.length <= outer.length) this.reportMixed(first);
    this.blocks++;
    const body = this.block(outer, first.indent);
    this.blocks--;
    return body;
  }

  private section(node: TypeDeclaration | Codes, indent: Indent): Statement {
    const first = this.under(indent);
    const example = node.kind === "Type" ? "its fields, such as amount: float" : 'its codes, such as LATE: "Too late."';
    if (!first) this.p.report("missing-block", node, `list ${example}`);
    let broken = !first;
    for (let line = first; line; line = this.under(indent)) {
      const { content } = line;
      this.index++;
      if (content.kind === "broken") broken = true;
      else if (node.kind === "Codes") node.entries.push(...(content.kind === "code" ? [content.entry] : []));
      else if (content.kind === "field") node.fields.push(content.field);
      else if (content.kind === "description" && line === first) node.description = content.text;
      else if (content.kind === "description") this.p.report("misplaced-description", content);
    }
    node.end = this.end();
    if (!broken || node.kind === "Codes") return node;
    return { kind: "InvalidStatement", binds: [node.name], start: node.start, end: node.end };
  }

  /** Takes in the clauses that follow, broken or not. */
  private invalid({ start }: Span, indent: Indent, binds: Name[]): Statement {
    const found = [binds];
    for (let next = this.beside(indent)?.content; next; next = this.beside(indent)?.content) {
      if (next.kind !== "clause" && !(next.kind === "broken" && CLAUSE_WORDS.has(next.word))) break;
      this.index++;
      found.push(next.kind === "clause" ? bindingsOf(this.suite(next, indent)) : this.brokenBindings(next, indent));
    }
    return { kind: "InvalidStatement", binds: found.flat(), start, end: this.end() };
  }

  private brokenBindings({ word, binds }: Of<"broken">, indent: Indent): Name[] {
    const body = this.indented(indent);
    return SCOPE_WORDS.has(word) ? binds : [...binds, ...bindingsOf(body)];
  }

  private clause(word: string, indent: Indent): Of<"clause"> | undefined {
    const line = this.beside(indent);
    if (line?.content.kind !== "clause" || line.content.clause.word !== word) return undefined;
    if (line.indent.length !== indent.length) this.reportMixed(line);
    this.index++;
    return line.content;
  }

  private under(outer: Indent): Line | undefined {
    const line = this.p.lines[this.index];
    return line && line.indent.width > outer.width ? line : undefined;
  }

  private beside(indent: Indent): Line | undefined {
    const line = this.p.lines[this.index];
    return line?.indent.width === indent.width ? line : undefined;
  }

  private end(): number {
    return this.p.lines[this.index - 1]?.content.end ?? 0;
  }

  private reportIndent({ indent, content }: Line, expected: Indent): void {
    if (content.kind === "broken") return;
    const previous = this.p.lines[this.index - 1]?.indent ?? expected;
    if (indent.width > previous.width !== indent.length > previous.length) this.p.report("mixed-indent", content);
    else this.p.report(indent.width > previous.width ? "unexpected-indent" : "uneven-indent", content);
  }

  private reportMixed({ content }: Line): void {
    this.p.report("mixed-indent", content);
  }
}
