import {
  type ExceptionName,
  Fn,
  fail,
  type Keywords,
  List,
  ShioType,
  type Steps,
  Task,
  toText,
  type Value,
  waitFor,
} from "@shio/values";
import { currentStrand } from "../execution/strand.ts";
import type { Files } from "../platform.ts";
import { Source } from "../reads/source.ts";

const IMAGES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
]);

const EXCEPTIONS = new Map<unknown, ExceptionName>([
  ["ENOENT", "FileNotFoundError"],
  ["EISDIR", "IsADirectoryError"],
  ["ENOTDIR", "NotADirectoryError"],
  ["EACCES", "PermissionError"],
]);

/** A file's kind goes by its ending. */
export async function sourceFromFile(files: Files, path: string, name = baseName(path)): Promise<Source> {
  return endingOf(path) === "pdf" ? sourceFromPdf(files, path, name) : sourceFromPlainFile(files, path, name);
}

const construct = new Fn("Source", "name, text?, path?", (name: Value, text: Value = null, path: Value = null) => {
  const label = toText(name, "a Source's name");
  if ((text === null) === (path === null)) fail("TypeError", "a Source takes either text= or path=");
  if (path === null) return new Source(label, toText(text, "a Source's text"));
  const file = toText(path, "a Source's path");
  if (endingOf(file) === "pdf") fail("ValueError", "write Source.from_pdf(path) for a PDF");
  return learn(file, (files) => sourceFromPlainFile(files, file, label));
});

const fromPdf = new Fn(
  "from_pdf",
  "path, name?",
  (path: Value, name: Value = null) => new Task(readPdf(path, name)),
  true,
);

class SourceType extends ShioType {
  isInstance(value: Value): boolean {
    return value instanceof Source;
  }

  override invoke(args: Value[], keywords: Keywords | undefined): Value | Task {
    return construct.invoke(args, keywords);
  }

  override attribute(name: string): Value | undefined {
    return name === "from_pdf" ? fromPdf : super.attribute(name);
  }
}

export const fileNames: Record<string, Value> = {
  Source: new SourceType("Source"),
  read_file: new Fn("read_file", "path", (path: Value) => {
    const file = toText(path, "a path");
    return learn(file, (files) => files.readText(file));
  }),
  list_files: new Fn("list_files", "folder", (path: Value) => {
    const folder = toText(path, "a path");
    return learn(folder, (files) => new List(files.list(folder)));
  }),
  beside: new Fn("beside", "path", (path: Value) => {
    const name = toText(path, "a path");
    return learn(name, (files) => files.beside(name));
  }),
};

function* readPdf(path: Value, name: Value): Steps {
  const file = toText(path, "a path");
  const strand = currentStrand();
  const recalled = strand.run ? undefined : strand.settings.understudy?.recall("", "file", "file", file, true);
  if (recalled !== undefined) return recalled;
  const pending = sourceFromPdf(
    filesOutsideAgents(),
    file,
    name === null ? baseName(file) : toText(name, "a Source's name"),
  );
  try {
    const source = yield* waitFor(pending);
    return learn(file, () => source);
  } catch (thrown) {
    return refuse(thrown);
  }
}

async function sourceFromPdf(files: Files, path: string, name: string): Promise<Source> {
  const { text, ...details } = await files.readPdf(path);
  return new Source(name, text, details);
}

function sourceFromPlainFile(files: Files, path: string, name: string): Source {
  const mediaType = IMAGES.get(endingOf(path));
  if (!mediaType) return new Source(name, files.readText(path));
  const { base64, sha256 } = files.readBase64(path);
  return new Source(name, "", { sha256, image: { mediaType, base64 } });
}

/** A path may name a person, so it is an argument of the journal's item, which is sealed, and not its name. */
function learn(path: string, read: (files: Files) => Value): Value {
  const files = filesOutsideAgents();
  try {
    return currentStrand().learn("file", "file", () => read(files), path);
  } catch (thrown) {
    return refuse(thrown);
  }
}

function filesOutsideAgents(): Files {
  const { run, session } = currentStrand();
  return run
    ? fail("BoundaryError", "an agent cannot reach files; read them in main and pass them in")
    : session.platform.files;
}

function refuse(thrown: unknown): never {
  if (!(thrown instanceof Error)) throw thrown;
  return fail(EXCEPTIONS.get("code" in thrown ? thrown.code : undefined) ?? "OSError", thrown.message);
}

function baseName(path: string): string {
  return path.replace(/^.*[/\\]/, "");
}

function endingOf(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1).toLowerCase();
}
