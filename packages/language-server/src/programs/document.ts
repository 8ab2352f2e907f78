import { dirname, join } from "node:path";
import { analyseFlow, type CheckedProgram, flowWarnings, type Unit } from "@shio/boundary";
import { allErrors, checkSources } from "@shio/loader";
import { sourcesAt } from "@shio/loader/node";
import { type Diagnostic as Finding, SourceFile, type Span } from "@shio/parser";
import type { CompletionItem, Diagnostic, DocumentSymbol, Hover } from "vscode-languageserver/node";
import { type Document, type Mention, mentionAt, toDiagnostic, toHover, toPosition, toRange } from "../document.ts";
import type { Workspace } from "../workspace.ts";
import { complete } from "./completion.ts";
import { describe } from "./hover.ts";
import { mend } from "./mend.ts";
import { MentionFinder, type ProgramMention } from "./mentions.ts";
import { outlineOf } from "./outline.ts";

export class ProgramDocument implements Document {
  readonly file: SourceFile;
  private mended: { program: CheckedProgram; lost: string[] } | undefined;
  private finder: MentionFinder | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly path: string,
    text: string,
  ) {
    this.file = new SourceFile(path, text);
  }

  /** The program with its broken lines mended, and those of its imports. */
  get program(): CheckedProgram {
    return this.navigable().program;
  }

  /** What `shio check` says. A finding in an imported file is shown at the import that leads to it. */
  async diagnostics(): Promise<Diagnostic[]> {
    const program = this.check(this.file.text, (text) => text);
    const errors = await allErrors(program);
    const findings: Finding[] = errors.length > 0 ? errors : flowWarnings(analyseFlow(program));
    return findings.map((finding) => this.toOwnDiagnostic(program.entry, finding));
  }

  mentions(): readonly ProgramMention[] {
    return this.found().mentions;
  }

  reach(): Document[] {
    const imported = this.program.units.filter((unit) => unit !== this.program.entry);
    return [this, ...imported.flatMap((unit) => this.workspace.document(this.pathOf(unit.file)) ?? [])];
  }

  renameRefusal(target: Mention): string | undefined {
    const { name, kind } = target;
    if (this.navigable().lost.some((text) => text.includes(name))) return `mend the syntax error near '${name}' first`;
    if (this.mentions().some((mention) => mention.key === target.key && this.isNamedByImport(mention))) {
      return `'${name}' is named by what it imports; add 'as' and a name of your own`;
    }
    const doubtful =
      kind === "field" || kind === "value" ? this.found().untyped.find((use) => use.name === name) : undefined;
    if (!doubtful) return undefined;
    const { line } = this.program.entry.file.locate(doubtful.span.start);
    return `line ${line} takes '${name}' from a value whose type is not declared, so it may or may not be this one`;
  }

  errorCount(): number {
    return this.check(this.file.text, (text) => text).diagnostics.length;
  }

  hover(offset: number): Hover | null {
    const mention = mentionAt(this.mentions(), toPosition(this.file, offset));
    const paragraphs = mention ? describe(this, mention) : [];
    return mention && paragraphs.length > 0 ? toHover(mention.range, paragraphs) : null;
  }

  complete(offset: number): CompletionItem[] {
    const { text } = this.file;
    // A stand-in for the word that is about to be typed lets the line parse.
    const filled = new ProgramDocument(this.workspace, this.path, `${text.slice(0, offset)}x${text.slice(offset)}`);
    return complete(filled, toPosition(this.file, offset));
  }

  outline(): DocumentSymbol[] {
    return outlineOf(this.program.entry);
  }

  private navigable(): { program: CheckedProgram; lost: string[] } {
    if (!this.mended) {
      const { text, lost } = mend(this.file);
      this.mended = { program: this.check(text, (imported) => mend(new SourceFile("", imported)).text), lost };
    }
    return this.mended;
  }

  private found(): MentionFinder {
    this.finder ??= new MentionFinder(this.program, (unit) => this.pathOf(unit.file));
    return this.finder;
  }

  private check(text: string, prepare: (imported: string) => string): CheckedProgram {
    const sources = sourcesAt(this.path);
    const read = (path: string): string | undefined => {
      if (path === sources.entry) return text;
      const imported = this.workspace.read(this.pathOf({ path }));
      return imported && prepare(imported);
    };
    return checkSources({ ...sources, read });
  }

  private pathOf({ path }: { path: string }): string {
    return join(dirname(this.path), path);
  }

  /** The name in `import bank` or `from bank import pay`, where `bank` is no `.shio` file that declares it. */
  private isNamedByImport({ subject, declares, range }: ProgramMention): boolean {
    if (subject.kind !== "variable" || !declares) return false;
    const isImport = subject.variable.bindings.some((node) => "kind" in node && node.kind.startsWith("Import"));
    return isImport && !/\bas\s+$/.test(this.file.line(range.start.line + 1).slice(0, range.start.character));
  }

  private toOwnDiagnostic(entry: Unit, finding: Finding): Diagnostic {
    const { file, span, message } = finding;
    if (file === entry.file) return toDiagnostic(finding);
    const where = `${file.path}:${file.locate(span.start).line}`;
    const location = { uri: this.workspace.uriOf(this.pathOf(file)), range: toRange(file, span) };
    return {
      ...toDiagnostic({ ...finding, file: entry.file, span: importOf(entry, file), message: `${where}: ${message}` }),
      relatedInformation: [{ location, message }],
    };
  }
}

function importOf(entry: Unit, file: SourceFile): Span {
  const seen = new Set<Unit>();
  const leadsThere = (unit: Unit): boolean => unit.file === file || (!seen.has(unit) && wayFrom(unit) !== undefined);
  const wayFrom = (unit: Unit): Span | undefined => {
    seen.add(unit);
    return [...unit.imports].find(([, target]) => target.kind === "shio" && leadsThere(target.unit))?.[0];
  };
  return wayFrom(entry) ?? entry.file.spanOfLine(1);
}
