import type { Unfinished } from "@shio/ledger";
import { daysBetween } from "./calendar.ts";
import type { Figures, Rate, Waiting } from "./figures.ts";

export interface Thresholds {
  /** In milliseconds. */
  now: number;
  pendingDays: number;
  /** A rate over fewer results than this is compared with nothing. */
  minSample: number;
}

export const DEFAULTS = { days: 28, baselineWeeks: 8, pendingDays: 3, minSample: 5 };

/** A run with no record may still be under way for this long. */
const LONGEST_RUN_MS = 3_600_000;

export type Alert = { message: string } & (
  | {
      kind: "check_drop";
      check: string;
      week: string;
      pass_rate: number;
      ran: number;
      before: number;
      ran_before: number;
    }
  | { kind: "model_weights"; model: string; served: string[]; before: string[] }
  | { kind: "model_failures"; rate: number; failed: number; calls: number }
  | { kind: "pending_signoff" | "unsettled" | "unknown_settlement"; record: string; days: number }
  | { kind: "unfinished"; decision: string }
  | { kind: "unreadable"; records: number }
);

export function alertsOf(figures: Figures, thresholds: Thresholds): Alert[] {
  return [
    ...[...figures.checks].sort(byName).flatMap(([check, weeks]) => drops(check, weeks, thresholds.minSample)),
    ...swaps(figures),
    ...failures(figures),
    ...figures.waiting.flatMap((waiting) => overdue(waiting, thresholds)),
    ...figures.unfinished.flatMap((run) => abandoned(run, figures, thresholds)),
    ...lost(figures),
  ];
}

export function percent(part: number, whole: number): string {
  return `${Number(((100 * part) / whole).toFixed(part > 0 && part < whole && (100 * part < whole || 100 * part > 99 * whole) ? 2 : 0))}%`;
}

export function byName<Item>([a]: [string, Item], [b]: [string, Item]): number {
  return Number(a > b) - Number(a < b);
}

/** Each week against all before it. The test is in whole numbers, so that a fall of exactly ten points is not flagged. */
function drops(check: string, weeks: ReadonlyMap<string, Rate>, minSample: number): Alert[] {
  const before = { passed: 0, ran: 0 };
  return [...weeks].sort(byName).flatMap(([week, { passed, ran }]): Alert[] => {
    const earlier = { ...before };
    before.passed += passed;
    before.ran += ran;
    if (
      Math.min(ran, earlier.ran) < minSample ||
      10 * (earlier.passed * ran - passed * earlier.ran) <= ran * earlier.ran
    )
      return [];
    const message = `${check}: pass rate ${percent(passed, ran)} in ${week}, down from ${percent(earlier.passed, earlier.ran)} before it (${passed} of ${ran}; ${earlier.passed} of ${earlier.ran})`;
    return [
      {
        kind: "check_drop",
        check,
        week,
        pass_rate: passed / ran,
        ran,
        before: earlier.passed / earlier.ran,
        ran_before: earlier.ran,
        message,
      },
    ];
  });
}

function swaps({ weights }: Figures): Alert[] {
  return [...weights].flatMap(([model, { during, before }]): Alert[] => {
    const isNew = before.size > 0 && [...during].some((served) => !before.has(served));
    if (during.size < 2 && !isNew) return [];
    const all = [...new Set([...before, ...during])].map((served) =>
      served.replace(/^([0-9a-f]{12})[0-9a-f]{52}$/, "$1"),
    );
    return [
      {
        kind: "model_weights",
        model,
        served: [...during],
        before: [...before],
        message: `${model} was served with different weights: ${all.join(", then ")}`,
      },
    ];
  });
}

function failures({ calls, causes }: Figures): Alert[] {
  const failed = [...causes.values()].reduce((sum, count) => sum + count, 0);
  if (20 * failed <= calls) return [];
  return [
    {
      kind: "model_failures",
      rate: failed / calls,
      failed,
      calls,
      message: `${percent(failed, calls)} of model calls gave no usable answer (${failed} of ${calls})`,
    },
  ];
}

/** An UNKNOWN settlement needs a person at once. */
function overdue({ file, since, state, roles }: Waiting, { now, pendingDays }: Thresholds): Alert[] {
  const age = daysBetween(Date.parse(since), now);
  const about = { record: file, days: Math.floor(age) };
  if (state === "UNKNOWN")
    return [{ kind: "unknown_settlement", ...about, message: `${file}: its action may or may not have happened` }];
  if (age <= pendingDays) return [];
  return state === "PENDING"
    ? [
        {
          kind: "pending_signoff",
          ...about,
          message: `${file} has waited ${about.days} days for ${roles.join(" and ")}`,
        },
      ]
    : [
        {
          kind: "unsettled",
          ...about,
          message: `${file} was decided ${about.days} days ago, and its action has not been taken`,
        },
      ];
}

/** No entry closes such a run, so it is flagged only in the period in which it began. */
function abandoned({ id, time }: Unfinished, { period }: Figures, { now }: Thresholds): Alert[] {
  const date = time.slice(0, 10);
  if (date < period.from || date > period.to || now - Date.parse(time) < LONGEST_RUN_MS) return [];
  return [{ kind: "unfinished", decision: id, message: `decision ${id} began an action, and has no record` }];
}

function lost({ unreadable: records }: Figures): Alert[] {
  if (records === 0) return [];
  return [
    {
      kind: "unreadable",
      records,
      message: `${records} of the ledger's records are missing or edited: run shio verify`,
    },
  ];
}
