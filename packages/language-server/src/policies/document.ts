import { basename } from "node:path";
import {
  type Diagnostic as Finding,
  type PolicyEntry,
  type PolicyHeader,
  type PolicyWord,
  parsePolicyLines,
  SourceFile,
} from "@shio/parser";
import { PolicyError, parsePolicies, type Version } from "@shio/policy";
import {
  type CompletionItem,
  type Diagnostic,
  type DocumentSymbol,
  type Hover,
  SymbolKind,
} from "vscode-languageserver/node";
import {
  classKey,
  type Document,
  type Mention,
  mentionAt,
  tableKey,
  toDiagnostic,
  toHover,
  toPosition,
  toRange,
  valueKey,
} from "../document.ts";
import type { Workspace } from "../workspace.ts";
import { complete } from "./completion.ts";
import { describeShared, describeWord } from "./hover.ts";
import { SETTINGS } from "./words.ts";

/** One version, as it is written. */
export interface Block {
  header: PolicyHeader;
  settings: PolicyEntry[];
  entries: PolicyEntry[];
  end: number;
}

interface PolicyMention extends Mention {
  block: Block;
  entry: PolicyEntry | undefined;
}

export class PolicyDocument implements Document {
  readonly file: SourceFile;
  readonly blocks: Block[] = [];

  constructor(
    readonly workspace: Workspace,
    readonly path: string,
    text: string,
  ) {
    this.file = new SourceFile(basename(path), text);
    for (const line of parsePolicyLines(this.file) ?? []) {
      const block = this.blocks.at(-1);
      if (line.kind === "Header") this.blocks.push({ header: line, settings: [], entries: [], end: line.end });
      else if (block && line.kind === "Entry") (isSetting(line) ? block.settings : block.entries).push(line);
      if (block && line.kind !== "Header") block.end = line.end;
    }
  }

  async diagnostics(): Promise<Diagnostic[]> {
    return this.mistakes().map(toDiagnostic);
  }

  mentions(): PolicyMention[] {
    return this.blocks.flatMap((block) => {
      const { form, name } = block.header;
      const mention = (word: PolicyWord, kind: Mention["kind"], key: string, entry?: PolicyEntry): PolicyMention => {
        const quote = word.kind === "Text" ? 1 : 0;
        const range = toRange(this.file, { start: word.start + quote, end: word.end - quote });
        return { key, kind, name: word.text, range, declares: true, block, entry };
      };
      const named = block.entries.filter(({ key }) => key.text !== "*");
      if (form === "policy") return named.map((entry) => mention(entry.key, "class", classKey(entry.key.text), entry));
      if (form === "approvers") return [];
      const values = named.map((entry) => mention(entry.key, "value", valueKey(name.text, entry.key.text), entry));
      return [mention(name, "table", tableKey(name.text)), ...values];
    });
  }

  reach(): Document[] {
    return [this];
  }

  renameRefusal({ key, name }: Mention): string | undefined {
    if (this.errorCount() > 0) return `mend its mistakes before you rename '${name}'`;
    const headers = this.mentions().flatMap((mention) => (mention.key === key ? mention.block.header : []));
    const begun = this.versions().find(
      ({ kind, stamp, from }) =>
        from <= Date.now() &&
        headers.some(
          (header) => header.form === kind && header.name.text === stamp.name && +header.version.text === stamp.version,
        ),
    );
    if (!begun) return undefined;
    const { name: title, version } = begun.stamp;
    return `"${title}" version ${version} has taken effect, and an audit flags any edit to it; add a new version instead`;
  }

  errorCount(): number {
    return this.mistakes().length;
  }

  hover(offset: number): Hover | null {
    const mention = mentionAt(this.mentions(), toPosition(this.file, offset));
    if (!mention) return describeWord(this, offset);
    const others = this.workspace.policiesAround(this.path).filter(({ path }) => path !== this.path);
    return toHover(mention.range, describeShared([this, ...others], mention));
  }

  complete(offset: number): CompletionItem[] {
    return complete(this, offset);
  }

  outline(): DocumentSymbol[] {
    const { file } = this;
    return this.blocks.map(({ header, entries, end }) => ({
      name: `${header.name.text} version ${header.version.text}`,
      detail: header.form,
      kind: SymbolKind.Namespace,
      range: toRange(file, { start: header.start, end }),
      selectionRange: toRange(file, header.name),
      children: entries.map((entry) => ({
        name: entry.key.text.trim() || '""',
        kind: SymbolKind.Key,
        range: toRange(file, entry),
        selectionRange: toRange(file, entry.key),
      })),
    }));
  }

  private versions(): readonly Version[] {
    return parsePolicies({ [this.file.path]: this.file.text }).versions;
  }

  /** It is read with the other files of its folder, since the versions of one name may be spread over them. */
  private mistakes(): Finding[] {
    const beside = this.workspace
      .policiesBeside(this.path)
      .map((path) => [basename(path), this.workspace.read(path) ?? ""]);
    try {
      parsePolicies({ ...Object.fromEntries(beside), [this.file.path]: this.file.text });
      return [];
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      return error.diagnostics.filter(({ file }) => file.path === this.file.path);
    }
  }
}

function isSetting({ key, hasColon }: PolicyEntry): boolean {
  return !hasColon || (key.kind === "Atom" && SETTINGS.has(key.text.toLowerCase()));
}
