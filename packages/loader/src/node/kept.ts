import { dirname, join, resolve } from "node:path";
import { type Body, type Cryptography, isUrl, LedgerError, type StoreReader, sourceName } from "@shio/ledger";
import type { ProgramImage } from "@shio/runtime";
import { compileSources, type Sources, toImage } from "../sources.ts";
import { isFile } from "./files.ts";
import { hostsOf } from "./hosts.ts";
import { folderOf, sourcesAt } from "./program-files.ts";

type Stamp = Body["program"];

/** The `.shio` files that made a decision, by path, as the ledger kept them. */
export async function keptTexts(
  ledger: { store: StoreReader; crypto: Cryptography },
  stamp: Stamp,
): Promise<Map<string, string>> {
  const files = [stamp, ...stamp.imports.filter(({ kind }) => kind === "shio")];
  const contents = await ledger.store.read(files.map(({ sha256 }) => sourceName(sha256)));
  const texts = files.map(({ file, sha256 }, index): [string, string] => {
    const bytes = contents[index];
    const text = bytes && new TextDecoder().decode(bytes).replace(/\r\n/g, "\n");
    if (typeof text === "string" && ledger.crypto.sha256(text) === sha256) return [file, text];
    throw new LedgerError(
      "tampered",
      `the kept source of ${file} is ${bytes ? "TAMPERED" : "MISSING"}`,
      "Restore it from a backup.",
    );
  });
  return new Map(texts);
}

/** The same as sources, in which the host code that it imported is taken to be there. Enough to check or to rehearse it. */
export async function keptSources(
  ledger: { store: StoreReader; crypto: Cryptography },
  stamp: Stamp,
): Promise<Sources> {
  const texts = await keptTexts(ledger, stamp);
  const exists = (path: string): boolean => stamp.imports.some(({ file }) => file === path);
  return { entry: stamp.file, read: (path) => texts.get(path), exists, hasPackage: () => true };
}

/** The program that made a decision, with the host code that is in `folder` today. */
export async function keptImage(
  texts: ReadonlyMap<string, string>,
  stamp: Stamp,
  folder: string,
): Promise<ProgramImage> {
  const sources: Sources = { ...sourcesAt(join(folder, stamp.file)), read: (path) => texts.get(path) };
  const program = compileSources(sources);
  return toImage(program, await hostsOf(folder, program.hostModules));
}

/**
 * The folder of a record's program: the one that is named, or else where the record says that it was, taken from the
 * current folder and then from beside the records. Undefined if the program is in none of them.
 */
export function findProgram(stamp: Stamp, records: string, named?: string): string | undefined {
  if (named !== undefined) return isFile(named) ? folderOf(named) : resolve(named);
  const places = (isUrl(records) ? ["."] : [".", dirname(resolve(records))]).flatMap((base) => [
    resolve(base, stamp.folder ?? "."),
    resolve(base),
  ]);
  return places.find((folder) => isFile(join(folder, stamp.file)));
}
