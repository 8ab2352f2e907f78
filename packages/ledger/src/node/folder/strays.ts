import { fstatSync, statSync } from "node:fs";
import { LEDGER_FILE, VAULTS } from "../../record/names.ts";
import { isDirectory, readRange, withFile } from "./files.ts";
import { JOBS } from "./jobs.ts";
import { folderThread } from "./thread.ts";

/** A file in a records folder that is no part of the ledger, and holds what an erasure is meant to remove. */
export interface Stray {
  /** Within the folder. */
  name: string;
  /** The decisions whose record or vault it has a copy of. */
  decisions: string[];
  holdsSubject: boolean;
}

/** The usual size of an entry. */
const ENTRY_BYTES = 500;
const CHUNK_BYTES = 1 << 22;
const OVERLAP_BYTES = 1 << 12;
const ID = /[0-9a-f]{32}/g;
/** What opens a commitment, or lets its value be guessed at. An erased record, an entry and a proof have none of it. */
const OPENS = /"(?:salt|ciphertext)"\s*:|"hashed"\s*:\s*\{\s*"/;
/** No text file has these, so its content cannot be told: it may be compressed or encrypted. */
const BINARY = /\p{Cc}(?<![\t\n\r])/u;

/** Searches every file in or below the folder that the ledger does not name as its own. It follows no link. */
export async function findStrays(
  folder: string,
  ids: ReadonlySet<string>,
  mentions?: (text: string) => boolean,
): Promise<Stray[]> {
  const strays: Stray[] = [];
  for (const name of await otherFiles(folder)) {
    const stray = withFile(`${folder}/${name}`, (fd) => search(fd, name, ids, mentions));
    if (stray && (stray.decisions.length > 0 || stray.holdsSubject)) strays.push(stray);
  }
  return strays.sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** In a large folder this is nearly all of an erasure's time, so the vaults are listed beside the records. */
async function otherFiles(folder: string): Promise<string[]> {
  if (!isDirectory(`${folder}/${VAULTS}`)) return JOBS.otherFiles(folder, "");
  const entries = (statSync(`${folder}/${LEDGER_FILE}`, { throwIfNoEntry: false })?.size ?? 0) / ENTRY_BYTES;
  const amongVaults = folderThread.offer(entries, "otherFiles", folder, `${VAULTS}/`);
  const amongRecords = JOBS.otherFiles(folder, "", VAULTS);
  return amongRecords.concat((await amongVaults) ?? JOBS.otherFiles(folder, `${VAULTS}/`));
}

function search(fd: number, name: string, ids: ReadonlySet<string>, mentions?: (text: string) => boolean): Stray {
  const idsIn = (text: string): string[] => (text.match(ID) ?? []).filter((id) => ids.has(id));
  const named = new Set(idsIn(name));
  let [opens, holdsSubject] = [false, false];
  for (let at = 0; at < fstatSync(fd).size; at += CHUNK_BYTES) {
    // Without its zeros, UTF-16 reads as text.
    const text = readRange(fd, at, at + CHUNK_BYTES + OVERLAP_BYTES)
      .toString()
      .replaceAll("\0", "");
    for (const id of idsIn(text)) named.add(id);
    opens ||= OPENS.test(text) || (BINARY.test(text) && idsIn(name).length > 0);
    holdsSubject ||= mentions?.(text) ?? false;
  }
  return { name, decisions: opens ? [...named] : [], holdsSubject };
}
