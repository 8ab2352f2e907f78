// Reason codes and their texts stay in a record in clear, also after erasure. So a text never holds a value.

import { type Check, type Codes, type Name, suggest } from "@shio/parser";
import type { Unit } from "../program/unit.ts";
import type { Report } from "../report.ts";

export function checkCodes(unit: Unit, units: readonly Unit[], regulated: boolean, report: Report): void {
  checkTable(unit, regulated, report);
  const texts = codeTexts(unit, units);
  for (const node of unit.names.scopes.keys()) {
    if (node.kind === "Check" || node.kind === "When") checkUse(node, texts, regulated, report);
  }
}

/** The text of each code, as one file sees it: its own table first, then those of the program's other files. */
export function codeTexts(unit: Unit, units: readonly Unit[]): Map<string, string> {
  const entries = [...units, unit].flatMap(entriesOf);
  return new Map(entries.map(({ code, text }) => [code.id, text.kind === "Constant" ? String(text.value) : ""]));
}

function entriesOf(unit: Unit): Codes["entries"] {
  return unit.module.body.flatMap((statement) => (statement.kind === "Codes" ? statement.entries : []));
}

function checkTable(unit: Unit, regulated: boolean, report: Report): void {
  const seen = new Set<string>();
  for (const { code, text } of entriesOf(unit)) {
    if (seen.has(code.id)) report("bad-code", code, `the code '${code.id}' is declared twice`, "Remove one.");
    seen.add(code.id);
    if (regulated) checkCapitals(code, report);
    if (text.kind !== "Constant" || typeof text.value !== "string") {
      const hint = "It is the same for everyone and is kept after erasure. Put values in the check's detail.";
      report("bad-code", text, "a code's text must be a plain string", hint);
    }
  }
}

function checkUse({ kind, code }: Check, texts: Map<string, string>, regulated: boolean, report: Report): void {
  if (!code) return;
  if (kind === "When") {
    report(
      "bad-code",
      code,
      "a 'when' only steers, so it cannot have a reason code",
      "Make it a check, or drop the code.",
    );
  } else if (regulated && !texts.has(code.id)) {
    const near = suggest(code.id, [...texts.keys()]);
    const hint = near
      ? `Did you mean '${near}'?`
      : `Under 'codes:' add  ${code.id.toUpperCase()}: "what the customer is told"`;
    report("bad-code", code, `'${code.id}' is not in the codes table`, hint);
  }
}

function checkCapitals(code: Name, report: Report): void {
  const capitals = code.id.toUpperCase();
  if (code.id !== capitals) report("bad-code", code, "a reason code is written in capitals", `Write ${capitals}.`);
}
