import { type Entry, isDecisionEntry, parseDecision, parseEntry } from "./chain/entry.ts";
import type { Cryptography } from "./crypto/cryptography.ts";
import { LedgerError } from "./error.ts";
import type { Key } from "./keys/keys.ts";
import { isVaultName, sourceName, vaultName } from "./record/names.ts";
import type { Batch, Reader, Store } from "./store/store.ts";
import { toHeadText } from "./verify/anchors.ts";
import { ChainCheck } from "./verify/chain.ts";
import type { Findings } from "./verify/findings.ts";

export interface ExportOptions {
  from: Reader;
  to: Store;
  crypto: Cryptography;
  /** With none, the chain need only agree with itself. */
  keys: Key[];
  /** False leaves the vaults behind. */
  vaults: boolean;
  onProgress?(entries: number): void;
}

export interface Exported {
  head: string;
  entries: number;
  /** How many of them the copy lacked. */
  copied: number;
}

/**
 * Copies a ledger, byte for byte, once its chain is verified. The target is empty or holds a beginning of the same
 * chain, so an export that was cut off, or made earlier, is carried on, and erasures since then reach the copy too.
 */
export async function exportLedger(options: ExportOptions): Promise<Exported> {
  const { from, to } = options;
  const { head, entries } = await checkChain(options);
  let last = await lastOf(to);
  const start = last === null ? 0 : parseEntry(last).position + 1;
  if (last !== null && (start > entries || (await from.entryAt(start - 1)) !== last)) {
    const message = "the target holds another ledger, or entries that this one lacks";
    throw new LedgerError("refused", message, "Name a new folder or ledger.");
  }
  let done = start;
  for await (const lines of signedRuns(from, start, entries)) {
    const batch = await toBatch(options, lines, start);
    await to.append(async (tail) => {
      if (tail.last === last) return batch;
      throw new LedgerError("conflict", "another writer added to the target during the export");
    });
    last = lines.at(-1) ?? last;
    done += lines.length;
    options.onProgress?.(done);
  }
  return { head, entries, copied: done - start };
}

async function checkChain({ from, crypto, keys }: ExportOptions): Promise<{ head: string; entries: number }> {
  const findings: Findings = { problems: [], notes: [] };
  const chain = new ChainCheck({ store: from, crypto, keys }, findings);
  await chain.run(() => undefined);
  const [head, [problem]] = [toHeadText(chain), findings.problems];
  if (problem) {
    const message = `nothing was copied, because of this: ${problem.word}: ${problem.message}`;
    throw new LedgerError("tampered", message, "Run shio verify to see all that is wrong.");
  }
  if (head === null) throw new LedgerError("no_ledger", "there is no ledger to export");
  return { head, entries: chain.size };
}

async function lastOf(store: Store): Promise<string | null> {
  let last: string | null = null;
  await store.append(async (tail) => {
    last = tail.last;
    return { lines: [], files: [], rewrites: false };
  });
  return last;
}

/** The entries from `start` to `end`, in runs that each end with a signature, as a batch must. */
async function* signedRuns(reader: Reader, start: number, end: number): AsyncIterable<string[]> {
  const waiting: string[] = [];
  let left = end - start;
  for await (const lines of reader.entries(start)) {
    waiting.push(...lines.slice(0, left));
    left -= lines.length;
    const signed = waiting.findLastIndex((line) => parseEntry(line).signature !== undefined) + 1;
    if (signed > 0) yield waiting.splice(0, signed);
    if (left <= 0) return;
  }
}

/** A decision's files go with its own entry, as they are now. Only those of an earlier export need replacing. */
async function toBatch({ from, vaults }: ExportOptions, lines: string[], start: number): Promise<Batch> {
  const entries = lines.map(parseEntry);
  const replaced = start === 0 ? [] : await changedSince(from, entries, start);
  const names = [...new Set([...entries.flatMap(filesOf), ...replaced])];
  const wanted = names.filter((name) => vaults || !isVaultName(name));
  const contents = new Map((await from.read(wanted)).map((bytes, index) => [wanted[index], bytes]));
  const files = names.map((name) => ({ name, content: contents.get(name) ?? null }));
  const rewrites = replaced.length > 0;
  return { lines, files: rewrites ? files : files.filter(({ content }) => content !== null), rewrites };
}

function filesOf(entry: Entry): string[] {
  return entry.kind === "decision" ? [entry.file, vaultName(entry.file), ...(entry.sources ?? []).map(sourceName)] : [];
}

async function changedSince(reader: Reader, entries: Entry[], start: number): Promise<string[]> {
  const changes = entries
    .filter(isDecisionEntry)
    .filter((entry) => entry.kind !== "decision" && ("record" in entry || "vault" in entry));
  const files = changes.map(async ({ decision }) => {
    const copied = (await reader.entriesOf(decision)).filter((line) => parseEntry(line).position < start);
    const { stored } = parseDecision(decision, copied);
    return stored ? [stored.file, vaultName(stored.file)] : [];
  });
  return (await Promise.all(files)).flat();
}
