import { type Body, LedgerError, type Report, type VerifyOptions, type VersionStamp, verifyLedger } from "@shio/ledger";
import { addDays, DEFAULTS, Figures, type MonitorResult, type Period, survey, toResult } from "@shio/monitor";
import { type AuditFinding, type AuditReport, auditLedger, type PolicySet } from "@shio/policy";

export interface EvidenceOptions extends VerifyOptions, Omit<Period, "baselineWeeks"> {
  policies?: PolicySet | undefined;
  /** In milliseconds. */
  now: number;
}

/** The figures behind the report. They hold no personal data. */
export interface EvidenceData {
  period: [from: string, to: string];
  jurisdiction: string | null;
  built: string;
  integrity: Report;
  /** Why the figures below may leave records out. */
  incomplete: string | null;
  decisions: number;
  byWeek: Record<string, number>;
  byOutcome: Record<string, number>;
  byJurisdiction: Record<string, number>;
  programs: { stamp: Body["program"]; decisions: number }[];
  oversight: { approvals: Record<string, number>; rejections: Record<string, number> };
  reasons: Record<string, number>;
  /** Null when no policies were given. */
  policy: { versions: (VersionStamp & { kind: string })[]; audit: AuditReport; findings: AuditFinding[] } | null;
  monitoring: MonitorResult;
}

export const MOST_FINDINGS = 200;

/** Verifies the whole ledger, and adds up one period of it. */
export async function gatherEvidence(options: EvidenceOptions): Promise<EvidenceData> {
  const { store, crypto, from, to, jurisdiction, policies, now } = options;
  if (jurisdiction !== undefined) policies?.checkJurisdiction(jurisdiction);
  const integrity = withoutPeople(await verifyLedger(options));
  const figures = new Figures({ from, to, jurisdiction, baselineWeeks: DEFAULTS.baselineWeeks });
  let [incomplete, policy]: [string | null, EvidenceData["policy"]] = [null, null];
  try {
    if (policies) policy = await auditAndSurvey(options, policies, figures);
    else await survey(figures, store, crypto);
    if (figures.unreadable > 0) incomplete = `${figures.unreadable} of the ledger's records are missing or edited`;
  } catch (error) {
    if (!(error instanceof LedgerError && error.code === "damaged")) throw error;
    incomplete = error.message;
  }
  return {
    period: [from, to],
    jurisdiction: jurisdiction ?? null,
    built: new Date(now).toISOString(),
    integrity,
    incomplete,
    decisions: figures.decisions,
    byWeek: Object.fromEntries([...figures.decisionsByWeek].sort()),
    byOutcome: figures.outcomes.toJSON(),
    byJurisdiction: figures.jurisdictions.toJSON(),
    programs: [...figures.programs.values()],
    oversight: { approvals: figures.approvals.toJSON(), rejections: figures.rejections.toJSON() },
    reasons: figures.reasons.toJSON(),
    policy,
    monitoring: toResult(figures, { ...DEFAULTS, now }),
  };
}

/** These findings quote what staff typed: a hold's reason, which often names a customer, or a signer's name. */
function withoutPeople(report: Report): Report {
  return {
    ...report,
    problems: report.problems.map((problem) =>
      problem.word === "NOT ALLOWED"
        ? { ...problem, message: "this entry breaks a rule; shio verify says which" }
        : problem,
    ),
    notes: report.notes.map((note) =>
      note.word === "ON HOLD" ? { ...note, message: "it is on legal hold; shio verify gives the reason" } : note,
    ),
  };
}

async function auditAndSurvey(
  options: EvidenceOptions,
  policies: PolicySet,
  figures: Figures,
): Promise<EvidenceData["policy"]> {
  const findings: AuditFinding[] = [];
  const onFinding = (finding: AuditFinding): void => void (findings.length < MOST_FINDINGS && findings.push(finding));
  const report = await auditLedger({
    ...options,
    policies,
    covers: (body) => figures.covers(body),
    onFinding,
    onScanned: (some) => figures.addScanned(some),
    onUnfinished: (run) => void figures.unfinished.push(run),
  });
  return { versions: versionsDuring(options, policies), audit: report, findings };
}

/** What is in force changes only on a version's effective date. */
function versionsDuring(
  { from, to, jurisdiction }: EvidenceOptions,
  policies: PolicySet,
): (VersionStamp & { kind: string })[] {
  const dates = [
    from,
    ...policies.versions.map(({ stamp }) => stamp.effective).filter((date) => date > from && date < addDays(to, 1)),
  ];
  const places = jurisdiction === undefined ? [null, ...policies.jurisdictions] : [jurisdiction];
  const used = new Set(dates.flatMap((date) => places.flatMap((place) => policies.resolve(date, place).versions)));
  return policies.versions.filter((version) => used.has(version)).map(({ kind, stamp }) => ({ kind, ...stamp }));
}
