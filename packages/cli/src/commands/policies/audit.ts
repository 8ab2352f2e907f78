import { loadVaultKey, nodeCryptography, readingLedger } from "@shio/ledger/node";
import { type AuditFinding, type AuditReport, auditLedger } from "@shio/policy";
import { defineCommand } from "../../command.ts";
import { paint, printable, say, sayJson } from "../../terminal.ts";
import { counted, keySettings, text } from "../records/ledger.ts";
import { progress } from "../records/report.ts";
import { FOLDER, momentOf, POLICY_OPTIONS, policiesOf } from "./options.ts";

export const command = defineCommand({
  usage: "audit [folder]",
  summary: "Check every record against the policies of its date",
  options: (parser) =>
    parser.positional("folder", FOLDER).options({
      ...POLICY_OPTIONS,
      "every-vault": { type: "boolean", describe: "Search every record for its vault's values, not only flagged ones" },
      at: { ...text("Judge retention as of this date, as YYYY-MM-DD (default: today)"), alias: "today" },
    }),
  async run(args) {
    const findings: AuditFinding[] = [];
    const { show, clear } = progress();
    const sayFinding = ({ file, message }: AuditFinding): void => {
      clear();
      say(`${paint("red", "PROBLEM")} ${printable(`${file}: ${message}`)}`);
    };
    const options = {
      policies: policiesOf(args),
      crypto: nodeCryptography,
      now: momentOf(args.at),
      jurisdiction: args.jurisdiction,
      everyVault: args.everyVault,
      vaultKey: loadVaultKey(keySettings().vaultKey),
      onFinding: args.json ? (finding: AuditFinding) => void findings.push(finding) : sayFinding,
      onProgress: show,
    };
    const report = await readingLedger(args.folder, (store) => auditLedger({ ...options, store })).finally(clear);
    if (args.json) sayJson({ ok: report.flagged === 0, ...report, findings });
    else sayReport(report);
    return report.flagged === 0 ? 0 : 1;
  },
});

function sayReport({ records, flagged, byJurisdiction, uninspected, held, behind }: AuditReport): void {
  const shares = byJurisdiction.map((share) => `${share.jurisdiction ?? "no jurisdiction"} ${share.records}`).sort();
  const isSplit = byJurisdiction.some(({ jurisdiction }) => jurisdiction !== null);
  say(printable(`audited ${counted(records, "record")}${isSplit ? `: ${shares.join(", ")}` : ""}`));
  const notes: [number, string][] = [
    [uninspected.erased, "erased, so judged by labels alone: no value could be searched for"],
    [uninspected.locked, "with a vault that could not be opened, so judged by labels alone"],
    [held, "past a retention period, but on legal hold"],
    [behind, "kept less strictly than today's rules ask; see shio migrate --dry-run"],
  ];
  for (const [count, note] of notes) if (count > 0) say(`  note: ${counted(count, "record")} ${note}`);
  if (flagged > 0) say(`${paint("red", "FAILED")}: ${counted(flagged, "record")} flagged`);
  else say(records > 0 ? `${paint("green", "COMPLIANT")}: each followed the rules of its date` : "nothing to audit");
}
