// Definitions, references and renaming, for both kinds of file. All three compare the keys of mentions.

import { basename } from "node:path";
import type { Location, Range, TextEdit, WorkspaceEdit } from "vscode-languageserver/node";
import { type Document, type Mention, mentionAt, toOffset, toPosition } from "./document.ts";
import type { Workspace } from "./workspace.ts";

/** A request that cannot be done safely. The editor shows the message. */
export class Refusal extends Error {}

interface Uses {
  document: Document;
  mentions: Mention[];
}

export function definitionsOf(workspace: Workspace, document: Document, offset: number): Location[] {
  const target = targetAt(document, offset);
  if (!target) return [];
  const homes = isShared(target) ? [document, ...othersNaming(workspace, document, target)] : document.reach();
  const found = toLocations(workspace, usesIn(homes, target), ({ declares }) => declares);
  return isShared(target) ? found : found.slice(0, 1);
}

export function referencesTo(workspace: Workspace, document: Document, offset: number, declared: boolean): Location[] {
  const target = targetAt(document, offset);
  const uses = target ? usesIn([document, ...othersNaming(workspace, document, target)], target) : [];
  return toLocations(workspace, uses, ({ declares }) => declared || !declares);
}

export function renamable(document: Document, offset: number): Range {
  return targetToRename(document, offset).range;
}

/** Tries the edit first, and refuses one that adds an error or changes what any name stands for. */
export function rename(workspace: Workspace, document: Document, offset: number, name: string): WorkspaceEdit {
  const target = targetToRename(document, offset);
  const uses = usesIn([document, ...othersNaming(workspace, document, target)], target);
  for (const { document: user } of uses) {
    const refusal = user.renameRefusal(target);
    if (refusal) throw new Refusal(`${basename(user.path)}: ${refusal}`);
  }
  const after = workspace.edited(new Map(uses.map((use) => [use.document.path, renamed(use, name)])));
  for (const { document: user } of uses) {
    const next = after.document(user.path);
    if (next && next.errorCount() <= user.errorCount() && shapeOf(next) === shapeOf(user)) continue;
    throw new Refusal(`${basename(user.path)}: '${name}' is already in use here, or is not a name`);
  }
  const toEdits = ({ mentions }: Uses): TextEdit[] => mentions.map(({ range }) => ({ range, newText: name }));
  return { changes: Object.fromEntries(uses.map((use) => [workspace.uriOf(use.document.path), toEdits(use)])) };
}

function targetAt(document: Document, offset: number): Mention | undefined {
  return mentionAt(document.mentions(), toPosition(document.file, offset));
}

function targetToRename(document: Document, offset: number): Mention {
  const target = targetAt(document, offset);
  if (!target) throw new Refusal("only a name that your own files declare can be renamed");
  return target;
}

function isShared({ kind }: Mention): boolean {
  return kind === "class" || kind === "table" || kind === "value";
}

/** Only a file whose text holds the name is worth checking. */
function othersNaming(workspace: Workspace, document: Document, { name }: Mention): Document[] {
  const paths = new Set([...document.reach().map(({ path }) => path), ...workspace.pathsAround(document.path)]);
  paths.delete(document.path);
  const naming = [...paths].filter((path) => workspace.read(path)?.toLowerCase().includes(name.toLowerCase()));
  return naming.flatMap((path) => workspace.document(path) ?? []);
}

function usesIn(documents: readonly Document[], target: Mention): Uses[] {
  return documents
    .map((document) => ({ document, mentions: document.mentions().filter(({ key }) => key === target.key) }))
    .filter(({ mentions }) => mentions.length > 0);
}

function toLocations(workspace: Workspace, uses: Uses[], wanted: (mention: Mention) => boolean): Location[] {
  return uses.flatMap(({ document, mentions }) =>
    mentions.filter(wanted).map(({ range }) => ({ uri: workspace.uriOf(document.path), range })),
  );
}

function renamed({ document: { file }, mentions }: Uses, name: string): string {
  const cuts = mentions.flatMap(({ range }) => [toOffset(file, range.start), toOffset(file, range.end)]);
  const between = Array.from({ length: mentions.length + 1 }, (_, at) =>
    file.text.slice(cuts[2 * at - 1], cuts[2 * at]),
  );
  return between.join(name);
}

/** Which of a file's mentions stand for the same thing, whatever it is called. */
function shapeOf(document: Document): string {
  const numbers = new Map<string, number>();
  return document
    .mentions()
    .map(({ key }) => numbers.get(key) ?? numbers.set(key, numbers.size).get(key))
    .join();
}
