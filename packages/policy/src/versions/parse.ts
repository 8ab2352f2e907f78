import { type Cryptography, foldName, portableCryptography, type VersionStamp } from "@shio/ledger";
import { type Diagnostic, renderDiagnostic, SourceFile } from "@shio/parser";
import { PolicyError } from "../error.ts";
import { PolicySet } from "../resolution/set.ts";
import { type Placed, readFile } from "./file.ts";
import { type MistakeCode, type Report, titleOf } from "./version.ts";

const MOST_SHOWN = 20;

/**
 * Reads `.policy` files, given as text by path. Throws a `PolicyError` that lists every mistake in them.
 *
 *     parsePolicies({ "gold.policy": text }).inForce("2027-04-01", "AE").table("Gold loan limits");
 */
export function parsePolicies(files: Record<string, string>, crypto: Cryptography = portableCryptography): PolicySet {
  const diagnostics: Diagnostic<MistakeCode>[] = [];
  const reporter =
    (file: SourceFile): Report =>
    (code, { start, end }, message, hint) =>
      void diagnostics.push({ severity: "error", code, file, span: { start, end }, message, hint });
  const sources = Object.entries(files).map(([path, text]) => new SourceFile(path, text));
  if (sources.length === 0) throw new PolicyError("no_policies", "there is no .policy file");
  const placed = sources.flatMap((file) => readFile(file, crypto, reporter(file)));
  placed.sort((a, b) => a.version.stamp.version - b.version.stamp.version);
  checkSuccession(placed, reporter);
  if (diagnostics.length === 0) return new PolicySet(placed.map(({ version }) => version));
  throw invalid(
    diagnostics.sort((a, b) => sources.indexOf(a.file) - sources.indexOf(b.file) || a.span.start - b.span.start),
  );
}

/** The versions of one name are numbered apart, and go forward in time wherever two of them both apply. */
function checkSuccession(placed: readonly Placed[], reporter: (file: SourceFile) => Report): void {
  const earlier = new Map<string, Placed[]>();
  for (const next of placed) {
    const family = `${next.version.kind} ${foldName(next.version.stamp.name)}`;
    const others = earlier.get(family) ?? [];
    others.some((other) => clashes(next, other, reporter(next.file)));
    earlier.set(family, [next, ...others]);
  }
}

function clashes({ version: { stamp }, header }: Placed, other: Placed, report: Report): boolean {
  const before = other.version.stamp;
  const where = (): string => `${other.file.path}:${other.file.locate(other.header.start).line}`;
  if (stamp.name !== before.name) {
    report("bad-header", header, `this name is spelt "${before.name}" at ${where()}`, "Spell both the same way.");
  } else if (stamp.version === before.version) {
    const hint = "Give it the next number. A name's numbers are shared by all jurisdictions.";
    report("repeated", header, `${titleOf(stamp)} is already at ${where()}`, hint);
  } else if (stamp.effective < before.effective && overlap(stamp, before)) {
    const message = `this takes effect before version ${before.version} does (${before.effective}, at ${where()})`;
    report("out-of-order", header, message, "Correct the date: a later version cannot start earlier.");
  } else {
    return false;
  }
  return true;
}

function overlap({ applies_to: a }: VersionStamp, { applies_to: b }: VersionStamp): boolean {
  return a.length === 0 || b.length === 0 || a.some((jurisdiction) => b.includes(jurisdiction));
}

function invalid(diagnostics: Diagnostic[]): PolicyError {
  const count = diagnostics.length === 1 ? "a mistake" : `${diagnostics.length} mistakes`;
  const shown = diagnostics.slice(0, MOST_SHOWN).map(renderDiagnostic);
  return new PolicyError("invalid", [`the policies have ${count}`, ...shown].join("\n"), undefined, diagnostics);
}
