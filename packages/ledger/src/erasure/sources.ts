// A kept source is named by its hash and never changes, so a value that was written into one outlives every erasure.

import type { RecordedDecision } from "../chain/kinds.ts";
import { readRecord } from "../chain/lookup.ts";
import { toText } from "../crypto/bytes.ts";
import { LedgerError } from "../error.ts";
import type { Json } from "../json.ts";
import type { Ledger } from "../ledger.ts";
import type { Body, Opening } from "../record/body.ts";
import { sealedAt } from "../record/commitment.ts";
import { SOURCES, sourceName, vaultName } from "../record/names.ts";
import { subjectMatcher } from "./matcher.ts";

/** Anything shorter could as well be one of the program's own words or limits. */
const [FEWEST_CHARACTERS, FEWEST_DIGITS] = [4, 7];
/** A longer value is a document, which is too large to make a pattern of. */
const LONGEST = 1000;
/** The choices of a type, such as `"female" | "male"`, are about nobody. */
const CHOICES = /(["'])[^"'\n]*\1(?:\s*\|\s*(["'])[^"'\n]*\2)+/g;

/** The kept sources of a decision's program that hold one of its classified values. Ask before it is erased. */
export async function sourcesHoldingValues(ledger: Ledger, decision: RecordedDecision): Promise<string[]> {
  const { body, clear } = await readRecord(ledger, decision);
  const openings = Object.entries({ ...clear, ...(await vaultOf(ledger, decision)) });
  const values = openings.flatMap(([pointer, { value }]) => (sealedAt(body, pointer)?.whole ? textsIn(value) : []));
  const tests = [...new Set(values)].filter(isTelling).map(subjectMatcher);
  if (tests.length === 0) return [];
  return holding(ledger, sourcesOf(body), (text) => tests.some((mentions) => mentions(text.replace(CHOICES, ""))));
}

/** Every kept source that holds a value. */
export async function sourcesHoldingSubject(ledger: Ledger, subject: string): Promise<string[]> {
  const sources: string[] = [];
  for await (const names of ledger.store.names())
    sources.push(...names.filter((name) => name.startsWith(`${SOURCES}/`)));
  return holding(ledger, sources.sort(), subjectMatcher(subject));
}

async function holding({ store }: Ledger, names: string[], holds: (text: string) => boolean): Promise<string[]> {
  const contents = await store.read(names);
  return names.filter((_, index) => holds(toText(contents[index] ?? "")));
}

/** A vault that is damaged, or whose key is not at hand, can be erased all the same. */
async function vaultOf({ store, vaults }: Ledger, { id, stored }: RecordedDecision): Promise<Record<string, Opening>> {
  const [bytes] = await store.read([vaultName(stored.file)]);
  try {
    return bytes ? vaults.parse(id, bytes) : {};
  } catch (error) {
    if (error instanceof LedgerError) return {};
    throw error;
  }
}

function sourcesOf({ program }: Body): string[] {
  return [program, ...program.imports.filter(({ kind }) => kind === "shio")].map(({ sha256 }) => sourceName(sha256));
}

function textsIn(value: Json): string[] {
  if (typeof value === "string" || typeof value === "number") return [`${value}`];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) => (key === "$order" ? [] : textsIn(part)));
}

function isTelling(text: string): boolean {
  const signs = text.replace(/[^\p{L}\p{N}]/gu, "");
  return text.length <= LONGEST && signs.length >= (/^\d*$/.test(signs) ? FEWEST_DIGITS : FEWEST_CHARACTERS);
}
