import { type CompletionItem, CompletionItemKind } from "vscode-languageserver/node";
import { classKey, textBefore, toItems, valueKey } from "../document.ts";
import type { Block, PolicyDocument } from "./document.ts";
import { FORMS, HANDLINGS, RETAIN, SETTINGS } from "./words.ts";

export function complete(document: PolicyDocument, offset: number): CompletionItem[] {
  const before = textBefore(document.file, offset).replace(/[\p{L}\p{N}_]*$/u, "");
  const block = document.blocks.findLast(({ header }) => header.end < offset);
  if (before === "" || (!block && before.trim() === "")) return keywords(FORMS);
  if (block && before.trim() === "") return [...keywords(SETTINGS), ...unlisted(document, block)];
  if (block?.header.form !== "policy") return [];
  if (/^[^:#]*:\s*$/.test(before)) return keywords(HANDLINGS);
  return /^[^:#]*:\s*\w+\s*,\s*$/.test(before) ? keywords(RETAIN) : [];
}

function keywords(meanings: ReadonlyMap<string, string>): CompletionItem[] {
  return Array.from(meanings, ([label, documentation]) => ({ label, documentation, kind: CompletionItemKind.Keyword }));
}

/** The classes, or this table's values, that programs and other versions name and this version does not. */
function unlisted({ workspace, path }: PolicyDocument, { header, entries }: Block): CompletionItem[] {
  const keyOf = (name: string): string =>
    header.form === "policy" ? classKey(name) : valueKey(header.name.text, name);
  const listed = new Set(entries.map(({ key }) => keyOf(key.text)));
  const mentions = workspace.pathsAround(path).flatMap((other) => workspace.document(other)?.mentions() ?? []);
  const missing = mentions.filter(({ key, name }) => key === keyOf(name) && !listed.has(key));
  return toItems(
    missing.map(({ name }) => name),
    CompletionItemKind.Field,
  );
}
