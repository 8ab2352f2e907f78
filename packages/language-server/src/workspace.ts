import { type Dirent, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isFile } from "@shio/loader/node";
import type { Document } from "./document.ts";
import { PolicyDocument } from "./policies/document.ts";
import { ProgramDocument } from "./programs/document.ts";

interface Opened {
  uri: string;
  text: string;
  isPolicy: boolean;
}

/** The files on disk, under the editor's unsaved text. Nothing is cached, so nothing goes stale. */
export class Workspace {
  private roots: string[] = [];
  private opened = new Map<string, Opened>();

  setRoots(uris: readonly string[]): void {
    this.roots = uris.map(toPath);
  }

  open(uri: string, text: string, languageId?: string): void {
    const path = toPath(uri);
    const isPolicy = this.opened.get(path)?.isPolicy ?? (languageId === "shio-policy" || isPolicyName(path));
    this.opened.set(path, { uri, text, isPolicy });
  }

  close(uri: string): void {
    this.opened.delete(toPath(uri));
  }

  /** This workspace as it would be with other text in some files. */
  edited(texts: ReadonlyMap<string, string>): Workspace {
    const copy = new Workspace();
    copy.roots = this.roots;
    copy.opened = new Map(this.opened);
    for (const [path, text] of texts) copy.open(this.uriOf(path), text);
    return copy;
  }

  openUris(): string[] {
    return Array.from(this.opened.values(), ({ uri }) => uri);
  }

  uriOf(path: string): string {
    return this.opened.get(path)?.uri ?? pathToFileURL(path).href;
  }

  read(path: string): string | undefined {
    return this.opened.get(path)?.text ?? (isFile(path) ? readFileSync(path, "utf8") : undefined);
  }

  at(uri: string): Document | undefined {
    return this.document(toPath(uri));
  }

  document(path: string): Document | undefined {
    const text = this.read(path);
    if (text === undefined) return undefined;
    const isPolicy = this.opened.get(path)?.isPolicy ?? isPolicyName(path);
    return isPolicy ? new PolicyDocument(this, path, text) : new ProgramDocument(this, path, text);
  }

  /** The programs and policies of the project that `path` is in. Outside any project: its folder, and one level below. */
  pathsAround(path: string): string[] {
    const root = this.roots.find((folder) => path.startsWith(join(folder, "/")));
    const found = root ? pathsIn(root, Number.POSITIVE_INFINITY) : pathsIn(dirname(path), 1);
    const unsaved = [...this.opened.keys()].filter((other) => other.startsWith(join(root ?? dirname(path), "/")));
    return [...new Set([path, ...found, ...unsaved])];
  }

  policiesAround(path: string): PolicyDocument[] {
    const documents = this.pathsAround(path).flatMap((other) => (isPolicyName(other) ? this.document(other) : []));
    return documents.filter((document) => document instanceof PolicyDocument);
  }

  policiesBeside(path: string): string[] {
    return pathsIn(dirname(path), 0).filter((other) => other !== path && isPolicyName(other));
  }
}

function isPolicyName(path: string): boolean {
  return /\.policy$/i.test(path);
}

/** A buffer that has no file stands alone, in a folder that does not exist. */
function toPath(uri: string): string {
  return uri.startsWith("file:") ? fileURLToPath(uri) : resolve("/", encodeURIComponent(uri), "untitled");
}

/** A records folder is left out: the sources that it keeps are evidence, and must never be edited. */
function pathsIn(folder: string, depth: number): string[] {
  if (existsSync(join(folder, "ledger.jsonl"))) return [];
  return entriesOf(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (/^(\.|~\$|node_modules$)/.test(entry.name)) return [];
    if (entry.isDirectory()) return depth > 0 ? pathsIn(path, depth - 1) : [];
    return path.endsWith(".shio") || isPolicyName(path) ? path : [];
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
