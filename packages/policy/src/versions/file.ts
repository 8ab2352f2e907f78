import { type Cryptography, canonicalJson, foldName, type Json } from "@shio/ledger";
import {
  LIMITS,
  type PolicyEntry,
  type PolicyHeader,
  parsePolicyLines,
  type SourceFile,
  type Span,
} from "@shio/parser";
import { readPeople, readRules, readValues } from "./contents.ts";
import { spellPeriod, startOf } from "./dates.ts";
import { isSetting, readSettings } from "./settings.ts";
import type { Report, Version } from "./version.ts";

const HEADER = 'policy "Data handling" version 1:';

/** A version, with the means to report a mistake at its first line. */
export interface Placed {
  version: Version;
  file: SourceFile;
  header: Span;
}

interface Block {
  header: PolicyHeader;
  entries: PolicyEntry[];
}

export function readFile(file: SourceFile, crypto: Cryptography, report: Report): Placed[] {
  return blocksOf(file, report).flatMap((block) => {
    const version = readVersion(block, crypto, report);
    return version ? { version, file, header: block.header } : [];
  });
}

function blocksOf(file: SourceFile, report: Report): Block[] {
  const lines = parsePolicyLines(file);
  if (!lines) {
    const limits = `${LIMITS.fileLength} characters or ${LIMITS.brackets} open brackets`;
    report("unreadable", file.spanOfLine(1), `this file has more than ${limits}`, "Split it, or close the brackets.");
  } else if (lines.length === 0) {
    report("empty", file.spanOfLine(1), "this file holds no version", `Remove it, or start one: ${HEADER}`);
  }
  const blocks: Block[] = [];
  // What follows a header that could not be read belongs to no version, and is no further mistake.
  let open: PolicyEntry[] | undefined;
  for (const line of lines ?? []) {
    if (line.kind === "Header") {
      open = [];
      blocks.push({ header: line, entries: open });
    } else if (!open || /^(policy|table|approvers)\s+[^\s:]/i.test(file.slice(line))) {
      report("bad-header", line, "this is not the first line of a version", `Write it like: ${HEADER}`);
      open = [];
    } else if (line.kind === "Entry") {
      open.push(line);
    } else {
      const hint =
        "Write 'name: value', with text in quotes and each quote and bracket closed. A comment starts with #.";
      report("unreadable", line, "this line cannot be read", hint);
    }
  }
  return blocks;
}

function readVersion({ header, entries }: Block, crypto: Cryptography, report: Report): Version | undefined {
  const listed = entries.filter((entry) => !isSetting(entry));
  for (const group of [entries.filter(isSetting), listed]) checkRepeats(group, report);
  if (listed.length === 0) report("empty", header, "this version lists nothing", "Add its lines, each as name: value.");
  const settings = readSettings(header, entries.filter(isSetting), report);
  const content = readContent(header.form, listed, crypto, report);
  if (!settings) return undefined;
  const sha256 = crypto.sha256(canonicalJson({ kind: content.kind, ...settings, content: meaningOf(content) }));
  return { ...content, stamp: { ...settings, sha256 }, from: startOf(settings.effective, settings.timezone) };
}

type Content<Kind = Version> = Kind extends Version ? Omit<Kind, "stamp" | "from"> : never;

function readContent(kind: Version["kind"], entries: PolicyEntry[], crypto: Cryptography, report: Report): Content {
  if (kind === "policy") return { kind, rules: readRules(entries, report) };
  if (kind === "table") return { kind, values: readValues(entries, report) };
  return { kind, people: readPeople(entries, crypto, report) };
}

/** What a version's hash covers: not its layout, comments or the order of its lines. */
function meaningOf(content: Content): Json {
  if (content.kind === "table") return Object.fromEntries(content.values);
  return Object.fromEntries(
    content.kind === "policy"
      ? Array.from(content.rules, ([name, { handling, retain }]) => [name, [handling, retain && spellPeriod(retain)]])
      : content.people.map(({ name, roles, key }) => [name, [roles.toSorted(), key.publicKey]]),
  );
}

function checkRepeats(entries: readonly PolicyEntry[], report: Report): void {
  const seen = new Set<string>();
  for (const { key } of entries) {
    if (seen.has(foldName(key.text))) report("repeated", key, `'${key.text}' is given twice`, "Remove one.");
    seen.add(foldName(key.text));
  }
}
