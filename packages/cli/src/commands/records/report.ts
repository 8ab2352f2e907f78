import type { Finding, Problem, ProofReport, Report, Verdict } from "@shio/ledger";
import { paint, printable, say } from "../../terminal.ts";
import { counted } from "./ledger.ts";

const REDRAW_MS = 200;

export function sayReport(report: Report): void {
  const { ledger, head, problems, notes } = report;
  if (ledger)
    say(`ledger ${ledger}: ${counted(report.decisions, "decision")} in ${counted(report.entries, "entry", "entries")}`);
  if (head) say(`  key ${report.keys.join(", then ")}; ${counted(report.signaturesChecked, "signature")} checked`);
  if (head) say(`  head ${head}`);
  for (const note of notes) say(`  note: ${describe(note)}`);
  sayVerdict(report.verdict, problems);
  const lost = problems.filter(({ word, file }) => word === "MISSING" && file?.startsWith("vault/"));
  if (lost.length > 1 && lost.length === problems.length) say("  If you were given no vaults, add --no-vaults.");
}

export function sayProofReport({ verdict, problems, body, position, entries }: ProofReport): void {
  if (body) {
    say(printable(`decision ${body.id} by ${body.agent} at ${body.time}: entry ${position} of ${entries}`));
    say(`  ${printable(`${body.status}: ${JSON.stringify(body.outcome)}`)}`);
    say("  note: a proof shows that the decision was made, not what became of it");
  }
  sayVerdict(verdict, problems);
}

/** A count of entries that redraws itself, on a terminal and once the work has taken a while. */
export function progress(): { show(entries: number): void; clear(): void } {
  let drawn = performance.now();
  const draw = (line: string): void => {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
    drawn = performance.now();
  };
  return {
    show(entries) {
      if (performance.now() - drawn > REDRAW_MS) draw(`checked ${counted(entries, "entry", "entries")}`);
    },
    clear: () => draw(""),
  };
}

function sayVerdict(verdict: Verdict, problems: Problem[]): void {
  for (const problem of problems) say(`  ${paint("red", "PROBLEM")} ${describe(problem)}`);
  if (verdict === "VERIFIED") say(paint("green", verdict));
  else if (verdict === "FAILED") say(`${paint("red", verdict)}: ${counted(problems.length, "problem")}`);
  else
    say(
      `${paint("yellow", verdict)}: it agrees with itself, but anyone could have made it. Add --pubkey with a key that you trust.`,
    );
}

function describe({ word, file, entry, message }: Finding<string>): string {
  const place = file ?? (entry === undefined ? undefined : `entry ${entry}`);
  return printable(`${word}${place ? ` ${place}` : ""}: ${message}`);
}
