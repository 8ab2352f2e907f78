import { percent } from "@shio/monitor";
import { type Block, code, type Document, heading, paragraph, type Text, table } from "../document/blocks.ts";
import { type EvidenceData, MOST_FINDINGS } from "./data.ts";

const MOST_ROWS = 50;

/** `maps` gives, for each of the data's programs, its map's file or why it has none. */
export function evidenceReport(data: EvidenceData, maps: readonly string[]): Document {
  const [from, to] = data.period;
  const title = `Evidence for ${from} to ${to}${data.jurisdiction ? `, ${data.jurisdiction}` : ""}`;
  const { verdict, problems } = data.integrity;
  const why =
    verdict === "UNTRUSTED"
      ? "no trusted key was given"
      : `${problems.length} problem${problems.length === 1 ? "" : "s"}, listed under Integrity`;
  const opening: Block[] =
    verdict === "VERIFIED"
      ? [
          heading(1, title),
          { kind: "paragraph", tone: "good", text: [{ strong: "The ledger is VERIFIED." }, ` ${summaryOf(data)}`] },
        ]
      : [
          { kind: "paragraph", tone: "bad", text: { strong: `The ledger does NOT verify: ${why}.` } },
          heading(1, title),
          paragraph(summaryOf(data)),
        ];
  const caveat = data.incomplete ? [paragraph({ strong: "The figures are incomplete: " }, `${data.incomplete}.`)] : [];
  return {
    title,
    blocks: [
      ...opening,
      ...caveat,
      ...integrity(data),
      ...decisions(data, maps),
      ...oversight(data),
      ...policy(data),
      ...monitoring(data),
    ],
  };
}

function summaryOf({ decisions: count, monitoring: { flags }, policy: rules, built }: EvidenceData): string {
  const audited = rules ? ` Flagged by the policy audit: ${number(rules.audit.flagged)}.` : "";
  const seen = count === 0 ? "There are no decisions in the period." : `Decisions in the period: ${number(count)}.`;
  return `${seen} Monitoring flags: ${flags.length}.${audited} Dates are UTC, and both ends are included. Built on ${built.slice(0, 10)}.`;
}

function integrity({ integrity: report }: EvidenceData): Block[] {
  const findings = [...report.problems, ...report.notes].map(({ word, file, entry, message }) => [
    word,
    file ?? (entry === undefined ? "" : `entry ${entry}`),
    message,
  ]);
  return [
    heading(2, "Integrity"),
    ...table(
      ["The whole ledger", ""],
      [
        ["Verdict", { strong: report.verdict }],
        [
          "Entries",
          `${number(report.entries)}, of which ${number(report.decisions)} are decisions; ${number(report.erased)} erased`,
        ],
        ["Head", code(report.head ?? "none")],
        [
          "Signatures",
          `key ${report.keys.join(", then ")}; ${number(report.signaturesChecked)} checked, each of which vouches for all before it`,
        ],
      ],
    ),
    ...limited(["Finding", "Where", "What"], findings),
  ];
}

function decisions(data: EvidenceData, maps: readonly string[]): Block[] {
  const weeks = Object.entries(data.byWeek);
  const bars = weeks.map(([label, value]) => ({ label, value, caption: number(value), isFlagged: false }));
  const programs = data.programs.map(({ stamp, decisions: count }, index) => [
    stamp.file,
    code(stamp.sha256.slice(0, 12)),
    number(count),
    maps[index] ?? "",
  ]);
  return [
    heading(2, "Decisions"),
    ...(bars.length > 0
      ? [{ kind: "chart", title: "Decisions by week", bars, most: Math.max(...Object.values(data.byWeek)) } as const]
      : []),
    ...table(["Program", "Version", "Decisions", "Decision map"], programs, "There are none in the period."),
    ...shares("Outcome", data.byOutcome, data.decisions),
    ...shares("Jurisdiction", data.byJurisdiction, data.decisions),
    ...shares("Reason code", data.reasons, data.decisions),
  ];
}

