import { basename } from "node:path";
import { type Json, spell } from "@shio/ledger";
import type { Difference, Impact } from "@shio/replay";
import type { Replayed } from "@shio/replay/node";
import { JsonList } from "../../json-list.ts";
import { paint, printable, say } from "../../terminal.ts";
import { counted } from "../records/ledger.ts";

const CSV_HEADING = "record,verdict,outcome_before,outcome_after,checks_changed,signoff_after,why";

/** Prints each case as it comes, and then what they add up to. */
interface Printer {
  add(replayed: Replayed): void;
  end(impact: Impact): void;
}

export function jsonPrinter(): Printer {
  return new JsonList("cases");
}

export function csvPrinter(): Printer {
  say(CSV_HEADING);
  return { add: (replayed) => say(toCsvRow(replayed)), end: () => {} };
}

/** A record that reproduces is shown only if it is the only one. */
export function textPrinter(): Printer {
  let quiet: Replayed | undefined;
  let gap: string[] = [];
  const print = (lines: string[]): void => {
    say([...gap, ...lines].join("\n"));
    gap = [""];
  };
  return {
    add(replayed) {
      if (replayed.verdict === "REPRODUCED") quiet = replayed;
      else print(caseLines(replayed));
    },
    end(impact) {
      if (impact.records > 1) print(impactLines(impact));
      else if (quiet) print(caseLines(quiet));
    },
  };
}

function caseLines(replayed: Replayed): string[] {
  const name = printable(basename(replayed.file));
  if ("why" in replayed)
    return [`did not replay ${name}`, `  ${paint("yellow", replayed.verdict)}: ${printable(replayed.why)}`];
  const { counts, differences, changed, usesStandIns } = replayed;
  return [
    `replayed ${name} with ${printable(replayed.program)}${changed.length > 0 ? ` (changed: ${printable(changed.join(", "))})` : ""}`,
    `  ${counts.answers} recorded model answers used, ${counts.checks} checks, ${counts.rules} rules`,
    ...(usesStandIns ? ["  hashed values were replayed on stand-ins"] : []),
    differences.length === 0
      ? `  ${paint("green", "REPRODUCED")}: same checks, same rules, same outcome`
      : `  ${paint("red", "DIFFERS")}:`,
    ...differences.map((difference) => `    ${printable(describe(difference))}`),
  ];
}

function impactLines(impact: Impact): string[] {
  const table = (title: string, counts: Record<string, number>): string[] => {
    const rows = Object.entries(counts).filter(([, count]) => count > 0);
    return rows.length > 0
      ? [title, ...rows.map(([name, count]) => `${count.toLocaleString("en").padStart(9)}  ${printable(name)}`)]
      : [];
  };
  return [
    ...table(`${counted(impact.records, "record")}:`, impact.verdicts.toJSON()),
    ...table(`${counted(impact.outcomesChanged, "outcome")} changed:`, impact.transitions.toJSON()),
    ...table("through these checks:", impact.checks.toJSON()),
    ...table("sign-off:", { "now need it": impact.nowNeedSignoff, "no longer need it": impact.noLongerNeedSignoff }),
  ];
}

function toCsvRow(replayed: Replayed): string {
  const about = [basename(replayed.file), replayed.verdict];
  if ("why" in replayed) return [...about, "", "", "", "", replayed.why].map(toCell).join();
  const checks = replayed.differences.filter(({ what }) => what === "check").map(describe);
  const signoff = replayed.differences.find(({ what }) => what === "sign-off")?.after;
  return [...about, spell(replayed.before), spell(replayed.after), checks.join("; "), signoff ? spell(signoff) : "", ""]
    .map(toCell)
    .join();
}

function describe({ what, name, key, before, after }: Difference): string {
  const side = (value: Json): string => (value === null && what !== "outcome" ? "not run" : spell(value));
  return `${what}${name && ` ${name}`}${key === null ? "" : `[${spell(key)}]`}: ${side(before)} → ${side(after)}`;
}

/** A spreadsheet would take a cell that starts with one of `= + - @` for a formula. */
function toCell(text: string): string {
  const safe = printable(text).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