function oversight({
  oversight: { approvals, rejections },
  monitoring: { pending, unsettled },
}: EvidenceData): Block[] {
  const roles = [...new Set([...Object.keys(approvals), ...Object.keys(rejections)])];
  const waiting = [...pending, ...unsettled].map(({ file, since, state, roles: open }) => [
    file,
    since.slice(0, 10),
    state,
    open.join(" and "),
  ]);
  return [
    heading(2, "Human oversight"),
    ...table(
      ["Role", "Approved", "Rejected"],
      roles.map((role) => [role, number(approvals[role] ?? 0), number(rejections[role] ?? 0)]),
      "No decision of the period has been signed.",
    ),
    ...(waiting.length > 0
      ? limited(["Still open", "Decided", "State", "Waits for"], waiting)
      : [paragraph("No decision still waits.")]),
  ];
}

function policy({ policy: rules }: EvidenceData): Block[] {
  if (!rules) return [heading(2, "Policies"), paragraph("No policies were given, so the records were not audited.")];
  const { records, flagged, uninspected } = rules.audit;
  const versions = rules.versions.map((each) => [
    `${each.name} (${each.kind})`,
    String(each.version),
    each.effective,
    each.applies_to.join(", ") || "everywhere",
    each.source ?? "",
    each.approved_by ?? "",
  ]);
  const unseen = uninspected.erased + uninspected.locked;
  return [
    heading(2, "Policies"),
    ...table(["In force", "Version", "From", "Applies", "Source", "Approved by"], versions, "No version was in force."),
    paragraph(
      `Of ${number(records)} records audited against the rules of their day, `,
      { strong: `${number(flagged)} flagged` },
      unseen > 0 ? `. Judged by labels alone: ${number(unseen)}.` : ".",
    ),
    ...limited(
      ["Record", "Finding"],
      rules.findings.map(({ file, message }) => [file, message]),
    ),
    ...(rules.findings.length === MOST_FINDINGS
      ? [paragraph(`The pack holds only the first ${MOST_FINDINGS} findings: shio audit lists all.`)]
      : []),
  ];
}

function monitoring({ monitoring: { flags, alerts, rates, model_calls } }: EvidenceData): Block[] {
  const checks = Object.entries(rates);
  const rate = (of: { passed: number; ran: number } | null): string =>
    of ? `${percent(of.passed, of.ran)} (${number(of.passed)} of ${number(of.ran)})` : "not run";
  const failed = Object.values(model_calls.failed).reduce((sum, count) => sum + count, 0);
  const charts = checks.map(([check, { weeks }]): Block => {
    const isFlagged = (week: string): boolean =>
      alerts.some((alert) => alert.kind === "check_drop" && alert.check === check && alert.week === week);
    const bars = Object.entries(weeks).map(([week, { pass_rate, passed, ran }]) => ({
      label: week,
      value: pass_rate,
      caption: `${passed}/${ran}`,
      isFlagged: isFlagged(week),
    }));
    return { kind: "chart", title: `${check}: passed, by week`, bars, most: 1 };
  });
  return [
    heading(2, "Monitoring"),
    ...(flags.length > 0
      ? limited(
          ["Flagged"],
          flags.map((flag) => [flag]),
        )
      : [paragraph("Nothing is flagged.")]),
    paragraph(`Model calls with no usable answer: ${number(failed)} of ${number(model_calls.calls)}.`),
    ...table(
      ["Check", "Passed in the period", "In the eight weeks before"],
      checks.map(([check, each]) => [code(check), rate(each), rate(each.before)]),
    ),
    ...charts,
  ];
}

function shares(what: string, counts: Record<string, number>, whole: number): Block[] {
  return limited(
    [what, "Decisions", "Share"],
    Object.entries(counts).map(([name, count]) => [name, number(count), percent(count, whole)]),
  );
}

function limited(columns: readonly string[], rows: readonly (readonly Text[])[]): Block[] {
  const more = rows.length - MOST_ROWS;
  return [
    ...table(columns, rows.slice(0, MOST_ROWS)),
    ...(more > 0 ? [paragraph(`${number(more)} more are in data.json.`)] : []),
  ];
}

function number(count: number): string {
  return count.toLocaleString("en");
}
